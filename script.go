package minihive

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/sql"
)

// call is one Exec, Query or Explain.
type call struct {
	db      *DB
	session *engine.Session
	params  []*expr.Expr // those not yet used
	left    int          // how many of the script's own statements have not started
	rewrite func(*ast.Node) *ast.Node
	last    *engine.Result
}

// start runs a script, and leaves its last statement running. rewrite, if not nil, changes each statement that has a plan.
func (db *DB) start(ctx context.Context, script string, args []any, rewrite func(*ast.Node) *ast.Node) (*engine.Result, error) {
	fork, err := db.fork()
	if err != nil {
		return nil, err
	}
	c := &call{db: db, session: fork, left: len(sql.Split(script)), rewrite: rewrite, last: &engine.Result{Rows: meta.NoRows()}}
	for i, arg := range args {
		param, err := literal(arg)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		c.params = append(c.params, param)
	}
	err = fork.Each(engine.Script{Text: script}, func(statement engine.Statement, err error) error {
		if err := errors.Join(c.last.Drain(nil), err, ctx.Err()); err != nil {
			return err
		}
		return c.run(ctx, statement)
	})
	if err != nil && !errors.Is(err, engine.ErrQuit) {
		return nil, err
	}
	return c.last, nil
}

func (c *call) run(ctx context.Context, statement engine.Statement) (err error) {
	if statement.File == "" {
		c.left--
	}
	var tree *ast.Node
	if !statement.IsLocal() {
		tree, err = statement.TreeContext(ctx)
		if err != nil {
			return err
		}
	}
	if err := c.takeParams(tree); err != nil {
		return err
	}
	if tree != nil && c.rewrite != nil {
		tree = c.rewrite(tree)
	}
	if tree == nil {
		c.last, err = c.session.Execute(ctx, statement)
	} else {
		c.last, err = c.session.ExecuteTree(ctx, tree)
	}
	if err != nil || tree != nil && !engine.ChangesOnlySession(tree) {
		return err
	}
	return c.db.change(func(s *engine.Session) error {
		warn := s.Warn
		s.Warn = func(diag.Warning) {} // the fork has said it
		defer func() { s.Warn = warn }()
		return s.Apply(ctx, statement)
	})
}

// takeParams gives a statement its share of the arguments. Too many are an error before the last statement runs.
func (c *call) takeParams(tree *ast.Node) error {
	count := 0
	tree.Walk(func(n *ast.Node) bool {
		if n.Is(ast.Parameter) {
			number, _ := strconv.Atoi(n.Text)
			count = max(count, number+1)
		}
		return true
	})
	if count > len(c.params) || c.left == 0 && count < len(c.params) {
		return fmt.Errorf("the statement has %d ? parameters, but there are %d arguments for it", count, len(c.params))
	}
	c.session.Params = c.params[:count]
	c.params = c.params[count:]
	return nil
}
