package randquery

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// askPeer runs queries in one DuckDB process, and returns the rows of each in sorted order.
func askPeer(setup []string, queries ...Query) ([][]string, error) {
	var texts []string
	for _, q := range queries {
		texts = append(texts, q.DuckDB())
	}
	return runPeer(setup, texts)
}

// runPeer is askPeer for steps in DuckDB's dialect. A step may be several statements.
func runPeer(setup, steps []string) ([][]string, error) {
	const end = "end of rows"
	// Without its optimizer DuckDB cannot share a mistake with ours.
	script := slices.Concat([]string{"PRAGMA disable_optimizer"}, setup)
	for _, step := range steps {
		script = append(script, step, "SELECT '"+end+"'")
	}
	cmd := exec.Command(*peer, "run", "-threads", "1")
	cmd.Stdin = strings.NewReader(strings.Join(script, ";\n"))
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, exit.Stderr)
	}
	var answers [][]string
	var rows []string
	for line := range strings.Lines(string(output)) {
		row := strings.TrimSuffix(line, "\n")
		if row != end {
			rows = append(rows, row)
			continue
		}
		slices.Sort(rows)
		answers = append(answers, rows)
		rows = nil
	}
	return answers, err
}
