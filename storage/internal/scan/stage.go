package scan

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
)

// stage is one worker's evaluation of a condition.
type stage struct {
	*condition
	filter *eval.Filter // nil for keys
	input  vec.Batch
	passed []int32
	marks  vec.Marks

	// A condition on one column is answered once for each entry of a dictionary, if that has few enough.
	dict       *vec.Dictionary
	verdicts   vec.Verdicts
	accepted   int // how many entries pass
	passesNull bool
	byCode     bool // the last rows were answered so

	seen, kept float64 // rows, the older ones counting for less
	resting    int     // windows for which keys that removed little are not tested
}

const (
	memoryRows = 32 << 10 // about how many rows a pass rate reflects
	sampleRows = 4 << 10  // how many it takes to judge keys
	restLength = 24
)

func (l *layout) newStage(c *condition) *stage {
	s := &stage{condition: c, input: vec.Batch{Cols: make([]*vec.Vector, len(c.slots))}}
	if c.keys == nil {
		ids := make([]expr.ColID, len(c.slots))
		for i, slot := range c.slots {
			ids[i] = l.columns[slot].ID
		}
		s.filter = eval.NewFilter(c.conjuncts, ids)
	}
	return s
}

// rank is the cost of removing a row. The cheapest way to apply independent conditions is by ascending rank.
func (s *stage) rank() float64 {
	cost := s.cost
	if s.byCode {
		cost = 1
	}
	return cost / (1.01 - (s.kept+1)/(s.seen+2))
}

// evaluate lends the rows of s.input that pass.
func (s *stage) evaluate(ctx context.Context) ([]int32, error) {
	if s.filter != nil {
		return s.filter.Select(ctx, &s.input)
	}
	s.passed = s.keys.Select(s.input.Cols[0], s.passed)
	return s.passed, nil
}

// judge finds the verdicts on dict, and reports whether it could. An entry may be an error that no row would reach.
func (s *stage) judge(ctx context.Context, dict *vec.Dictionary) bool {
	if s.dict == dict {
		return s.verdicts != nil
	}
	defer func(column *vec.Vector, rows int) { s.input.Cols[0], s.input.Len = column, rows }(s.input.Cols[0], s.input.Len)
	s.input.Cols[0], s.input.Len = vec.Of(dict.Values.Type, types.Null), 1
	passed, nullErr := s.evaluate(ctx)
	s.dict, s.passesNull = dict, len(passed) > 0
	s.input.Cols[0], s.input.Len = dict.Values, dict.Values.Len()
	passed, err := s.evaluate(ctx)
	if err != nil || nullErr != nil {
		s.verdicts = nil
		return false
	}
	s.verdicts, s.accepted = s.verdicts.Of(dict.Values.Len(), passed), len(passed)
	return true
}

// apply lends the rows of s.input that pass. About `expected` rows will come from the same row group.
func (s *stage) apply(ctx context.Context, expected int) (passed []int32, err error) {
	if s.byCode = false; s.readsOneValue {
		column := s.input.Cols[0]
		if dict, codes := column.Codes(); dict != nil && (dict == s.dict || dict.Values.Len() <= expected/2) && s.judge(ctx, dict) {
			s.byCode, passed = true, s.selectCodes(codes, column.Validity())
		}
	}
	if !s.byCode {
		passed, err = s.evaluate(ctx)
	}
	s.record(s.input.Len, len(passed))
	return passed, err
}

func (s *stage) selectCodes(codes []int32, valid vec.Bitmap) []int32 {
	s.marks = s.marks.Resized(len(codes))
	s.marks.SetCodes(codes, s.verdicts)
	s.marks.SetNulls(valid, len(codes), s.passesNull)
	s.passed = s.marks.Rows(s.passed)
	return s.passed
}

func (s *stage) record(seen, kept int) {
	if s.seen > memoryRows {
		s.seen, s.kept = s.seen/2, s.kept/2
	}
	s.seen, s.kept = s.seen+float64(seen), s.kept+float64(kept)
	// Keys are only hints. Dropping a few rows costs more than it saves, as every other column must then be gathered.
	if s.keys != nil && s.seen >= sampleRows && s.kept > 0.8*s.seen {
		s.seen, s.kept, s.resting = s.seen/16, s.kept/16, restLength
	}
}
