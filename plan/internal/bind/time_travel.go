package bind

import (
	"cmp"
	"maps"
	"strconv"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// asOf returns a table as it was at the version or time that its reference names, if that names one.
// table is nil for a source that is not in the catalog.
func (b *binder) asOf(table *meta.Table, reference *ast.Node) *meta.Table {
	clause := cmp.Or(reference.Find(ast.AsOfVersion), reference.Find(ast.AsOfTime))
	if clause == nil {
		return table
	}
	if table == nil || !table.Traits().Snapshots {
		b.fail(diag.At(clause.Pos, "only Iceberg and Delta tables can be read AS OF an earlier version"))
		return table
	}
	earlier := *table
	earlier.Properties = map[string]string{}
	maps.Copy(earlier.Properties, table.Properties)
	if clause.Is(ast.AsOfVersion) {
		earlier.Properties[meta.AsOfVersionKey] = b.version(clause.Child(0))
	} else {
		earlier.Properties[meta.AsOfTimeKey] = strconv.FormatInt(b.moment(clause.Child(0)).UnixMilli(), 10)
	}
	if b.failed() {
		return table
	}
	columns, err := b.env.Snapshot.DeclaredColumns(&earlier)
	if b.ok(err, clause) && columns != nil {
		earlier.Columns = columns
	}
	return &earlier
}

func (b *binder) version(n *ast.Node) string {
	value := b.constant(n, "SYSTEM_VERSION")
	if value.IsNull() || !value.Type.IsInteger() && (!value.Type.IsText() || value.Value.Str == "") {
		b.fail(diag.At(n.Pos, "SYSTEM_VERSION needs a whole number, or the name of a tag or a branch"))
		return ""
	}
	return types.Text(value.Type, value.Value)
}

// moment reads a time of day in the machine's zone, in which a table's own timestamps are shown too.
func (b *binder) moment(n *ast.Node) time.Time {
	value := b.constant(n, "SYSTEM_TIME")
	timestamp, ok := types.ParseTimestamp([]byte(types.Text(value.Type, value.Value)))
	if !ok {
		b.fail(diag.At(n.Pos, "SYSTEM_TIME needs a timestamp").Hint("write one such as '2024-03-01 12:00:00'"))
	}
	t := timestamp.Time()
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local)
}
