package server

import (
	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/data/types"
)

// typeInfo is what the protocol and JDBC say of a kind of type.
type typeInfo struct {
	kind types.Kind
	id   api.TTypeId
	jdbc int64 // from java.sql.Types
	// size is the most digits or characters, if the kind alone decides that.
	size int64
}

const longestText = 1<<31 - 1

var typeInfos = []typeInfo{
	{types.KindVoid, api.TTypeId_NULL_TYPE, 0, 0},
	{types.KindBoolean, api.TTypeId_BOOLEAN_TYPE, 16, 0},
	{types.KindTinyInt, api.TTypeId_TINYINT_TYPE, -6, 3},
	{types.KindSmallInt, api.TTypeId_SMALLINT_TYPE, 5, 5},
	{types.KindInt, api.TTypeId_INT_TYPE, 4, 10},
	{types.KindBigInt, api.TTypeId_BIGINT_TYPE, -5, 19},
	{types.KindFloat, api.TTypeId_FLOAT_TYPE, 6, 7},
	{types.KindDouble, api.TTypeId_DOUBLE_TYPE, 8, 15},
	{types.KindDecimal, api.TTypeId_DECIMAL_TYPE, 3, types.MaxPrecision},
	{types.KindString, api.TTypeId_STRING_TYPE, 12, longestText},
	{types.KindVarchar, api.TTypeId_VARCHAR_TYPE, 12, 0},
	{types.KindChar, api.TTypeId_CHAR_TYPE, 1, 0},
	{types.KindBinary, api.TTypeId_BINARY_TYPE, -2, longestText},
	{types.KindDate, api.TTypeId_DATE_TYPE, 91, 10},
	{types.KindTimestamp, api.TTypeId_TIMESTAMP_TYPE, 93, 29},
	{types.KindInstant, api.TTypeId_STRING_TYPE, 1111, 0}, // clients before Hive 3 fail on its own id
	{types.KindYearMonth, api.TTypeId_INTERVAL_YEAR_MONTH_TYPE, 1111, 0},
	{types.KindDayTime, api.TTypeId_INTERVAL_DAY_TIME_TYPE, 1111, 0},
	{types.KindArray, api.TTypeId_ARRAY_TYPE, 2003, 0},
	{types.KindMap, api.TTypeId_MAP_TYPE, 2000, 0},
	{types.KindStruct, api.TTypeId_STRUCT_TYPE, 2002, 0},
	{types.KindUnion, api.TTypeId_UNION_TYPE, 1111, 0},
}

// infoOf describes as a STRING a type that is not listed.
func infoOf(t types.Type) typeInfo {
	for _, info := range typeInfos {
		if info.kind == t.Kind {
			return info
		}
	}
	return infoOf(types.String)
}

func schemaOf(columns []types.Field) *api.TTableSchema {
	schema := &api.TTableSchema{}
	for i, column := range columns {
		entry := &api.TPrimitiveTypeEntry{Type: infoOf(column.Type).id, TypeQualifiers: qualifiersOf(column.Type)}
		description := &api.TTypeDesc{Types: []*api.TTypeEntry{{PrimitiveEntry: entry}}}
		schema.Columns = append(schema.Columns, &api.TColumnDesc{ColumnName: column.Name, TypeDesc: description, Position: int32(i + 1)})
	}
	return schema
}

func qualifiersOf(t types.Type) *api.TTypeQualifiers {
	var qualifiers map[string]*api.TTypeQualifierValue
	switch t.Kind {
	case types.KindDecimal:
		qualifiers = map[string]*api.TTypeQualifierValue{
			api.PRECISION: {I32Value: new(int32(t.Precision))},
			api.SCALE:     {I32Value: new(int32(t.Scale))},
		}
	case types.KindVarchar, types.KindChar:
		qualifiers = map[string]*api.TTypeQualifierValue{api.CHARACTER_MAXIMUM_LENGTH: {I32Value: new(t.Length)}}
	default:
		return nil
	}
	return &api.TTypeQualifiers{Qualifiers: qualifiers}
}
