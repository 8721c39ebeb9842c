package walk

import (
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/model/ir"
)

func joinOfTwoScans() *ir.Graph {
	g := &ir.Graph{}
	left, right := g.NewOp(&ir.Values{}), g.NewOp(&ir.Values{})
	join := g.NewOp(&ir.Join{}, g.NewOp(&ir.ReduceSink{}, left), g.NewOp(&ir.ReduceSink{}, right))
	g.Sinks = []*ir.Op{g.NewOp(&ir.FileSink{}, g.NewOp(&ir.Select{}, g.NewOp(&ir.Filter{}, join)))}
	return g
}

func TestWalkHandlesConsumersFirst(t *testing.T) {
	var order []string
	Walk(joinOfTwoScans(), Dispatcher{Default: func(op *ir.Op) { order = append(order, op.String()) }})
	if got, want := strings.Join(order, " "), "FS[7] SEL[6] FIL[5] JOIN[4] RS[2] TS[0] RS[3] TS[1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDispatcherFiresCheapestRule(t *testing.T) {
	for patterns, want := range map[string][]int{
		"JOIN%FIL% FIL% RS%JOIN%FIL%": {1},
		"FIL% JOIN%FIL% FIL%":         {2},
		"TS%FIL% RS%JOIN%FIL% IL%":    {1},
		"GBY% SEL%FIL%":               nil,
	} {
		var d Dispatcher
		var fired []int
		for i, pattern := range strings.Fields(patterns) {
			d.Rules = append(d.Rules, Rule{Pattern: pattern, Process: func(*ir.Op) { fired = append(fired, i) }})
		}
		Walk(joinOfTwoScans(), d)
		if !slices.Equal(fired, want) {
			t.Errorf("%s: fired %v, want %v", patterns, fired, want)
		}
	}
}
