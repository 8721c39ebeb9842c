package metastoretest

import (
	"github.com/apache/thrift/lib/go/thrift"
	api "github.com/beltran/gohive/hive_metastore"
)

// methods makes a pending call for each method that some version has.
var methods = map[string]func() pendingCall{
	"get_all_databases": method((*store).getAllDatabases),
	"get_database":      method((*store).getDatabase),
	"create_database":   method((*store).createDatabase),
	"alter_database":    method((*store).alterDatabase),
	"drop_database":     method((*store).dropDatabase),

	"get_all_tables":                       method((*store).getAllTables),
	"get_table":                            method((*store).getTable),
	"get_table_req":                        method((*store).getTableReq),
	"get_table_objects_by_name_req":        method((*store).getTableObjectsByNameReq),
	"create_table":                         method((*store).createTable),
	"drop_table":                           method((*store).dropTable),
	"alter_table_with_environment_context": method((*store).alterTable),

	"get_partition_names":                       method((*store).getPartitionNames),
	"get_partition_names_ps":                    method((*store).getPartitionNamesPs),
	"get_num_partitions_by_filter":              method((*store).getNumPartitionsByFilter),
	"get_partitions":                            method((*store).getPartitions),
	"get_partitions_by_names":                   method((*store).getPartitionsByNames),
	"get_partitions_with_specs":                 method((*store).getPartitionsWithSpecs),
	"add_partitions_req":                        method((*store).addPartitionsReq),
	"drop_partitions_req":                       method((*store).dropPartitionsReq),
	"alter_partitions_with_environment_context": method((*store).alterPartitions),
	"rename_partition":                          method((*store).renamePartition),

	"get_table_statistics_req":           method((*store).getTableStatisticsReq),
	"get_partitions_statistics_req":      method((*store).getPartitionsStatisticsReq),
	"delete_partition_column_statistics": method((*store).deletePartitionColumnStatistics),
	"set_aggr_stats_for":                 method((*store).setAggrStatsFor),

	"get_functions":   method((*store).getFunctions),
	"get_function":    method((*store).getFunction),
	"create_function": method((*store).createFunction),
	"drop_function":   method((*store).dropFunction),

	"get_open_txns":       method((*store).getOpenTxns),
	"get_open_txns_info":  method((*store).getOpenTxnsInfo),
	"get_valid_write_ids": method((*store).getValidWriteIDs),
}

func (v Version) has(method string) bool {
	switch method {
	case "get_table":
		return v != Hive4
	case "get_valid_write_ids":
		return v != Hive2
	case "get_open_txns": // Hive 2 has it, but with an answer that the generated structs can neither write nor read
		return v != Hive2
	case "get_partitions_with_specs":
		return v == Hive4
	default:
		return methods[method] != nil
	}
}

// pointerTo is a pointer to a generated struct.
type pointerTo[T any] interface {
	*T
	thrift.TStruct
}

func method[A, R any, Args pointerTo[A], Result pointerTo[R]](handle func(*store, Args, Result) error) func() pendingCall {
	return func() pendingCall {
		args := Args(new(A))
		result := Result(new(R))
		return pendingCall{args: args, result: result, handle: func(s *store) error { return handle(s, args, result) }}
	}
}

func newCall(name string, version Version) pendingCall {
	if version.has(name) {
		return methods[name]()
	}
	return pendingCall{
		args:   &api.ThriftHiveMetastoreGetAllDatabasesArgs{}, // has no fields, and so skips any
		result: &api.ThriftHiveMetastoreGetAllDatabasesResult{},
		handle: func(*store) error {
			return thrift.NewTApplicationException(thrift.UNKNOWN_METHOD, "Invalid method name: '"+name+"'")
		},
	}
}
