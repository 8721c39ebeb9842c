package main

import (
	"context"
	"errors"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/engine/dfs"
)

// parseHadoop reads "hadoop fs …" and "hdfs dfs …". The warehouse and the root come from the environment.
func (a *app) parseHadoop(args []string) (command, error) {
	c := command{run: (*app).runFileCommand}
	if len(args) == 0 || args[0] != "fs" && args[0] != "dfs" {
		return c, diag.Errorf("minihive stands in only for hadoop fs and hdfs dfs")
	}
	a.args = args[1:]
	a.fillDefaults(false)
	return c, nil
}

func (a *app) runFileCommand(ctx context.Context) error {
	return a.inSession(ctx, func(s *engine.Session) error {
		shell := s.FileShell(a.stdout)
		shell.CallerOwnsLocalFiles = true
		err := shell.Run(ctx, a.args)
		if errors.Is(err, dfs.ErrFalse) {
			return errReported // the status is the answer
		}
		return err
	})
}
