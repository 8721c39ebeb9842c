package lab

import (
	"context"
	"errors"

	"github.com/minihive/minihive/bench/internal/report"
)

// Job is a command to time, and the cell for its figures.
type Job struct {
	Cell    *report.Cell
	Command []string
	Check   func(output string) error // if set, says how an answer is wrong
	Reset   func() error              // if set, undoes what the last run left behind
}

// Time runs the jobs in turns, so that a change in the machine's speed falls on all alike, and fills in their cells.
// The first round warms the file cache and is not timed.
func (l *Lab) Time(ctx context.Context, jobs ...Job) {
	l.runOnce(ctx, jobs)
	for round := 1; round <= l.Repeat; round++ {
		for turn := range jobs {
			l.timeOnce(ctx, jobs[(round+turn)%len(jobs)])
		}
	}
}

// runOnce gives each job's cell its status.
func (l *Lab) runOnce(ctx context.Context, jobs []Job) {
	for _, job := range jobs {
		if _, err := l.runChecked(ctx, job); err != nil {
			fail(job.Cell, err)
		} else {
			job.Cell.Status = report.OK
		}
	}
}

func (l *Lab) timeOnce(ctx context.Context, job Job) {
	cell := job.Cell
	if cell.Status != report.OK {
		return
	}
	process, err := l.runChecked(ctx, job)
	if err != nil {
		fail(cell, err)
		return
	}
	cell.Wall = append(cell.Wall, process.Wall.Seconds())
	cell.CPU = append(cell.CPU, process.CPU.Seconds())
	if process.Memory > 0 {
		cell.Memory = append(cell.Memory, process.Memory)
	}
}

type wrongAnswer struct{ error }

func (l *Lab) runChecked(ctx context.Context, job Job) (Process, error) {
	if job.Reset != nil {
		if err := job.Reset(); err != nil {
			return Process{}, err
		}
	}
	process, err := l.Exec(ctx, job.Command...)
	if err != nil || job.Check == nil {
		return process, err
	}
	if err := job.Check(process.Output); err != nil {
		return process, wrongAnswer{err}
	}
	return process, nil
}

// fail also drops the cell's earlier times: a query that is only sometimes right has none worth reporting.
func fail(cell *report.Cell, err error) {
	*cell = report.Cell{Query: cell.Query, Variant: cell.Variant, Status: statusOf(err), Detail: err.Error()}
}

func statusOf(err error) report.Status {
	switch {
	case errors.As(err, new(wrongAnswer)):
		return report.Wrong
	case errors.Is(err, errTimeout):
		return report.Timeout
	}
	return report.Failed
}
