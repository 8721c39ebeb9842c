package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/minihive/minihive/bench/internal/report"
)

// publish prints a result and writes the files that the flags ask for.
func (o *options) publish(result *report.Report) error {
	fmt.Println(result.Machine)
	for _, run := range result.Runs {
		fmt.Print(run)
	}
	if len(result.Figures) > 0 {
		fmt.Print(report.FiguresText(result.Figures))
	}
	return errors.Join(write(o.json, result.JSON), write(o.html, result.HTML), write(o.svg, result.SVG))
}

func write(file string, render func() ([]byte, error)) error {
	if file == "" {
		return nil
	}
	content, err := render()
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return os.WriteFile(file, content, 0o644)
}

func (o *options) show(files []string) error {
	if len(files) != 1 {
		return errors.New("usage: bench show RESULT.json")
	}
	result, err := report.Load(files[0])
	if err != nil {
		return err
	}
	return o.publish(result)
}

func diff(files []string) error {
	if len(files) != 2 {
		return errors.New("usage: bench diff BEFORE.json AFTER.json")
	}
	before, err := report.Load(files[0])
	if err != nil {
		return err
	}
	after, err := report.Load(files[1])
	if err != nil {
		return err
	}
	text, err := report.Diff(before, after)
	fmt.Print(text)
	return err
}
