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

	seen, kept    float64 // rows, the older ones counting for less
	windowsToSkip int     // before keys that removed little are tested again
}

const (
	memoryRows   = 32 << 10 // about how many rows a pass rate reflects
	sampleRows   = 4 << 10  // how many it takes to judge keys
	pauseWindows = 24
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

// testDictionary finds the verdicts on dict, and reports whether it could. An entry may be an error that no row would reach.
func (s *stage) testDictionary(ctx context.Context, dict *vec.Dictionary) bool {
	if s.dict == dict {
		return s.verdicts != nil
	}
	s.dict = dict
	passedNull, nullErr := s.evaluateOn(ctx, vec.Of(dict.Values.Type, types.Null))
	s.passesNull = len(passedNull) > 0
	passed, err := s.evaluateOn(ctx, dict.Values)
	if err != nil || nullErr != nil {
		s.verdicts = nil
		return false
	}
	s.verdicts = s.verdicts.Of(dict.Values.Len(), passed)
	s.accepted = len(passed)
	return true
}

// evaluateOn is evaluate with other values in place of the one input column.
func (s *stage) evaluateOn(ctx context.Context, values *vec.Vector) ([]int32, error) {
	input := s.input
	defer func() { s.input = input }()
	s.input = vec.Batch{Cols: []*vec.Vector{values}, Len: values.Len()}
	return s.evaluate(ctx)
}

// apply lends the rows of s.input that pass. About `expected` rows will come from the same row group.
func (s *stage) apply(ctx context.Context, expected int) (passed []int32, err error) {
	s.byCode = s.readsOneValue && s.hasVerdicts(ctx, expected)
	if s.byCode {
		column := s.input.Cols[0]
		_, codes := column.Codes()
		passed = s.selectCodes(codes, column.Validity())
	} else {
		passed, err = s.evaluate(ctx)
	}
	s.record(s.input.Len, len(passed))
	return passed, err
}

// hasVerdicts tests the input's dictionary, if it has one that is small beside the rows to come.
func (s *stage) hasVerdicts(ctx context.Context, expected int) bool {
	dict, _ := s.input.Cols[0].Codes()
	if dict == nil {
		return false
	}
	isWorthTesting := dict == s.dict || dict.Values.Len() <= expected/2
	return isWorthTesting && s.testDictionary(ctx, dict)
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
		s.fadeCounts(2)
	}
	s.seen += float64(seen)
	s.kept += float64(kept)
	// Keys are only hints. Dropping a few rows costs more than it saves, as every other column must then be gathered.
	if s.keys != nil && s.seen >= sampleRows && s.kept > 0.8*s.seen {
		s.fadeCounts(16)
		s.windowsToSkip = pauseWindows
	}
}

// fadeCounts makes the rows so far count for less in the pass rate.
func (s *stage) fadeCounts(divisor float64) {
	s.seen /= divisor
	s.kept /= divisor
}
