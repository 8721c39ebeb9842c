//go:build unix

package lab

import (
	"errors"
	"testing"
	"time"

	"github.com/minihive/minihive/bench/internal/report"
)

func TestOnlyRightAnswersAreTimed(t *testing.T) {
	l := &Lab{Options: Options{Repeat: 2, Timeout: time.Minute}}
	isPear := func(output string) error {
		if output != "pear\n" {
			return errors.New("no pear")
		}
		return nil
	}
	t.Chdir(t.TempDir())
	for script, want := range map[string]report.Status{
		"echo pear":         report.OK,
		"echo apple":        report.Wrong,
		"echo pear; exit 1": report.Failed,
		"echo >>runs; [ $(wc -l <runs) -lt 3 ] && echo pear; true": report.Wrong,
	} {
		cell := &report.Cell{}
		l.Time(t.Context(), Job{Cell: cell, Command: []string{"sh", "-c", script}, Check: isPear})
		if cell.Status != want || (len(cell.Wall) > 0) != (want == report.OK) {
			t.Errorf("%s: %s with times %v, want %s", script, cell.Status, cell.Wall, want)
		}
	}
}

func TestRunPastTheLimitIsReported(t *testing.T) {
	l := &Lab{Options: Options{Repeat: 1, Timeout: time.Millisecond}}
	cell := &report.Cell{}
	l.Time(t.Context(), Job{Cell: cell, Command: []string{"sleep", "600"}})
	if cell.Status != report.Timeout {
		t.Errorf("got %v", cell)
	}
}
