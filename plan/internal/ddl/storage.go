package ddl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

const jsonSerDe = "org.apache.hadoop.hive.serde2.JsonSerDe"

// delimiterKeys gives the SerDe property that each clause of ROW FORMAT DELIMITED sets.
var delimiterKeys = map[ast.Kind]string{
	ast.FieldsTerminated: "field.delim",
	ast.EscapedBy:        "escape.delim",
	ast.ItemsTerminated:  "collection.delim",
	ast.KeysTerminated:   "mapkey.delim",
	ast.LinesTerminated:  "line.delim",
	ast.NullDefined:      "serialization.null.format",
}

// RowFormat returns the SerDe properties that a RowFormat or Serde child of parent sets, for delimited text.
func RowFormat(parent *ast.Node) (map[string]string, error) {
	if serde := parent.Find(ast.Serde); serde != nil && (meta.Storage{SerDe: serde.Text}).RowFormat() != meta.DelimitedRows {
		return nil, diag.At(serde.Pos, "the SerDe %s cannot be used here", serde.Text).Hint("use ROW FORMAT DELIMITED")
	}
	return serdeProperties(nil, parent)
}

func serdeProperties(base map[string]string, parent *ast.Node) (map[string]string, error) {
	merged := properties(base, parent.Find(ast.Serde).Find(ast.Properties))
	for _, clause := range parent.Find(ast.RowFormat).List() {
		if clause.Is(ast.LinesTerminated) && !slices.Contains([]string{"\n", "10", "\r\n"}, clause.Text) {
			return nil, diag.At(clause.Pos, `LINES TERMINATED BY can only be '\n'`)
		}
		merged[delimiterKeys[clause.Kind]] = clause.Text
	}
	return merged, nil
}

// readStorage applies the clauses ROW FORMAT and STORED AS, which are children of parent, to storage.
func readStorage(storage *meta.Storage, parent *ast.Node) (err error) {
	if handler := parent.Find(ast.StorageHandler); handler != nil {
		storage.Format = cmp.Or(meta.FormatOfClass(handler.Text), meta.Format(handler.Text))
		return nil
	}
	serde := parent.Find(ast.Serde)
	stored := parent.Find(ast.FileFormat)
	if serde != nil || parent.Has(ast.RowFormat) {
		storage.SerDe = serde.Value()
		storage.Format = cmp.Or(meta.FormatOfClass(serde.Value()), formatOfTextRows(*storage))
	}
	if class := stored.Child(0).Value(); class != "" {
		storage.Format = cmp.Or(meta.FormatOfClass(class), meta.Format(class))
	} else if stored != nil {
		setFormat(storage, stored.Text)
	}
	// A SerDe that the statement does not name stays only if the format can use it.
	traits := storage.Traits()
	if traits.Name != "" && (!traits.HasChoiceOfSerDe() || serde == nil && storage.Unsupported() != "" && stored != nil) {
		storage.SerDe = ""
	}
	storage.SerDeProperties, err = serdeProperties(storage.SerDeProperties, parent)
	return err
}

// formatOfTextRows is the format of a table that is given a row format: its own, if that can hold such rows.
func formatOfTextRows(storage meta.Storage) meta.Format {
	if storage.Traits().TextRows {
		return storage.Format
	}
	return meta.TextFile
}

// chooseColumnarSerDe gives a new RCFile table that names no SerDe the one of the settings.
func chooseColumnarSerDe(env *access.Env, storage *meta.Storage) {
	class := conf.DefaultColumnarSerDe.Get(env.Settings)
	if storage.SerDe == "" && meta.FormatOfClass(class) == storage.Format && class != storage.Traits().SerDe {
		storage.SerDe = class
	}
}

func setFormat(storage *meta.Storage, word string) {
	if strings.EqualFold(word, "JSONFILE") {
		storage.Format = meta.TextFile
		storage.SerDe = cmp.Or(storage.SerDe, jsonSerDe)
		return
	}
	storage.Format = meta.FormatNamed(word)
}

// defaultStorage is that of a new table before its clauses are read.
func defaultStorage(env *access.Env, create *ast.Node) meta.Storage {
	word := conf.DefaultFormat.Get(env.Settings)
	if managed := conf.DefaultManagedFormat.Get(env.Settings); !strings.EqualFold(managed, "none") && !create.Has(ast.External) {
		word = managed
	}
	var storage meta.Storage
	setFormat(&storage, word)
	serde := conf.DefaultSerDe.Get(env.Settings)
	if traits := storage.Traits(); traits.TextRows && storage.SerDe == "" && serde != traits.SerDe {
		storage.SerDe = serde
	}
	return storage
}

// admitFormat refuses a format that minihive lacks, unless Parquet may stand in for it because there are no files yet.
func admitFormat(env *access.Env, node *ast.Node, storage *meta.Storage, isNew bool) error {
	lacking := storage.Unsupported()
	if lacking == "" {
		return nil
	}
	if isNew && conf.SubstituteFormat.Get(env.Settings) {
		*storage = meta.Storage{Location: storage.Location, Format: meta.Parquet}
		return nil
	}
	clause := cmp.Or(node.Find(ast.StorageHandler), node.Find(ast.FileFormat), node.Find(ast.Serde), node)
	fault := diag.At(clause.Pos, "minihive does not have %s", lacking)
	if isNew {
		return fault.Hint("use STORED AS PARQUET, or SET %s=true to have Parquet stand in for it", conf.SubstituteFormat.Key)
	}
	return fault.Hint("convert the files to Parquet or text; %s only applies to new managed tables", conf.SubstituteFormat.Key)
}

// admitTableFormat lets a statement declare an Iceberg or Delta table that exists. Such a table is always external, as in Hive.
func admitTableFormat(env *access.Env, table *meta.Table, node *ast.Node) error {
	exists := node.Has(ast.Location) || table.Properties[meta.MetadataLocationKey] != ""
	switch {
	case !exists && table.OwnsFiles() && conf.SubstituteFormat.Get(env.Settings):
		table.Storage = meta.Storage{Location: table.Location, Format: meta.Parquet}
		return nil
	case !exists:
		return diag.At(node.Pos, "minihive reads %s tables, but cannot make one", table.Traits().Title).
			Hint("give the LOCATION of one, or SET %s=true to have Parquet stand in for a managed table", conf.SubstituteFormat.Key)
	case table.Kind == meta.Temporary:
		table.Properties["EXTERNAL"] = "TRUE"
	default:
		table.Kind = meta.External
	}
	table.PartitionKeys = nil // its own metadata has them, among the columns
	return nil
}

// Directory describes the target of INSERT OVERWRITE DIRECTORY.
func Directory(env *access.Env, dir *ast.Node, fields []types.Field) (*meta.Target, error) {
	table := &meta.Table{Kind: meta.Path, Columns: storedColumns(fields), Storage: meta.Storage{Format: meta.TextFile}}
	if err := readStorage(&table.Storage, dir); err != nil {
		return nil, err
	}
	if err := admitFormat(env, dir, &table.Storage, true); err != nil {
		return nil, err
	}
	if checkDistinct(dir, table.Columns) != nil {
		for i := range table.Columns {
			table.Columns[i].Name = "_col" + strconv.Itoa(i)
		}
	}
	var err error
	table.Location, err = locate(env, dir.Child(0))
	return &meta.Target{Table: table, Overwrite: true, Directory: true}, err
}

func locate(env *access.Env, path *ast.Node) (string, error) {
	location, err := env.Snapshot.Locate(path.Text)
	return location, diag.Locate(err, path.Pos)
}
