package regex

import (
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// firstMatch is the work that calls for several groups of one pattern share. Its result has the bounds of the match and
// of each group, as a [javaregex.Match] does, or is empty.
var firstMatch = &fn.Function{
	Name: "regexp_extract",
	Scalar: func(call fn.Call) (*fn.Scalar, error) {
		return fn.Takes(param.String, param.String).Returns(types.Array(types.Int), fn.WithPattern(1, newMatcher, listBounds))(call)
	},
}

func bindExtract(call fn.Call) (*fn.Scalar, error) {
	bound, err := call.Gives(types.String, fn.WithPattern(1, newMatcher, extractGroup))
	if err != nil {
		return nil, err
	}
	newKernel, err := fn.EachRow(pickGroup)(call)
	bound.Shared = &fn.SharedWork{First: firstMatch, Args: 2, NewKernel: newKernel}
	return bound, err
}

func findFirst(r *fn.Row, m *javaregex.Matcher) bool {
	m.Reset(r.Context(), r.Text(0))
	found := m.Find()
	return r.Check(m.Err()) && found
}

func extractGroup(r *fn.Row, m *javaregex.Matcher) {
	if findFirst(r, m) {
		setGroup(r, m.Match(), r.Has(2))
	}
}

func listBounds(r *fn.Row, m *javaregex.Matcher) {
	if !findFirst(r, m) {
		return
	}
	match := m.Match()
	elements := r.Out.Child(0)
	elements.Grow(len(match))
	bounds := elements.Int64s()[elements.Len()-len(match):]
	for i, bound := range match {
		bounds[i] = int64(bound)
	}
	r.SetEntries(len(match))
}

func pickGroup(r *fn.Row) {
	last := len(r.Args) - 1
	if span := r.Span(last); span.Len > 0 {
		setGroup(r, r.Args[last].Child(0).Int64s()[span.Off:][:span.Len], last > 2)
	}
}

func setGroup[Bound int | int64](r *fn.Row, bounds []Bound, namesGroup bool) {
	group := int64(1)
	if namesGroup {
		group = r.Int(2)
	}
	switch {
	case group < 0 || 2*group >= int64(len(bounds)):
		r.Check(fmt.Errorf("the pattern %q has no group %d; group 0 is the whole match", r.Text(1), group))
	case bounds[2*group] < 0:
		r.SetNull()
	default:
		r.SetPart(int(bounds[2*group]), int(bounds[2*group+1]))
	}
}
