package hms

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	_ "github.com/minihive/minihive/storage/internal/format/formats" // declares the formats that Java classes stand for
)

// Parameters of a table. The metastore has no place of its own for a column's NOT NULL and DEFAULT in all versions.
const (
	commentKey    = "comment"
	changeTimeKey = "transient_lastDdlTime"
	notNullKey    = "minihive.notnull." // and a column's name
	defaultKey    = "minihive.default." // and a column's name
)

// Parameters with which Spark describes a table.
const (
	sparkProviderKey          = "spark.sql.sources.provider" // the data source after USING
	sparkSchemaKey            = "spark.sql.sources.schema"   // the prefix of its own copy of the columns
	sparkBucketsKey           = sparkSchemaKey + ".numBuckets"
	sparkPartitionKeysKey     = sparkSchemaKey + ".numPartCols"
	sparkPartitionProviderKey = "spark.sql.partitionProvider"
	sparkPathKey              = "path" // among the SerDe's parameters
)

// noBuckets is the number of buckets of a table that has none.
const noBuckets = -1

// The directions of a SORTED BY.
const descending, ascending = 0, 1

func decodeDatabase(raw *api.Database) *meta.Database {
	return &meta.Database{Name: raw.Name, Comment: raw.Description, Location: fromURI(raw.LocationUri), Properties: raw.Parameters}
}

// take removes a parameter that stands for a field, and returns its value.
func take(parameters map[string]string, key string) string {
	value := parameters[key]
	delete(parameters, key)
	return value
}

func decodeTable(raw *api.Table) (table *meta.Table, err error) {
	table = &meta.Table{
		Database:   raw.DbName,
		Name:       raw.TableName,
		Kind:       decodeKind(raw),
		Buckets:    decodeBuckets(raw.Sd),
		Properties: maps.Clone(raw.Parameters),
		ReadOnly:   whyReadOnly(raw),
		HiveACID:   isACID(raw.Parameters),
	}
	table.Comment = take(table.Properties, commentKey)
	delete(table.Properties, accurateKey)
	delete(table.Properties, externalKey)
	if table.Buckets.Count > 0 && table.Properties[meta.BucketVersionKey] == "" { // every Hive takes it so
		table.Properties = withBucketVersion(table.Properties, "1")
	}
	if table.Kind == meta.View {
		decodeView(table, raw)
	} else {
		table.Storage = decodeStorage(raw.Sd)
		table.Location = tableLocation(raw)
		table.Format = cmp.Or(tableFormat(raw.Parameters), table.Format)
	}
	table.Columns, err = decodeColumns(table, raw.Sd.Cols)
	if table.Traits().Snapshots { // its own metadata has the columns that count
		return table, nil
	}
	if err != nil {
		return nil, err
	}
	table.PartitionKeys, err = decodeColumns(table, raw.PartitionKeys)
	if err != nil {
		return nil, err
	}
	return table, nil
}

func decodeColumns(table *meta.Table, fields []*api.FieldSchema) ([]meta.Column, error) {
	var columns []meta.Column
	for _, field := range fields {
		name := strings.ToLower(field.Name)
		columnType, err := types.Parse(field.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s of %s has the type %s, which minihive lacks", name, table.FullName(), field.Type)
		}
		columns = append(columns, meta.Column{
			Name:    name,
			Type:    columnType,
			Comment: field.Comment,
			NotNull: take(table.Properties, notNullKey+name) != "",
			Default: take(table.Properties, defaultKey+name),
		})
	}
	return columns, nil
}

func withBucketVersion(parameters map[string]string, version string) map[string]string {
	stated := map[string]string{}
	maps.Copy(stated, parameters)
	stated[meta.BucketVersionKey] = version
	return stated
}

func decodeBuckets(sd *api.StorageDescriptor) meta.Buckets {
	if sd.NumBuckets <= 0 {
		return meta.Buckets{}
	}
	buckets := meta.Buckets{Count: int(sd.NumBuckets), Columns: sd.BucketCols}
	for _, order := range sd.SortCols {
		buckets.SortedBy = append(buckets.SortedBy, order.Col)
		if order.Order == descending {
			buckets.Descending = append(buckets.Descending, order.Col)
		}
	}
	return buckets
}

