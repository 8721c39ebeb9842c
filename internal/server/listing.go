package server

import (
	"regexp"
	"strings"

	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/meta"
)

// listing is the result of a metadata call, with the columns that java.sql.DatabaseMetaData prescribes.
type listing struct {
	columns []types.Field
	rows    [][]types.Value
}

// cells is a row, by the names of its columns. The others are NULL.
type cells map[string]types.Value

func text(value string) types.Value { return types.StringValue(value) }

func number(value int64) types.Value { return types.IntValue(value) }

// newListing takes columns as NAME or NAME:TYPE, with spaces between them. The usual type is STRING.
func newListing(columns string) *listing {
	named := map[string]types.Type{"": types.String, "int": types.Int, "smallint": types.SmallInt, "boolean": types.Boolean}
	l := &listing{}
	for column := range strings.FieldsSeq(columns) {
		name, typeName, _ := strings.Cut(column, ":")
		l.columns = append(l.columns, types.Field{Name: name, Type: named[typeName]})
	}
	return l
}

func (l *listing) add(row cells) {
	values := make([]types.Value, len(l.columns))
	for i, column := range l.columns {
		values[i] = row[column.Name]
	}
	l.rows = append(l.rows, values)
}

// list answers a metadata call. fill is nil if there are never any rows.
func (c *connection) list(
	session *api.TSessionHandle, kind api.TOperationType, columns string, fill func(*operation, *listing) error,
) (*api.TOperationHandle, *api.TStatus) {
	o, err := c.newOperation(session, kind)
	if err != nil {
		return nil, statusOf(err)
	}
	return c.completeNow(o, func() (*engine.Result, error) {
		l := newListing(columns)
		if fill != nil {
			if err := fill(o, l); err != nil {
				return nil, err
			}
		}
		return &engine.Result{Rows: meta.ListRows(l.columns, l.rows)}, nil
	})
}

// namePattern compiles a JDBC pattern, in which % and _ are wildcards and a backslash escapes. An empty one matches all.
// As in Hive, so do *, the dot and |.
func namePattern(pattern api.TPatternOrIdentifier) (*regexp.Regexp, error) {
	if pattern == "" {
		pattern = "%"
	}
	wildcards := map[rune]string{'%': ".*", '*': ".*", '_': ".", '.': ".", '|': "|"}
	var source strings.Builder
	escaped := false
	for _, r := range string(pattern) {
		switch {
		case !escaped && r == '\\':
			escaped = true
			continue
		case !escaped && wildcards[r] != "":
			source.WriteString(wildcards[r])
		default:
			source.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = false
	}
	return regexp.Compile("(?i)^(?:" + source.String() + ")$")
}

// matching keeps the names that fit a pattern.
func matching(names []string, pattern api.TPatternOrIdentifier) ([]string, error) {
	compiled, err := namePattern(pattern)
	if err != nil {
		return nil, err
	}
	var kept []string
	for _, name := range names {
		if compiled.MatchString(name) {
			kept = append(kept, name)
		}
	}
	return kept, nil
}
