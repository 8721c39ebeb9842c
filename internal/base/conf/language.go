package conf

import "strings"

// Hive's strict checks. Ask about them through Settings.StrictCheck.
var (
	MapredMode = declare("hive.mapred.mode", "", text,
		"`strict` turns all the `hive.strict.checks` keys below on, and any other value turns them off.")
	StrictCartesian = declare("hive.strict.checks.cartesian.product", "false", boolean,
		"Refuse a join that has no equality between its sides.")
	StrictOrderBy = declare("hive.strict.checks.orderby.no.limit", "false", boolean,
		"Refuse ORDER BY without LIMIT.")
	StrictOffset = declare("hive.strict.checks.offset.no.orderby", "false", boolean,
		"Refuse an offset without ORDER BY.")
	StrictPartitionFilter = declare("hive.strict.checks.no.partition.filter", "false", boolean,
		"Refuse to read a partitioned table without a filter on a partition key.")
	StrictTypes = declare("hive.strict.checks.type.safety", "false", boolean,
		"Refuse to compare a BIGINT with a string or DOUBLE, or a DECIMAL with a string. Off, it warns. Hive's default is `true`.")
)

// StrictCheck returns the assignment that would turn one of the strict checks off, or nothing if it is off.
func (s Settings) StrictCheck(check Setting[bool]) (remedy string) {
	mode := MapredMode.Get(s)
	switch {
	case strings.EqualFold(mode, "strict"):
		return MapredMode.Key + "=nonstrict"
	case mode == "" && check.Get(s):
		return check.Key + "=false"
	default:
		return ""
	}
}

// Other things that a session can forbid.
var (
	MaxPartitionsRead = declare("hive.metastore.limit.partition.request", "-1", count,
		"The most partitions that one scan may read; -1 is no limit. Also spelt `hive.limit.query.max.table.partition`.")
	InsertIntoExternal = declare("hive.insert.into.external.tables", "true", boolean,
		"Allow inserts into external tables.")
	CreateExternalAsSelect = declare("hive.ctas.external.tables", "true", boolean,
		"Allow CREATE EXTERNAL TABLE AS SELECT.")
	SpecialTableNames = declare("hive.support.special.characters.tablename", "true", boolean,
		"Off, the name of a new table, view or database may hold only ASCII letters, digits and `_`.")
)

// The names of columns, and the clock.
var (
	QualifiedHeaders = declare("hive.resultset.use.unique.column.names", "false", boolean,
		"In a result, name the columns of `*` and `t.c` as `t.c`. Hive's default is `true`.")
	ColumnPrefix = declare("hive.autogen.columnalias.prefix.label", "_c", text,
		"What comes before the position in the name of a column that has no alias.")
	FixedClock = declare("hive.test.currenttimestamp", "", wallClock,
		"A timestamp for `current_timestamp` and its kin to give, in place of the time.")
)
