package main

import (
	"context"
	"errors"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/storage"
)

// open starts a session with the variables and settings of the command line.
func (a *app) open() (*engine.Session, error) {
	s, err := engine.Open(a.warehouse, storage.Options{})
	if err != nil {
		return nil, err
	}
	s.Warn = a.warn
	s.RunsDFS = a.runsDFS
	if a.client != nil {
		if err := a.configureAsClient(s); err != nil {
			return nil, err
		}
	}
	for _, pair := range a.variables {
		key, value, _ := strings.Cut(pair, "=")
		s.Variables[key] = value
	}
	settings := a.settings
	if a.root != "" {
		settings = append([]string{conf.Root.Key + "=" + a.root}, settings...)
	}
	for _, pair := range settings {
		key, value, _ := strings.Cut(pair, "=")
		if err := s.Configure(strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// inSession opens the warehouse, follows --database and -i, and then does the work.
func (a *app) inSession(ctx context.Context, work func(*engine.Session) error) (err error) {
	s, err := a.open()
	if err != nil {
		return err
	}
	defer func() {
		closeErr := s.Close()
		if err == nil {
			err = closeErr
		}
	}()
	if err := a.useDatabase(ctx, s); err != nil {
		return err
	}
	initErr := a.runInitScripts(ctx, s)
	ignored := errors.Is(initErr, errReported) && a.goesOnAfterFailure(s)
	if initErr != nil && !ignored {
		return initErr
	}
	if err := work(s); err != nil {
		return err
	}
	return initErr
}

func (a *app) useDatabase(ctx context.Context, s *engine.Session) error {
	if a.database == "" {
		return nil
	}
	if err := s.Do(ctx, "USE "+engine.QuoteName(a.database)); err != nil {
		_, message := diag.Split(err)
		return diag.Errorf("--database: %s", message)
	}
	return nil
}

func (a *app) runInitScripts(ctx context.Context, s *engine.Session) error {
	scripts, err := readScripts(a.initFiles)
	if err != nil {
		return err
	}
	return a.runAll(ctx, s, scripts, a.execute)
}
