// Package logic reads the files in testdata/logic, whose format testdata/README.md describes. Its test runs them.
package logic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const separator = "----"

// Block is a paragraph of a file: comments, statements, and what the last statement should give.
type Block struct {
	Line  int
	Input []string // comments and SQL
	// Mode is the word after the separator. It is "rows" if there is none, and "" if there is no separator.
	Mode     string
	Argument string // the rest of the separator's line
	Expected []string
}

var modes = []string{"rows", "ordered", "unordered", "error", "warning", "quiet", "contains", "file"}

// Parse cuts a file at its empty lines.
func Parse(text string) ([]*Block, error) {
	var blocks []*Block
	var block *Block
	for i, line := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		if line == "" {
			block = nil
			continue
		}
		if block == nil {
			block = &Block{Line: i + 1}
			blocks = append(blocks, block)
		}
		if err := block.addLine(line); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return blocks, nil
}

func (b *Block) addLine(line string) error {
	rest, separates := strings.CutPrefix(line, separator)
	switch {
	case b.Mode != "":
		b.Expected = append(b.Expected, line)
	case separates:
		mode, argument, _ := strings.Cut(strings.TrimSpace(rest), " ")
		b.Mode = cmp.Or(mode, "rows")
		b.Argument = argument
		if !slices.Contains(modes, b.Mode) {
			return fmt.Errorf("%q is not one of %v", b.Mode, modes)
		}
	default:
		b.Input = append(b.Input, line)
	}
	return nil
}

// SQL is the block's input without its comments.
func (b *Block) SQL() string {
	lines := slices.DeleteFunc(slices.Clone(b.Input), func(line string) bool { return strings.HasPrefix(line, "#") })
	return strings.Join(lines, "\n")
}

// Format is the inverse of Parse.
func Format(blocks []*Block) string {
	paragraphs := make([]string, len(blocks))
	for i, block := range blocks {
		lines := slices.Clone(block.Input)
		switch block.Mode {
		case "":
		case "rows":
			lines = append(lines, separator)
		default:
			lines = append(lines, strings.TrimSpace(separator+" "+block.Mode+" "+block.Argument))
		}
		paragraphs[i] = strings.Join(append(lines, block.Expected...), "\n") + "\n"
	}
	return strings.Join(paragraphs, "\n")
}
