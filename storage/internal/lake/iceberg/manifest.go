package iceberg

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/twmb/avro/ocf"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// The status of an entry that no longer counts.
const statusDeleted = 2

// What a file holds.
const (
	dataContent = iota
	positionDeletes
	equalityDeletes
)

// record is a row of an Avro file. A field that it lacks reads as zero, as version 2 asks for those that version 1 had not.
type record map[string]any

func (r record) text(name string) string {
	text, _ := r[name].(string)
	return text
}

func (r record) number(name string) int64 {
	number, _ := asInteger(r[name])
	return number
}

func (r record) list(name string) []any {
	items, _ := r[name].([]any)
	return items
}

func asRecord(value any) record {
	fields, _ := value.(map[string]any)
	return fields
}

func asInteger(value any) (int64, bool) {
	if narrow, ok := value.(int32); ok {
		return int64(narrow), true
	}
	wide, ok := value.(int64)
	return wide, ok
}

// byID reads a map from field ids, which Iceberg stores as a list of pairs.
func byID[T any](r record, name string) map[int]T {
	pairs := r.list(name)
	values := make(map[int]T, len(pairs))
	for _, item := range pairs {
		pair := asRecord(item)
		if value, ok := pair["value"].(T); ok {
			values[int(pair.number("key"))] = value
		}
	}
	return values
}

// readAvro visits the rows of a manifest or a list of manifests.
func (t *table) readAvro(ctx context.Context, location string, visit func(header map[string][]byte, row record) error) error {
	path, err := t.paths.resolve(location)
	if err != nil {
		return err
	}
	content, err := vfs.ReadFile(ctx, t.env.Files, path)
	if err != nil {
		return err
	}
	reader, err := ocf.NewReader(bytes.NewReader(content))
	if err != nil {
		return diag.InFile(path, "is not an Iceberg manifest: %w", err)
	}
	defer reader.Close()
	for ctx.Err() == nil {
		var row any
		err := reader.Decode(&row)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(reader.Metadata(), asRecord(row))
		}
		if err != nil {
			return diag.InFile(path, "%w", err)
		}
	}
	return ctx.Err()
}

// manifest is an entry of a snapshot's list.
type manifest struct {
	location string
	sequence int64  // of the files that it added
	specID   string // empty if only its header says
	// liveFiles is how many files the list promises, or 0.
	liveFiles int64
}

func (t *table) manifests(ctx context.Context) (manifests []manifest, err error) {
	if t.snapshot.ManifestList == "" {
		if t.snapshot.Manifests == nil {
			return nil, diag.Errorf("the Iceberg snapshot %d lists no manifests", t.snapshot.ID)
		}
		for _, location := range t.snapshot.Manifests {
			manifests = append(manifests, manifest{location: location})
		}
		return manifests, nil
	}
	err = t.readAvro(ctx, t.snapshot.ManifestList, func(_ map[string][]byte, row record) error {
		manifests = append(manifests, manifest{
			location:  row.text("manifest_path"),
			sequence:  row.number("sequence_number"),
			specID:    strconv.FormatInt(row.number("partition_spec_id"), 10),
			liveFiles: row.number("added_files_count") + row.number("existing_files_count"),
		})
		return nil
	})
	return manifests, err
}

// entry is a data file or a delete file that counts.
type entry struct {
	content     int64
	location    string // as recorded
	path        string
	format      meta.Format
	size, rows  int64
	sequence    int64
	spec        *partitionSpec
	partition   []any // for each of the spec's fields
	equalityIDs []int
	// referenced is the one data file that a position delete file is about, if the writer said so.
	referenced string

	nulls, nans, sizes map[int]int64
	lower, upper       map[int][]byte
}

func (t *table) readManifest(ctx context.Context, m manifest) (entries []*entry, err error) {
	var layout *manifestLayout
	err = t.readAvro(ctx, m.location, func(header map[string][]byte, row record) (err error) {
		if row.number("status") == statusDeleted {
			return nil
		}
		if layout == nil {
			layout, err = t.layoutOf(m, header)
			if err != nil {
				return err
			}
		}
		e := layout.newEntry(row)
		entries = append(entries, e)
		e.path, err = t.paths.resolve(e.location)
		if err != nil {
			return err
		}
		return e.check(row)
	})
	if err == nil && int64(len(entries)) < m.liveFiles { // an Avro file that is cut between blocks looks whole
		return nil, diag.InFile(m.location, "lists %d files, but its Iceberg snapshot says %d", len(entries), m.liveFiles)
	}
	return entries, err
}

// manifestLayout is what all entries of a manifest share.
type manifestLayout struct {
	sequence int64
	spec     *partitionSpec
	names    []string // of the partition's fields, as Avro spells them
}

func (t *table) layoutOf(m manifest, header map[string][]byte) (*manifestLayout, error) {
	if m.specID == "" {
		m.specID = string(header["partition-spec-id"])
	}
	specID, _ := strconv.Atoi(m.specID) // the first tables had only one
	layout := &manifestLayout{sequence: m.sequence, spec: t.findSpec(specID)}
	const partitionNames = `fields.#(name=="data_file").type.fields.#(name=="partition").type.fields.#.name`
	for _, name := range gjson.GetBytes(header["avro.schema"], partitionNames).Array() {
		layout.names = append(layout.names, name.String())
	}
	if layout.spec == nil || len(layout.spec.Fields) != len(layout.names) {
		return nil, diag.Errorf("does not match the Iceberg table's partition spec %d", specID)
	}
	return layout, nil
}

func (l *manifestLayout) newEntry(row record) *entry {
	file := asRecord(row["data_file"])
	e := &entry{
		content:    file.number("content"),
		location:   file.text("file_path"),
		format:     meta.Format(strings.ToUpper(file.text("file_format"))),
		size:       file.number("file_size_in_bytes"),
		rows:       file.number("record_count"),
		sequence:   l.sequence,
		spec:       l.spec,
		referenced: file.text("referenced_data_file"),
		nulls:      byID[int64](file, "null_value_counts"),
		nans:       byID[int64](file, "nan_value_counts"),
		sizes:      byID[int64](file, "column_sizes"),
		lower:      byID[[]byte](file, "lower_bounds"),
		upper:      byID[[]byte](file, "upper_bounds"),
	}
	if own, isStated := asInteger(row["sequence_number"]); isStated {
		e.sequence = own
	}
	partition := asRecord(file["partition"])
	for _, name := range l.names {
		e.partition = append(e.partition, partition[name])
	}
	for _, item := range file.list("equality_ids") {
		id, _ := asInteger(item)
		e.equalityIDs = append(e.equalityIDs, int(id))
	}
	return e
}

func (e *entry) check(row record) error {
	keyMetadata, _ := asRecord(row["data_file"])["key_metadata"].([]byte)
	switch {
	case len(keyMetadata) > 0:
		return diag.Errorf("%s is encrypted, and Iceberg's encryption is not supported", e.location)
	case e.content < dataContent || e.content > equalityDeletes:
		return diag.Errorf("%s has the Iceberg content type %d, which is not supported", e.location, e.content)
	case e.content == equalityDeletes && len(e.equalityIDs) == 0:
		return diag.Errorf("%s deletes rows by no column", e.location)
	case e.content == dataContent && e.size <= 0:
		return diag.Errorf("%s is listed without its size", e.location)
	default:
		return nil
	}
}
