package regex

import (
	"encoding/binary"
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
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

func pickGroup(r *fn.Row) {
	const groupBytes = 8
	bounds := r.Bytes(len(r.Args) - 1)
	if len(bounds) == 0 {
		return
	}
	if group, ok := wantedGroup(r, len(bounds)/groupBytes-1); ok {
		both := binary.LittleEndian.Uint64(bounds[groupBytes*group:])
		setGroup(r, int(int32(both)), int(int32(both>>32)))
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
