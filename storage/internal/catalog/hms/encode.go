package hms

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/rpc"
	"github.com/minihive/minihive/internal/model/meta"
)

func encodeNewTable(table *meta.Table) *api.Table {
	raw := withEmptyParts(api.NewTable())
	raw.Owner = rpc.User()
	encodeDifferences(raw, &meta.Table{}, table)
	if table.Kind == meta.View {
		raw.TableType = viewType
	} else {
		raw.TableType = managedType
		encodeOwnership(raw, table)
	}
	delete(raw.Parameters, changeTimeKey) // which a statement from SHOW CREATE TABLE may have brought along
	return raw
}

// encodeAlteration makes raw, which old was decoded from, describe altered.
func encodeAlteration(raw *api.Table, old, altered *meta.Table) error {
	if !slices.Equal(old.Columns, altered.Columns) {
		if isSparkSource(raw.Parameters) {
			return diag.Errorf("Spark keeps the columns of %s in a form of its own", old.FullName()).Hint("change them with Spark")
		}
		deleteByPrefix(raw.Parameters, sparkSchemaKey) // Spark then goes by Hive's columns
	}
	format := tableFormat(raw.Parameters)
	encodeDifferences(raw, old, altered)
	if format != "" && tableFormat(raw.Parameters) != format {
		return diag.Errorf("%s has the %s format, and would be misread without the property that says so", old.FullName(), format).
			Hint("change it with the engine that made it")
	}
	if old.Kind != altered.Kind {
		changeOwnership(raw, altered.Kind)
	}
	return nil
}

func deleteByPrefix(parameters map[string]string, prefix string) {
	maps.DeleteFunc(parameters, func(key, _ string) bool { return strings.HasPrefix(key, prefix) })
}

// encodeDifferences writes into raw only what differs between old and table, so that all that we do not know of stays.
func encodeDifferences(raw *api.Table, old, table *meta.Table) {
	raw.DbName = table.Database
	raw.TableName = table.Name
	if !slices.Equal(old.AllColumns(), table.AllColumns()) {
		raw.Sd.Cols = encodeColumns(table.Columns)
		raw.PartitionKeys = encodeColumns(table.PartitionKeys)
	}
	encodeStorage(raw.Sd, old.Storage, table.Storage)
	encodeBuckets(raw.Sd, old.Buckets, table.Buckets)
	encodeParameters(raw.Parameters, parametersOf(old), parametersOf(table))
	if table.Buckets.Count > 0 && table.Properties[meta.BucketVersionKey] == "" { // Hive would otherwise take version 1
		raw.Parameters[meta.BucketVersionKey] = "2"
	}
	if table.Kind == meta.View {
		encodeView(raw, old, table)
	}
	delete(raw.Parameters, accurateKey)
}

func encodeColumns(columns []meta.Column) []*api.FieldSchema {
	fields := make([]*api.FieldSchema, len(columns))
	for i, column := range columns {
		fields[i] = &api.FieldSchema{Name: column.Name, Type: column.Type.String(), Comment: column.Comment}
	}
	return fields
}

func encodeStorage(sd *api.StorageDescriptor, old, storage meta.Storage) {
	serde := sd.SerdeInfo
	if storage.Format != old.Format {
		_, sd.InputFormat, sd.OutputFormat = storage.Classes()
	}
	if storage.Format != old.Format || storage.SerDe != old.SerDe {
		serde.SerializationLib, _, _ = storage.Classes()
	}
	if !maps.Equal(storage.SerDeProperties, old.SerDeProperties) {
		serde.Parameters = maps.Clone(storage.SerDeProperties)
	}
	if storage.Location != old.Location {
		sd.Location = toURI(storage.Location)
		if _, sparkReadsIt := serde.Parameters[sparkPathKey]; sparkReadsIt {
			serde.Parameters[sparkPathKey] = sd.Location
		}
	}
}

func encodeBuckets(sd *api.StorageDescriptor, old, buckets meta.Buckets) {
	if buckets.Equal(old) {
		return
	}
	sd.NumBuckets = int32(cmp.Or(buckets.Count, noBuckets))
	sd.BucketCols = buckets.Columns
	sd.SortCols = nil
	for _, column := range buckets.SortedBy {
		order := &api.Order{Col: column, Order: ascending}
		if slices.Contains(buckets.Descending, column) {
			order.Order = descending
		}
		sd.SortCols = append(sd.SortCols, order)
	}
}

func encodeParameters(stored, before, after map[string]string) {
	for key := range before {
		if _, kept := after[key]; !kept {
			delete(stored, key)
		}
	}
	for key, value := range after {
		if previous, had := before[key]; !had || previous != value {
			stored[key] = value
		}
	}
}

// parametersOf is a table's properties, with the fields that are kept as parameters.
func parametersOf(table *meta.Table) map[string]string {
	parameters := copyParameters(table.Properties)
	if table.Comment != "" {
		parameters[commentKey] = table.Comment
	}
	for _, column := range table.AllColumns() {
		if column.Default != "" {
			parameters[defaultKey+column.Name] = column.Default
		}
		if column.NotNull {
			parameters[notNullKey+column.Name] = "true"
		}
	}
	return parameters
}

func encodeNewPartition(owner *api.Table, partition *meta.Partition) *api.Partition {
	raw := api.NewPartition()
	raw.DbName = owner.DbName
	raw.TableName = owner.TableName
	raw.Values = speltValues(partition)
	raw.Sd = owner.Sd
	return encodePartition(raw, owner, partition)
}

// encodePartition returns a copy of raw that describes partition. Unless that has a storage of its own, it takes the
// columns and the format of its table.
func encodePartition(raw *api.Partition, owner *api.Table, partition *meta.Partition) *api.Partition {
	encoded := copyPartition(raw)
	encoded.Parameters = without(partition.Properties, accurateKey)
	sd := encoded.Sd
	if partition.Storage == nil {
		inherited := copyDescriptor(owner.Sd)
		sd.Cols = inherited.Cols
		sd.InputFormat = inherited.InputFormat
		sd.OutputFormat = inherited.OutputFormat
		sd.SerdeInfo = inherited.SerdeInfo
	} else {
		encodeStorage(sd, decodeStorage(sd), *partition.Storage)
	}
	if !partition.HasOtherBuckets {
		encodeBuckets(sd, decodeBuckets(sd), decodeBuckets(owner.Sd))
	}
	sd.Location = toURI(partition.Location)
	return encoded
}
