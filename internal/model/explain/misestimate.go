package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// noticeableFactor is the least error that is reported.
const noticeableFactor = 2

// misestimate is an operator's actual rows over its estimated ones, each counted as at least 1.
type misestimate float64

func (o *operator) misestimate() misestimate {
	return misestimate(max(float64(o.ActualRows), 1) / max(o.EstimatedRows, 1))
}

// factor is the q-error.
func (m misestimate) factor() float64 { return math.Max(float64(m), 1/float64(m)) }

func (m misestimate) isOverestimate() bool { return m <= 1.0/noticeableFactor }

func (m misestimate) String() string {
	if m < 1 {
		return brief(m.factor()) + " times too high"
	}
	return brief(m.factor()) + " times too low"
}

// knownMisestimate is 1 where too few rows may be no fault of the estimate.
func (o *operator) knownMisestimate() misestimate {
	if o.ReducedBy != "" {
		return max(o.misestimate(), 1)
	}
	return o.misestimate()
}

func (o *operator) misestimateInFull() string {
	return fmt.Sprintf("%s: %s estimated, %d actual", o.misestimate(), figure(o.EstimatedRows), o.ActualRows)
}

// worstEstimate is the operator with the greatest q-error, and the one below it where most of that error arose.
type worstEstimate struct {
	Operator string  `json:"operator"`
	Factor   float64 `json:"factor"`
	Origin   string  `json:"origin"`
	Cause    string  `json:"cause"`

	shown, origin *operator
}

// findWorstEstimate returns nil if all estimates are good. Of equal errors it takes the lowest in the plan.
func findWorstEstimate(operators []*operator) *worstEstimate {
	worst := operators[0]
	for _, o := range operators {
		if o.knownMisestimate().factor() > worst.knownMisestimate().factor() {
			worst = o
		}
	}
	factor := worst.knownMisestimate().factor()
	if factor < noticeableFactor {
		return nil
	}
	origin := worst.originOfError()
	return &worstEstimate{Operator: worst.ID, Factor: factor, Origin: origin.ID, Cause: origin.likelyCause(), shown: worst, origin: origin}
}

// originOfError goes down the plan for as long as an input accounts for more of the error than the operator adds.
func (o *operator) originOfError() *operator {
	own := math.Log(float64(o.knownMisestimate()))
	for _, input := range o.inputs {
		inherited := math.Log(float64(input.knownMisestimate()))
		if inherited/own > 0.5 {
			return input.originOfError()
		}
	}
	return o
}

func (o *operator) likelyCause() string {
	if o.Table != "" {
		return fmt.Sprintf("the row count comes from %s; run ANALYZE TABLE %s COMPUTE STATISTICS", o.EstimateBasis, o.Table)
	}
	if table, columns := o.columnsWithoutStatistics(); len(columns) > 0 {
		return fmt.Sprintf("there are no statistics for %s; run ANALYZE TABLE %s COMPUTE STATISTICS FOR COLUMNS",
			strings.Join(columns, ", "), table)
	}
	return words(o.usualWeakness(), parenthesized(clause("estimated from", o.EstimateBasis)))
}

func parenthesized(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// columnsWithoutStatistics names those that o reads from the first table that has any.
func (o *operator) columnsWithoutStatistics() (table string, columns []string) {
	read := expr.Columns(o.op.Exprs()...)
	for _, below := range ir.Below(o.op) {
		scan, ok := below.Desc.(*ir.TableScan)
		if !ok {
			continue
		}
		all := scan.Table.AllColumns()
		for _, column := range scan.Columns {
			if column.Index >= 0 && read.Has(column.ID) && slices.Contains(below.Est.Missing, all[column.Index].Name) {
				columns = append(columns, all[column.Index].Name)
			}
		}
		if len(columns) > 0 {
			return scan.Table.FullName(), columns
		}
	}
	return "", nil
}

// usualWeakness is what statistics cannot tell about an operator of o's kind.
func (o *operator) usualWeakness() string {
	switch desc := o.op.Desc.(type) {
	case *ir.Filter:
		if len(desc.Pred.Conjuncts()) > 1 {
			return "the conditions depend on each other, or one tests values that the statistics do not describe"
		}
		return "the condition tests values that the statistics do not describe"
	case *ir.Join:
		if o.misestimate() > 1 {
			return "some keys are frequent on both sides, or the filters keep the rows with frequent keys"
		}
		return "the sides have fewer keys in common than their statistics suggest"
	case *ir.GroupBy:
		return "the number of groups does not follow from the keys' distinct counts"
	case *ir.TableFunction, *ir.LateralJoin, *ir.Script:
		return "the number of rows that each input row yields is a guess"
	default:
		return "the errors of the inputs add up"
	}
}
