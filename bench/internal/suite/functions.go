package suite

import (
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
)

// rowByRow makes a query for each scalar function that shows its value in many rows. The timed query's maximum or sum
// could hide a wrong one.
func rowByRow(timed []lab.Query) []lab.Query {
	var checks []lab.Query
	for _, q := range timed {
		if strings.HasSuffix(q.Hive, " FROM distinct_values") {
			check := mapTexts(q, groupByRow)
			check.Name += "-rows"
			checks = append(checks, check)
		}
	}
	return checks
}

func groupByRow(query string) string {
	if query == "" {
		return ""
	}
	return strings.Replace(query, "SELECT ", "SELECT id, ", 1) + " WHERE id < 2000 GROUP BY id ORDER BY id"
}
