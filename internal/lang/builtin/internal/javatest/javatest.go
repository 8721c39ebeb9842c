// Package javatest lets tests ask a real JDK for the answers that Hive gets from it.
package javatest

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"
)

// Failed is the answer to a question on which Java throws an exception.
const Failed = "FAILED"

// ask runs a Java source file, which reads a question from each line and prints a line for it. A question's cells are
// separated by tabs. The test is skipped without Java 17, as other releases differ in details.
func ask(t *testing.T, source string, questions [][]string) (answers []string) {
	t.Helper()
	version, err := exec.CommandContext(t.Context(), "java", "-version").CombinedOutput()
	if err != nil || !bytes.Contains(version, []byte(`version "17.`)) {
		t.Skip("this test needs Java 17")
	}
	var input, problems strings.Builder
	for _, question := range questions {
		input.WriteString(strings.Join(question, "\t") + "\n")
	}
	java := exec.CommandContext(t.Context(), "java", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8",
		"-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC", source)
	java.Stdin = strings.NewReader(input.String())
	java.Stderr = &problems
	output, err := java.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, problems.String())
	}
	for line := range strings.Lines(string(output)) {
		answers = append(answers, strings.TrimRight(line, "\r\n"))
	}
	if len(answers) != len(questions) {
		t.Fatalf("Java gave %d answers to %d questions", len(answers), len(questions))
	}
	return answers
}

// Compare asks Java all questions, and reports the first few that ours answers differently.
func Compare(t *testing.T, source string, questions [][]string, ours func(question []string) string) {
	t.Helper()
	const mostShown = 20
	differences, failures := 0, 0
	for i, want := range ask(t, source, questions) {
		if want == Failed {
			failures++
		}
		got := ours(questions[i])
		if got == want {
			continue
		}
		differences++
		if differences <= mostShown {
			t.Errorf("%q gives %q, but in Java %q", questions[i], got, want)
		}
	}
	t.Logf("%d questions, of which Java fails on %d; %d answers differ", len(questions), failures, differences)
	if failures > len(questions)*3/4 {
		t.Error("too few of the questions have an answer")
	}
}
