package hms

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
)

func newTable() *api.Table {
	raw := api.NewTable()
	raw.Owner = cmp.Or(os.Getenv("HADOOP_USER_NAME"), os.Getenv("USER"), os.Getenv("USERNAME"))
	raw.Parameters = map[string]string{}
	raw.Sd = &api.StorageDescriptor{NumBuckets: -1, SerdeInfo: &api.SerDeInfo{}}
	return raw
}

// encodeTable writes into raw what differs between old and table, so that all that minihive does not know of stays.
func encodeTable(raw *api.Table, old, table *meta.Table) {
	raw.DbName, raw.TableName = table.Database, table.Name
	raw.Sd.Cols, raw.PartitionKeys = encodeColumns(table.Columns), encodeColumns(table.PartitionKeys)
	if raw.TableType == "" || table.Kind != old.Kind {
		raw.TableType = map[meta.TableKind]string{
			meta.Managed: "MANAGED_TABLE", meta.External: "EXTERNAL_TABLE", meta.View: "VIRTUAL_VIEW",
		}[table.Kind]
	}
	if table.ViewText != old.ViewText {
		raw.ViewOriginalText, raw.ViewExpandedText = table.ViewText, table.ViewText
	}
	if table.Kind != meta.View {
		encodeStorage(raw.Sd, old.Storage, table.Storage)
	}
	was, is := old.Buckets, table.Buckets
	if is.Count != was.Count || !slices.Equal(is.Columns, was.Columns) || !slices.Equal(is.SortedBy, was.SortedBy) {
		raw.Sd.NumBuckets, raw.Sd.BucketCols, raw.Sd.SortCols = int32(cmp.Or(is.Count, -1)), is.Columns, nil
		for _, column := range is.SortedBy {
			raw.Sd.SortCols = append(raw.Sd.SortCols, &api.Order{Col: column, Order: 1})
		}
	}

	before, after := parameters(old), parameters(table)
	maps.DeleteFunc(raw.Parameters, func(key, _ string) bool { _, had := before[key]; _, has := after[key]; return had && !has })
	for key, value := range after {
		if previous, had := before[key]; !had || previous != value {
			raw.Parameters[key] = value
		}
	}
}

func encodeColumns(columns []meta.Column) []*api.FieldSchema {
	fields := make([]*api.FieldSchema, len(columns))
	for i, column := range columns {
		fields[i] = &api.FieldSchema{Name: column.Name, Type: column.Type.String(), Comment: column.Comment}
	}
	return fields
}

func encodeStorage(sd *api.StorageDescriptor, old, storage meta.Storage) {
	sd.Location, sd.SerdeInfo.Parameters = toURI(storage.Location), maps.Clone(storage.SerDeProperties)
	if _, sparkReadsIt := sd.SerdeInfo.Parameters["path"]; sparkReadsIt {
		sd.SerdeInfo.Parameters["path"] = sd.Location
	}
	if storage.Format != old.Format || storage.SerDe != old.SerDe {
		sd.SerdeInfo.SerializationLib, sd.InputFormat, sd.OutputFormat = storage.Classes()
	}
}

func parameters(table *meta.Table) map[string]string {
	all := map[string]string{commentKey: table.Comment, viewDatabaseKey: table.ViewDatabase}
	if sources, err := json.Marshal(table.ViewSources); err == nil && len(table.ViewSources) > 0 {
		all[viewSourcesKey] = string(sources)
	}
	if table.Kind == meta.External {
		all[externalKey] = "TRUE"
	}
	for _, column := range table.AllColumns() {
		all[defaultKey+column.Name] = column.Default
		if column.NotNull {
			all[notNullKey+column.Name] = "true"
		}
	}
	maps.DeleteFunc(all, func(_, value string) bool { return value == "" })
	maps.Copy(all, table.Properties)
	return all
}

// forgetSparkSchema drops the copy of the columns that Spark keeps among the parameters, once that would be wrong.
func forgetSparkSchema(raw *api.Table, old, altered *meta.Table) error {
	if slices.Equal(old.Columns, altered.Columns) {
		return nil
	}
	if provider := raw.Parameters[sparkProviderKey]; provider != "" && !strings.EqualFold(provider, "hive") {
		return diag.Errorf("Spark keeps the columns of %s in a form of its own", old.FullName()).Hint("change them with Spark")
	}
	maps.DeleteFunc(raw.Parameters, func(key, _ string) bool { return strings.HasPrefix(key, "spark.sql.sources.schema") })
	return nil
}