// decodeStorage leaves out the location.
func decodeStorage(sd *api.StorageDescriptor) meta.Storage {
	storage := meta.Storage{
		Format:          cmp.Or(meta.FormatOfClass(sd.InputFormat), meta.Format(sd.InputFormat), "unknown"),
		SerDeProperties: sd.SerdeInfo.Parameters,
	}
	usual, _, _ := storage.Classes()
	if sd.SerdeInfo.SerializationLib != usual {
		storage.SerDe = sd.SerdeInfo.SerializationLib
	}
	return storage
}

// isSparkSource reports whether Spark made the table with USING.
func isSparkSource(parameters map[string]string) bool {
	provider := parameters[sparkProviderKey]
	return provider != "" && !strings.EqualFold(provider, "hive")
}

// tableLocation prefers Spark's own record, since Spark gives Hive a placeholder for a table that Hive cannot read.
func tableLocation(raw *api.Table) string {
	if isSparkSource(raw.Parameters) && strings.HasSuffix(raw.Sd.Location, "__PLACEHOLDER__") {
		return fromURI(cmp.Or(raw.Sd.SerdeInfo.Parameters[sparkPathKey], raw.Sd.Location))
	}
	return fromURI(raw.Sd.Location)
}

// tableFormat names a table format, whose files may look like plain ones although its rows are not simply theirs.
func tableFormat(parameters map[string]string) meta.Format {
	provider := strings.ToUpper(parameters[sparkProviderKey])
	switch {
	case parameters["table_type"] != "":
		return meta.Format(strings.ToUpper(parameters["table_type"]))
	case parameters["storage_handler"] != "":
		return cmp.Or(meta.FormatOfHandler(parameters["storage_handler"]), meta.Format(parameters["storage_handler"]))
	case !isSparkSource(parameters):
		return ""
	case provider != string(meta.Parquet) && provider != "ORC": // Spark describes only these two as Hive would
		return sparkFormat(provider)
	case parameters[sparkPartitionKeysKey] != "" && parameters[sparkPartitionProviderKey] != "catalog":
		return "Spark's catalog-less partition" // its partitions are not in the metastore
	default:
		return ""
	}
}

func isACID(parameters map[string]string) bool {
	return isTrue(parameters["transactional"]) || strings.EqualFold(parameters["transactional_properties"], "insert_only")
}

// whyReadOnly tells why other engines would misread files that we added to a table which we can read.
func whyReadOnly(raw *api.Table) string {
	switch {
	case isACID(raw.Parameters):
		return "is one of Hive's transactional (ACID) tables"
	case raw.Parameters[sparkBucketsKey] != "":
		return "is bucketed in Spark's way"
	case raw.TableType == materializedViewType:
		return "is a materialized view"
	case raw.TableType == indexType:
		return "is an index"
	case isListBucketed(raw.Sd):
		return "keeps its skewed values in folders of their own"
	default:
		return ""
	}
}

// decodePartition fills in a partition of which only the name and the values are known.
func decodePartition(partition *meta.Partition, raw *api.Partition, table *meta.Table) {
	partition.Location = fromURI(raw.Sd.Location)
	partition.Properties = without(raw.Parameters, accurateKey)
	if table.Kind == meta.View || tableFormat(table.Properties) != "" {
		return
	}
	partition.HasOtherBuckets = !decodeBuckets(raw.Sd).Equal(table.Buckets)
	storage := decodeStorage(raw.Sd)
	storage.SerDeProperties = without(storage.SerDeProperties, sparkPathKey)
	partition.Storage = &storage
	if table.As(partition).SameEncoding(table.Storage) && hasColumns(raw.Sd, table.Columns) {
		partition.Storage = nil
	}
}

func hasColumns(sd *api.StorageDescriptor, columns []meta.Column) bool {
	return slices.EqualFunc(sd.Cols, columns, func(field *api.FieldSchema, column meta.Column) bool {
		fieldType, err := types.Parse(field.Type)
		return err == nil && fieldType == column.Type && strings.EqualFold(field.Name, column.Name)
	})
}

// sparkFormat names a data source of Spark's. Its plain file formats must not pass for ours, whose options differ.
func sparkFormat(provider string) meta.Format {
	switch provider {
	case "DELTA", "HUDI", "ICEBERG":
		return meta.Format(provider)
	default:
		return meta.Format("Spark " + provider)
	}
}
