package hms

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	_ "github.com/minihive/minihive/storage/internal/format/formats" // declares the formats that Java classes stand for
)

// Table parameters that stand for fields of a meta.Table. The metastore has no place of its own for the last four.
const (
	commentKey      = "comment"
	externalKey     = "EXTERNAL"
	viewDatabaseKey = "minihive.view.database"
	viewSourcesKey  = "minihive.view.sources"
	notNullKey      = "minihive.notnull." // and a column's name
	defaultKey      = "minihive.default." // and a column's name
)

// sparkProviderKey names the data source of a table that Spark made with USING.
const sparkProviderKey = "spark.sql.sources.provider"

func decodeTable(raw *api.Table) (*meta.Table, error) {
	sd := cmp.Or(raw.Sd, &api.StorageDescriptor{})
	table := &meta.Table{Database: raw.DbName, Name: raw.TableName, Properties: maps.Clone(raw.Parameters)}
	take := func(key string) string {
		defer delete(table.Properties, key)
		return table.Properties[key]
	}
	table.Comment = take(commentKey)
	take(accurateKey)
	if external := take(externalKey); raw.TableType == "EXTERNAL_TABLE" || strings.EqualFold(external, "true") {
		table.Kind = meta.External
	}
	if raw.TableType == "VIRTUAL_VIEW" {
		table.Kind, table.ViewDatabase = meta.View, take(viewDatabaseKey)
		table.ViewText = cmp.Or(raw.ViewExpandedText, raw.ViewOriginalText)
		if json.Unmarshal([]byte(take(viewSourcesKey)), &table.ViewSources) != nil {
			table.ViewSources = nil // Hive made the view, and spelt its stars out
		}
	} else {
		table.Storage = decodeStorage(sd)
		table.Format = cmp.Or(foreignFormat(raw.Parameters), table.Format)
	}
	if sd.NumBuckets > 0 {
		table.Buckets = meta.Buckets{Count: int(sd.NumBuckets), Columns: sd.BucketCols}
		for _, order := range sd.SortCols {
			table.Buckets.SortedBy = append(table.Buckets.SortedBy, order.Col)
		}
	}
	for columns, fields := range map[*[]meta.Column][]*api.FieldSchema{&table.Columns: sd.Cols, &table.PartitionKeys: raw.PartitionKeys} {
		for _, field := range fields {
			name := strings.ToLower(field.Name)
			t, err := types.Parse(field.Type)
			if err != nil {
				return nil, fmt.Errorf("column %s of %s has the type %s, which minihive lacks", name, table.FullName(), field.Type)
			}
			*columns = append(*columns, meta.Column{
				Name: name, Type: t, Comment: field.Comment, NotNull: take(notNullKey+name) != "", Default: take(defaultKey + name),
			})
		}
	}
	return table, nil
}

func decodeStorage(sd *api.StorageDescriptor) meta.Storage {
	serde := cmp.Or(sd.SerdeInfo, &api.SerDeInfo{})
	storage := meta.Storage{
		Location:        fromURI(sd.Location),
		Format:          cmp.Or(meta.FormatOfClass(sd.InputFormat), meta.Format(sd.InputFormat), "unknown"),
		SerDeProperties: serde.Parameters,
	}
	if usual, _, _ := storage.Classes(); serde.SerializationLib != usual {
		storage.SerDe = serde.SerializationLib
	}
	return storage
}

// foreignFormat names a table format whose files may look like plain ones, but whose rows are not simply theirs.
func foreignFormat(parameters map[string]string) meta.Format {
	switch provider := strings.ToUpper(parameters[sparkProviderKey]); {
	case strings.EqualFold(parameters["transactional"], "true"):
		return "ACID"
	case parameters["table_type"] != "":
		return meta.Format(strings.ToUpper(parameters["table_type"]))
	case parameters["storage_handler"] != "":
		return meta.Format(parameters["storage_handler"])
	case provider != "" && provider != "HIVE" && provider != string(meta.Parquet):
		return meta.Format(provider)
	case provider == string(meta.Parquet) && parameters["spark.sql.sources.schema.numPartCols"] != "" &&
		parameters["spark.sql.partitionProvider"] != "catalog":
		return "Spark's catalog-less partition" // its partitions are not in the metastore
	}
	return ""
}

// fromURI spells a local location as a path. Hadoop escapes nothing in its URIs.
func fromURI(location string) string {
	if path, ok := strings.CutPrefix(location, "file:"); ok {
		location = "/" + strings.TrimLeft(path, "/")
		if filepath.VolumeName(location[1:]) != "" {
			location = location[1:]
		}
	}
	return strings.TrimSuffix(location, "/")
}

// toURI keeps the metastore from taking a path for one on its own default file system.
func toURI(location string) string {
	if filepath.IsAbs(location) {
		return "file:/" + strings.TrimPrefix(filepath.ToSlash(location), "/")
	}
	return location
}
