package explain

import (
	"cmp"
	"fmt"
	"slices"
)

// The CSS classes of the operators that the findings name.
const (
	slowestClass      = "slowest"
	misestimatedClass = "misestimated"
)

// findings is what EXPLAIN ANALYZE leads with.
type findings struct {
	Millis        float64        `json:"timeMs"`
	Slowest       []timeShare    `json:"slowest"`
	WorstEstimate *worstEstimate `json:"worstEstimate,omitempty"`
}

// timeShare is an operator's part of the time of all operators.
type timeShare struct {
	Operator string  `json:"operator"`
	Share    float64 `json:"share"`

	shown *operator
}

// newFindings also marks the operators that it names.
func newFindings(operators []*operator) *findings {
	f := &findings{WorstEstimate: findWorstEstimate(operators)}
	for _, o := range operators {
		f.Millis += o.Millis
	}
	f.Slowest = slowest(operators, f.Millis)
	if len(f.Slowest) > 0 {
		first := f.Slowest[0]
		first.shown.mark(slowestClass, fmt.Sprintf("slowest: %.0f%% of the time", 100*first.Share))
	}
	if worst := f.WorstEstimate; worst != nil {
		worst.shown.mark(misestimatedClass, "worst estimate: "+worst.shown.misestimate().String())
		if worst.origin != worst.shown {
			worst.origin.mark(misestimatedClass, "the worst estimate starts here")
		}
	}
	return f
}

func (o *operator) mark(class, text string) { o.marks = append(o.marks, styled{class, text}) }

func slowest(operators []*operator, total float64) []timeShare {
	const most, leastShare = 3, 0.05
	byTime := slices.SortedStableFunc(slices.Values(operators), func(a, b *operator) int { return cmp.Compare(b.Millis, a.Millis) })
	shares := []timeShare{}
	for _, o := range byTime[:min(most, len(byTime))] {
		isWorthNaming := len(shares) == 0 || o.Millis >= leastShare*total
		if o.Millis > 0 && isWorthNaming {
			shares = append(shares, timeShare{Operator: o.ID, Share: o.Millis / total, shown: o})
		}
	}
	return shares
}

func (f *findings) timeLines() []string {
	var lines []string
	for _, part := range f.Slowest {
		lines = append(lines, fmt.Sprintf("%.0f%% (%.1f ms) in %s", 100*part.Share, part.shown.Millis, part.shown.title()))
	}
	return append(lines, fmt.Sprintf("All operators took %.1f ms, summed over threads.", f.Millis))
}

func (f *findings) estimateLines() []string {
	worst := f.WorstEstimate
	if worst == nil {
		return []string{fmt.Sprintf("No estimate is known to be off by a factor of %d or more.", noticeableFactor)}
	}
	lines := []string{worst.shown.title(), "It is " + worst.shown.misestimateInFull() + "."}
	if worst.origin != worst.shown {
		lines = append(lines, "The error starts at "+worst.origin.title(), "There it is "+worst.origin.misestimateInFull()+".")
	}
	return append(lines, "Likely cause: "+worst.Cause+".")
}

// title names an operator in a sentence.
func (o *operator) title() string {
	const most = 100
	summary := []rune(o.Summary)
	if len(summary) > most {
		summary = append(summary[:most], '…')
	}
	return words(o.ID, string(summary))
}
