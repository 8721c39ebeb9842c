package text

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/minihive/minihive/internal/data/vec"
)

// regexLayout is RegexSerDe: each column is a group of an expression that must match the whole line.
type regexLayout struct{ pattern *regexp.Regexp }

func newRegex(columns int, properties map[string]string) (layout, error) {
	source, flags := properties["input.regex"], "(?s)"
	if strings.EqualFold(properties["input.regex.case.insensitive"], "true") {
		flags = "(?si)"
	}
	pattern, err := regexp.Compile(flags + "^(?:" + source + ")$")
	if err != nil {
		return nil, fmt.Errorf("input.regex cannot be used: %w", err)
	}
	if pattern.NumSubexp() != columns {
		return nil, fmt.Errorf("input.regex has %d groups for %d columns", pattern.NumSubexp(), columns)
	}
	return regexLayout{pattern}, nil
}

func (l regexLayout) split(cells [][]byte, line []byte) error {
	groups := l.pattern.FindSubmatch(line)
	if groups == nil {
		return unfitLine("does not match input.regex")
	}
	copy(cells, groups[1:])
	return nil
}

func (regexLayout) parse(v *vec.Vector, row int, cell []byte) bool { return parsePlain(v, row, cell) }

// appendRow has no way to write any column.
func (regexLayout) appendRow(dst []byte, _ []*vec.Vector, _ int) ([]byte, int) { return dst, 0 }
