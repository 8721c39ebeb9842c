package spark

import (
	"github.com/minihive/minihive/internal/data/types"
)

// hashAll spells Hive's hash, which is that of Java's classes. Spark's own is Murmur3. Its INT arithmetic wraps as Java's does.
func (r *renderer) hashAll(valueTypes []types.Type, values []string) string {
	sql := "0"
	for i, value := range values {
		sql = "(31 * " + sql + " + " + r.hash(valueTypes[i], value) + ")"
	}
	return sql
}

// hash is 0 for NULL.
func (r *renderer) hash(t types.Type, sql string) string {
	return "nvl(" + r.hashOrNull(t, sql) + ", 0)"
}

func (r *renderer) hashOrNull(t types.Type, sql string) string {
	switch t.Kind {
	case types.KindVoid, types.KindBoolean, types.KindTinyInt, types.KindSmallInt, types.KindInt:
		return as(types.Int, sql)
	case types.KindBigInt:
		return as(types.Int, r.fill("($1 ^ shiftright($1, 32))", sql))
	case types.KindDate:
		return "unix_date(" + sql + ")"
	case types.KindString:
		return r.hashBytes("0", sql)
	case types.KindVarchar, types.KindChar, types.KindBinary:
		return r.hashBytes("1", sql)
	case types.KindArray:
		return r.fold(sql, "0", func(element string) string { return r.hash(t.Element(), element) })
	case types.KindStruct:
		return r.let(sql, func(value string) string {
			var memberTypes []types.Type
			var members []string
			for _, field := range t.Fields() {
				memberTypes = append(memberTypes, field.Type)
				members = append(members, member(value, field))
			}
			return "IF(" + value + " IS NULL, 0, " + r.hashAll(memberTypes, members) + ")"
		})
	default:
		return r.refuse("the function hash of a %s", t)
	}
}

// hashBytes takes each byte as signed.
func (r *renderer) hashBytes(start, sql string) string {
	return r.fold("regexp_extract_all(hex("+sql+"), '..', 0)", start, func(digits string) string {
		return as(types.TinyInt, as(types.Int, "conv("+digits+", 16, 10)"))
	})
}

func (r *renderer) fold(array, start string, hashOf func(element string) string) string {
	sum := r.newVariable()
	element := r.newVariable()
	return "aggregate(" + array + ", " + start + ", (" + sum + ", " + element + ") -> 31 * " + sum + " + " + hashOf(element) + ")"
}
