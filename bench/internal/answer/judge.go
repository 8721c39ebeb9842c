package answer

import (
	"fmt"
	"regexp"
	"strings"
)

// Judge accepts every answer that a query allows: rows that its ORDER BY leaves tied may come in any order, and its
// LIMIT may keep any of them.
type Judge struct {
	query string
	ask   func(query string) (string, error)
	want  Rows
	ties  []Rows // the answer without LIMIT, in runs of tied rows; found when first needed
}

// NewJudge takes the right answer from ask, which runs a query on the reference engine and returns what it printed.
func NewJudge(query string, ask func(query string) (string, error)) (*Judge, error) {
	output, err := ask(query)
	return &Judge{query: query, ask: ask, want: Parse(output)}, err
}

// Check says how output is wrong, or returns nil.
func (j *Judge) Check(output string) error {
	got := Parse(output)
	difference := Ordered(got, j.want)
	if difference == nil || len(got) != len(j.want) {
		return difference
	}
	if j.ties == nil {
		if err := j.findTies(); err != nil {
			return fmt.Errorf("%w (and looking for ties failed: %w)", difference, err)
		}
	}
	for _, tied := range j.ties {
		n := min(len(tied), len(got))
		if err := within(got[:n], tied); err != nil {
			return fmt.Errorf("%w; allowing for ties, %w", difference, err)
		}
		got = got[n:]
	}
	if len(got) > 0 {
		return difference
	}
	return nil
}

var (
	finalLimit = regexp.MustCompile(`(?i)(\blimit\s+\d+)?[\s;]*$`)
	orderBy    = regexp.MustCompile(`(?i)\border\s+by\b`)
)

// findTies asks for the rows twice, with ties broken in opposite directions. Each run of tied rows comes back reversed,
// so it ends at the row with which the other answer's run starts.
func (j *Judge) findTies() error {
	unlimited := finalLimit.ReplaceAllString(j.query, "")
	if !endsWithOrderBy(unlimited) {
		return j.tieAllRows(unlimited)
	}
	up, err := j.askBreakingTies(unlimited, "ASC NULLS FIRST")
	if err != nil {
		return err
	}
	down, err := j.askBreakingTies(unlimited, "DESC NULLS LAST")
	if err != nil {
		return err
	}
	start := 0
	for start < min(len(j.want), len(up), len(down)) {
		end := start
		for end < len(up) && compareRows(up[end], down[start]) != 0 {
			end++
		}
		for end < len(up) && compareRows(up[end], down[start]) == 0 {
			end++
		}
		j.ties = append(j.ties, up[start:end])
		start = end
	}
	return nil
}

// tieAllRows is for a query with no ORDER BY. Without a LIMIT either, the answer at hand is already all of the rows.
func (j *Judge) tieAllRows(unlimited string) error {
	if limit := finalLimit.FindStringSubmatch(j.query)[1]; limit == "" {
		j.ties = []Rows{j.want}
		return nil
	}
	output, err := j.ask(unlimited)
	j.ties = []Rows{Parse(output)}
	return err
}

func (j *Judge) askBreakingTies(query, direction string) (Rows, error) {
	for column := range j.want[0] {
		query += fmt.Sprintf("\n, %d %s", column+1, direction)
	}
	output, err := j.ask(query)
	return Parse(output), err
}

func endsWithOrderBy(query string) bool {
	clauses := orderBy.Split(query, -1)
	last := clauses[len(clauses)-1]
	return len(clauses) > 1 && strings.Count(last, "(") == strings.Count(last, ")")
}
