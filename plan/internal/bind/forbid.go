package bind

import (
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan/internal/qb"
)

// This file refuses statements that are well formed. The checks that need filters pushed down are the optimizer's.

// forbid fails the statement if one of Hive's strict checks is on.
func (b *binder) forbid(check conf.Setting[bool], at *ast.Node, what, fix string) {
	if remedy := b.env.Settings.StrictCheck(check); remedy != "" {
		b.fail(diag.At(at.Pos, "strict mode refuses %s", what).Hint("%s, or SET %s", fix, remedy))
	}
}

func (b *binder) checkOrderAndLimit(clauses *qb.Clauses) {
	if clauses.OrderBy != nil && clauses.Limit == nil {
		b.forbid(conf.StrictOrderBy, clauses.OrderBy, "ORDER BY without LIMIT", "add a LIMIT")
	}
	hasOffset := len(clauses.Limit.List()) > 1
	if hasOffset && clauses.OrderBy == nil && b.count(clauses.Limit.Child(0), "OFFSET") > 0 {
		b.forbid(conf.StrictOffset, clauses.Limit, "an offset without ORDER BY", "add an ORDER BY")
	}
}

func (b *binder) checkTypeSafety(left, right types.Type, at *ast.Node) {
	if losesDigits(left, right) || losesDigits(right, left) {
		b.forbid(conf.StrictTypes, at, fmt.Sprintf("to compare a %s with a %s", left, right), "cast one to the other's type")
	}
}

// checkNewName holds the name that a statement gives to a table, view or database to Hive's older rule, if that is asked for.
func (b *binder) checkNewName(statement *ast.Node) {
	if conf.SpecialTableNames.Get(b.env.Settings) {
		return
	}
	var names []*ast.Node
	switch statement.Kind {
	case ast.CreateDatabase:
		names = statement.Children[:1]
	case ast.CreateTable, ast.CreateView:
		names = statement.Child(0).List()
	case ast.AlterTable, ast.AlterView:
		names = statement.Find(ast.Rename).Child(0).List()
	}
	for _, name := range names {
		if strings.Trim(name.Name(), "abcdefghijklmnopqrstuvwxyz0123456789_.") != "" {
			b.fail(diag.At(name.Pos, "%q has special characters", name.Text).
				Hint("use letters, digits and underscores, or SET %s=true", conf.SpecialTableNames.Key))
		}
	}
}

// checkDestinations refuses what the sinks of a statement may not write. As in Hive, that includes overwriting one place twice.
func (b *binder) checkDestinations(statement *ast.Node) {
	inserts := statement.FindAll(ast.Insert)
	overwritten := map[string]bool{}
	for i, sink := range b.g.Sinks {
		target := sink.Desc.(*ir.FileSink).Target
		if target == nil {
			continue
		}
		at := statement
		if i < len(inserts) {
			at = inserts[i]
		}
		b.checkExternal(target, at)
		if !target.Overwrite || target.IsDynamic() {
			continue
		}
		name := destinationName(target)
		if overwritten[name] {
			b.fail(diag.At(at.Pos, "this statement overwrites %s twice", name).Hint("combine the two with UNION ALL"))
		}
		overwritten[name] = true
	}
}

// destinationName names the table, partition or directory of a target without dynamic keys.
func destinationName(target *meta.Target) string {
	switch {
	case target.Directory:
		return target.Table.Location
	case len(target.Static) > 0:
		return target.Table.FullName() + " " + meta.PartitionName(target.Table.PartitionKeys, target.Static)
	default:
		return target.Table.FullName()
	}
}

func (b *binder) checkExternal(target *meta.Target, at *ast.Node) {
	permission := conf.InsertIntoExternal
	if target.Create {
		permission = conf.CreateExternalAsSelect
	}
	if target.Table.Kind == meta.External && !target.Directory && !permission.Get(b.env.Settings) {
		b.fail(diag.At(at.Pos, "%s is an external table, and %s is false", target.Table.FullName(), permission.Key))
	}
}

// checkNoTemporaryTables refuses a view that would outlive a table that it reads.
func (b *binder) checkNoTemporaryTables(view *meta.Table, query *ast.Node) {
	for _, input := range b.g.Inputs {
		if input.Table.Kind == meta.Temporary {
			b.fail(diag.At(query.Pos, "view %s cannot read the temporary table %s, which ends with the session",
				view.FullName(), input.Table.FullName()).Hint("use a lasting table, or a CTE in place of the view"))
		}
	}
}
