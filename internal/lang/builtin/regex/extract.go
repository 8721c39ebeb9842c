package regex

import (
	"encoding/binary"
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// firstMatch is the work that calls for several groups of one pattern share. Its result has the start and end of the match
// and of each group, in 32 bits each, or is empty.
var firstMatch = &fn.Function{
	Name: "regexp_extract",
	Scalar: func(call fn.Call) (*fn.Scalar, error) {
		return fn.Takes(param.String, param.String).Returns(types.Binary, fn.WithPattern(1, newMatcher, listBounds))(call)
	},
}

func bindExtract(call fn.Call) (*fn.Scalar, error) {
	bound, err := call.Gives(types.String, fn.WithPattern(1, newMatcher, extractGroup))
	if err != nil {
		return nil, err
	}
	pick := fn.EachRow(pickGroup)
	if group, ok := constantGroup(call); ok {
		pick = fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) { pickGroups(args[0], args[len(args)-1], group, out) })
	}
	newKernel, err := pick(call)
	bound.Shared = &fn.SharedWork{First: firstMatch, Args: 2, NewKernel: newKernel}
	return bound, err
}

// constantGroup returns the group that a call wants in every row, if its pattern is known to have that.
func constantGroup(call fn.Call) (int, bool) {
	pattern, patternErr := call.Constant(1)
	group, groupErr := call.ConstantOr(2, types.IntValue(1))
	if patternErr != nil || groupErr != nil {
		return 0, false
	}
	re, err := javaregex.Compile(pattern.Str)
	return int(group.Int()), err == nil && group.Int() >= 0 && group.Int() <= int64(re.Groups())
}

func findFirst(r *fn.Row, m *javaregex.Matcher) bool {
	m.Reset(r.Context(), r.Text(0))
	found := m.Find()
	return r.Check(m.Err()) && found
}

func extractGroup(r *fn.Row, m *javaregex.Matcher) {
	if !findFirst(r, m) {
		return
	}
	if group, ok := wantedGroup(r, m.Groups()); ok {
		start, end, _ := m.Match().Bounds(group)
		setGroup(r, start, end)
	}
}

func listBounds(r *fn.Row, m *javaregex.Matcher) {
	if !findFirst(r, m) {
		return
	}
	bounds := r.Buffer()
	for _, bound := range m.Match() {
		bounds = binary.LittleEndian.AppendUint32(bounds, uint32(bound))
	}
	r.SetBuffer(bounds)
}

const groupBytes = 8

func boundsOf(bounds []byte, group int) (start, end int) {
	both := binary.LittleEndian.Uint64(bounds[groupBytes*group:])
	return int(int32(both)), int(int32(both >> 32))
}

func pickGroup(r *fn.Row) {
	bounds := r.Bytes(len(r.Args) - 1)
	if len(bounds) == 0 {
		return
	}
	if group, ok := wantedGroup(r, len(bounds)/groupBytes-1); ok {
		start, end := boundsOf(bounds, group)
		setGroup(r, start, end)
	}
}

// pickGroups is pickGroup for a whole batch.
func pickGroups(source, matches *vec.Vector, group int, out *vec.Vector) {
	texts := source.Strings()
	bounds := matches.Strings()
	results := vec.Values[vec.View](out)
	out.ShareBuffers(source)
	for i := range results {
		if bounds.Views[i].Len() == 0 || out.IsNull(i) {
			continue
		}
		if start, end := boundsOf(bounds.At(i), group); start >= 0 {
			results[i] = texts.Part(i, start, end)
		} else {
			out.SetNull(i)
		}
	}
}

// wantedGroup fails the call if the pattern lacks that group.
func wantedGroup(r *fn.Row, groups int) (int, bool) {
	group := int64(1)
	if len(r.Call.Args) > 2 {
		group = r.Int(2)
	}
	if group < 0 || group > int64(groups) {
		return 0, r.Check(fmt.Errorf("the pattern %q has no group %d; group 0 is the whole match", r.Text(1), group))
	}
	return int(group), true
}

func setGroup(r *fn.Row, start, end int) {
	if start < 0 {
		r.SetNull()
	} else {
		r.SetPart(start, end)
	}
}
