// Package explain shows a statement's plan as text, as JSON or as a web page.
package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/model/ir"
)

// Render shows a statement in the form that its Explain asks for.
func Render(ctx context.Context, stmt *ir.Statement) (lines []string, err error) {
	form := stmt.Explain.Form
	switch form {
	case ir.ExplainAST:
		return splitLines(stmt.Explain.AST), nil
	case ir.ExplainDependency:
		return asJSON(newDependencies(stmt.Graph), "")
	}
	r := newReport(ctx, stmt)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case form == ir.ExplainFormatted:
		return asJSON(r, "  ")
	case form == ir.ExplainHTML:
		return splitLines(page(r)), nil
	default:
		return text(r, form), nil
	}
}

// asJSON gives one line if indent is empty.
func asJSON(value any, indent string) ([]string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return nil, fmt.Errorf("writing the plan as JSON: %w", err)
	}
	return splitLines(out.String()), nil
}

func splitLines(text string) []string { return strings.Split(strings.TrimRight(text, "\n"), "\n") }
