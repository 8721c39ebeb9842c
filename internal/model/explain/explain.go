// Package explain shows a statement's plan as text, as JSON or as a web page.
package explain

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/model/ir"
)

// Render shows a statement in the form that its Explain asks for.
func Render(stmt *ir.Statement) (lines []string, err error) {
	form := stmt.Explain.Form
	if form == ir.ExplainAST {
		return splitLines(stmt.Explain.AST), nil
	}
	r := newReport(stmt)
	switch form {
	case ir.ExplainFormatted:
		return formatted(r)
	case ir.ExplainHTML:
		return splitLines(page(r)), nil
	default:
		return text(r, form), nil
	}
}

func formatted(r *report) ([]string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r); err != nil {
		return nil, fmt.Errorf("writing the plan as JSON: %w", err)
	}
	return splitLines(out.String()), nil
}

func splitLines(text string) []string { return strings.Split(strings.TrimRight(text, "\n"), "\n") }
