package lab

import (
	"context"
	"encoding/json"

	"github.com/minihive/minihive/bench/internal/report"
)

// explain runs a query under EXPLAIN ANALYZE.
func (l *Lab) explain(ctx context.Context, w Workload, v Variant, query string) (*report.Profile, error) {
	output, err := l.Ask(ctx, w, v, "EXPLAIN ANALYZE FORMATTED "+query)
	if err != nil {
		return nil, err
	}
	var plan struct {
		Operators []struct {
			Kind                                 string
			EstimatedRows, ActualRows, BytesRead float64
		}
	}
	if err := json.Unmarshal([]byte(output), &plan); err != nil {
		return nil, err
	}
	profile := &report.Profile{}
	for _, op := range plan.Operators {
		profile.BytesRead += op.BytesRead
		if op.Kind == "JOIN" {
			estimated := max(op.EstimatedRows, 1)
			actual := max(op.ActualRows, 1)
			profile.RowsJoined += op.ActualRows
			profile.QErrors = append(profile.QErrors, max(estimated/actual, actual/estimated))
		}
	}
	return profile, nil
}
