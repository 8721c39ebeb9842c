package server

import (
	"context"
	"errors"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// Values of java.sql.DatabaseMetaData.
const (
	noNulls    = 0
	nullable   = 1
	searchable = 3
)

func (c *connection) GetCatalogs(_ context.Context, request *api.TGetCatalogsReq) (*api.TGetCatalogsResp, error) {
	handle, status := c.list(request.SessionHandle, api.TOperationType_GET_CATALOGS, "TABLE_CAT", nil)
	return &api.TGetCatalogsResp{Status: status, OperationHandle: handle}, nil
}

func (c *connection) GetSchemas(_ context.Context, request *api.TGetSchemasReq) (*api.TGetSchemasResp, error) {
	fill := func(o *operation, l *listing) error {
		return o.eachDatabase(request.GetSchemaName(), func(_ meta.Reader, database string) error {
			l.add(cells{"TABLE_SCHEM": text(database), "TABLE_CATALOG": text("")})
			return nil
		})
	}
	handle, status := c.list(request.SessionHandle, api.TOperationType_GET_SCHEMAS, "TABLE_SCHEM TABLE_CATALOG", fill)
	return &api.TGetSchemasResp{Status: status, OperationHandle: handle}, nil
}

func (o *operation) eachDatabase(pattern api.TPatternOrIdentifier, visit func(meta.Reader, string) error) error {
	return o.session.Inspect(o.ctx, func(snapshot access.Snapshot) error {
		all, err := snapshot.Catalog().Databases(o.ctx)
		if err != nil {
			return err
		}
		databases, err := matching(all, pattern)
		if err != nil {
			return err
		}
		for _, database := range databases {
			if err := visit(snapshot.Catalog(), database); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachTable passes over a table that is dropped meanwhile.
func (o *operation) eachTable(databases, tables api.TPatternOrIdentifier, visit func(*meta.Table)) error {
	return o.eachDatabase(databases, func(catalog meta.Reader, database string) error {
		all, err := catalog.Tables(o.ctx, database)
		if err != nil {
			return err
		}
		names, err := matching(all, tables)
		if err != nil {
			return err
		}
		for _, name := range names {
			table, err := catalog.Table(o.ctx, database, name)
			if err == nil {
				visit(table)
			} else if !errors.Is(err, meta.ErrNotFound) {
				return err
			}
		}
		return nil
	})
}

func (c *connection) GetTableTypes(_ context.Context, request *api.TGetTableTypesReq) (*api.TGetTableTypesResp, error) {
	fill := func(_ *operation, l *listing) error {
		l.add(cells{"TABLE_TYPE": text("TABLE")})
		l.add(cells{"TABLE_TYPE": text("VIEW")})
		return nil
	}
	handle, status := c.list(request.SessionHandle, api.TOperationType_GET_TABLE_TYPES, "TABLE_TYPE", fill)
	return &api.TGetTableTypesResp{Status: status, OperationHandle: handle}, nil
}

// typeNames is what JDBC calls a table's type, and what Hive's metastore does.
func typeNames(table *meta.Table) (jdbc, hive string) {
	switch table.Kind {
	case meta.View:
		return "VIEW", "VIRTUAL_VIEW"
	case meta.External:
		return "TABLE", "EXTERNAL_TABLE"
	default:
		return "TABLE", "MANAGED_TABLE"
	}
}

func (c *connection) GetTables(_ context.Context, request *api.TGetTablesReq) (*api.TGetTablesResp, error) {
	const columns = "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME " +
		"SELF_REFERENCING_COL_NAME REF_GENERATION"
	fill := func(o *operation, l *listing) error {
		return o.eachTable(request.GetSchemaName(), request.GetTableName(), func(table *meta.Table) {
			jdbc, hive := typeNames(table)
			isItsType := func(wanted string) bool { return strings.EqualFold(wanted, jdbc) || strings.EqualFold(wanted, hive) }
			if len(request.TableTypes) == 0 || slices.ContainsFunc(request.TableTypes, isItsType) {
				l.add(cells{
					"TABLE_CAT": text(""), "TABLE_SCHEM": text(table.Database), "TABLE_NAME": text(table.Name),
					"TABLE_TYPE": text(jdbc), "REMARKS": text(table.Comment),
				})
			}
		})
	}
	handle, status := c.list(request.SessionHandle, api.TOperationType_GET_TABLES, columns, fill)
	return &api.TGetTablesResp{Status: status, OperationHandle: handle}, nil
}

func (c *connection) GetColumns(_ context.Context, request *api.TGetColumnsReq) (*api.TGetColumnsResp, error) {
	const columns = "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int BUFFER_LENGTH:int " +
		"DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int " +
		"CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE " +
		"SOURCE_DATA_TYPE:smallint IS_AUTO_INCREMENT"
	fill := func(o *operation, l *listing) error {
		wanted, err := namePattern(request.GetColumnName())
		if err != nil {
			return err
		}
		return o.eachTable(request.GetSchemaName(), request.GetTableName(), func(table *meta.Table) {
			for i, column := range table.AllColumns() {
				if wanted.MatchString(column.Name) {
					l.add(describeColumn(table, column, i))
				}
			}
		})
	}
	handle, status := c.list(request.SessionHandle, api.TOperationType_GET_COLUMNS, columns, fill)
	return &api.TGetColumnsResp{Status: status, OperationHandle: handle}, nil
}

func describeColumn(table *meta.Table, column meta.Column, index int) cells {
	t := column.Type
	info := infoOf(t)
	row := cells{
		"TABLE_SCHEM": text(table.Database), "TABLE_NAME": text(table.Name), "COLUMN_NAME": text(column.Name),
		"DATA_TYPE": number(info.jdbc), "TYPE_NAME": text(strings.ToUpper(t.String())), "REMARKS": text(column.Comment),
		"ORDINAL_POSITION": number(int64(index + 1)), "NULLABLE": number(nullable), "IS_NULLABLE": text("YES"),
		"IS_AUTO_INCREMENT": text("NO"),
	}
	switch {
	case t.Kind == types.KindDecimal:
		row["COLUMN_SIZE"] = number(int64(t.Precision))
	case t.Kind == types.KindVarchar || t.Kind == types.KindChar:
		row["COLUMN_SIZE"] = number(int64(t.Length))
	case info.size > 0:
		row["COLUMN_SIZE"] = number(info.size)
	}
	if t.IsNumeric() && !t.IsFloating() {
		row["DECIMAL_DIGITS"] = number(int64(t.Scale))
		row["NUM_PREC_RADIX"] = number(10)
	}
	if column.NotNull {
		row["NULLABLE"] = number(noNulls)
		row["IS_NULLABLE"] = text("NO")
	}
	if column.Default != "" {
		row["COLUMN_DEF"] = text(column.Default)
	}
	return row
}

func (c *connection) GetTypeInfo(_ context.Context, request *api.TGetTypeInfoReq) (*api.TGetTypeInfoResp, error) {
	const columns = "TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:smallint " +
		"CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean " +
		"LOCAL_TYPE_NAME MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int"
	fill := func(_ *operation, l *listing) error {
		for _, info := range typeInfos {
			t := types.Type{Kind: info.kind}
			l.add(cells{
				"TYPE_NAME": text(strings.ToUpper(info.kind.String())), "DATA_TYPE": number(info.jdbc), "PRECISION": number(info.size),
				"NULLABLE": number(nullable), "CASE_SENSITIVE": types.BoolValue(t.IsText()), "SEARCHABLE": number(searchable),
				"UNSIGNED_ATTRIBUTE": types.BoolValue(!t.IsNumeric()),
				"FIXED_PREC_SCALE":   types.BoolValue(false), "AUTO_INCREMENT": types.BoolValue(false),
			})
		}
		return nil
	}
	handle, status := c.list(request.SessionHandle, api.TOperationType_GET_TYPE_INFO, columns, fill)
	return &api.TGetTypeInfoResp{Status: status, OperationHandle: handle}, nil
}

func (c *connection) GetFunctions(_ context.Context, request *api.TGetFunctionsReq) (*api.TGetFunctionsResp, error) {
	const columns = "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME"
	const resultUnknown = 0
	fill := func(o *operation, l *listing) error {
		all, err := o.functionNames()
		if err != nil {
			return err
		}
		names, err := matching(all, request.FunctionName)
		for _, name := range names {
			l.add(cells{"FUNCTION_NAME": text(name), "REMARKS": text(""), "FUNCTION_TYPE": number(resultUnknown), "SPECIFIC_NAME": text(name)})
		}
		return err
	}
	handle, status := c.list(request.SessionHandle, api.TOperationType_GET_FUNCTIONS, columns, fill)
	return &api.TGetFunctionsResp{Status: status, OperationHandle: handle}, nil
}

func (o *operation) functionNames() (names []string, err error) {
	result, err := o.session.Execute(o.ctx, engine.Text("SHOW FUNCTIONS"))
	if err != nil {
		return nil, err
	}
	err = result.Drain(func(batch *vec.Batch) error {
		for row := range batch.Len {
			names = append(names, batch.Cols[0].Value(row).Str)
		}
		return nil
	})
	return names, err
}

// GetPrimaryKeys finds none, as the catalog keeps no keys.
func (c *connection) GetPrimaryKeys(_ context.Context, request *api.TGetPrimaryKeysReq) (*api.TGetPrimaryKeysResp, error) {
	const columns = "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME"
	handle, status := c.list(request.SessionHandle, api.TOperationType_UNKNOWN, columns, nil)
	return &api.TGetPrimaryKeysResp{Status: status, OperationHandle: handle}, nil
}

// GetCrossReference likewise finds no foreign keys.
func (c *connection) GetCrossReference(_ context.Context, request *api.TGetCrossReferenceReq) (*api.TGetCrossReferenceResp, error) {
	const columns = "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME " +
		"KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int"
	handle, status := c.list(request.SessionHandle, api.TOperationType_UNKNOWN, columns, nil)
	return &api.TGetCrossReferenceResp{Status: status, OperationHandle: handle}, nil
}
