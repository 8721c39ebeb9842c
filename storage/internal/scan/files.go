package scan

import (
	"cmp"
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// Source is where a statement's files come from.
type Source struct {
	Files vfs.FS
	// FormatOf returns the format of a table's files.
	FormatOf func(*meta.Table) (format.Format, error)
	// Blocks may be nil, unless scans are expected.
	Blocks *format.BlockCache
}

func (s Source) newFile(ctx context.Context, listed meta.File) *format.File {
	file := format.NewFile(ctx, s.Files, listed)
	file.ShareBlocks(s.Blocks)
	return file
}

// mapFiles reads a little of each file, in parallel. If several fail, it returns the error of the first.
func mapFiles[T any](ctx context.Context, source Source, files []meta.File, read func(*format.File) (T, error)) ([]T, error) {
	if len(files) == 0 {
		return nil, nil
	}
	traits, err := source.Files.Traits(files[0].Path)
	if err != nil {
		return nil, err
	}
	kind := resource.CPU
	if traits.Remote {
		kind = resource.RoundTrips
	}
	return resource.Map(ctx, kind, files, func(ctx context.Context, listed meta.File) (T, error) {
		file := source.newFile(ctx, listed)
		defer file.Close()
		result, err := read(file)
		if err != nil {
			err = file.Verify(err)
		}
		return result, err
	})
}

// Summarize describes files of a table.
func (s Source) Summarize(ctx context.Context, table *meta.Table, files []meta.File) ([]meta.Footer, error) {
	return mapFiles(ctx, s, files, func(file *format.File) (meta.Footer, error) {
		if file.Size == 0 {
			return meta.Footer{Exact: true, Columns: make([]meta.FooterColumn, len(table.Columns))}, nil
		}
		stored := table.As(file.Partition)
		fileFormat, err := s.FormatOf(stored)
		if err != nil {
			return meta.Footer{}, err
		}
		return fileFormat.Summarize(stored, file)
	})
}

// DetectFormat tells the format of files by how the first of them starts, or else by its name. Failing both, it is Parquet.
func (s Source) DetectFormat(ctx context.Context, files []meta.File) (meta.Format, error) {
	const longestMagic = 4
	first := slices.IndexFunc(files, func(file meta.File) bool { return file.Size > 0 })
	if first < 0 {
		return meta.Parquet, nil
	}
	file := s.newFile(ctx, files[first])
	defer file.Close()
	head := make([]byte, min(longestMagic, file.Size))
	if n, err := file.ReadAt(head, 0); n < len(head) {
		return "", file.Verify(err)
	}
	return cmp.Or(meta.FormatOfMagic(string(head)), meta.FormatOfFileName(file.Path), meta.Parquet), nil
}

// InferColumns returns the columns of files: those of the first, then any that later ones add, in types wide enough for all.
// It passes over a damaged file in a partition, which is an error only for a query that does not prune it.
func (s Source) InferColumns(ctx context.Context, table *meta.Table, files []meta.File) ([]meta.Column, error) {
	fileFormat, err := s.FormatOf(table)
	if err != nil {
		return nil, err
	}
	if sampler, ok := fileFormat.(format.Sampler); ok {
		return s.sampleColumns(ctx, sampler, files)
	}
	type schema struct {
		columns types.Type
		damage  error
	}
	schemas, err := mapFiles(ctx, s, files, func(file *format.File) (schema, error) {
		if file.Size == 0 {
			return schema{columns: types.Void}, nil
		}
		columns, err := fileFormat.Schema(file)
		if err != nil && file.Partition != nil {
			return schema{types.Void, err}, nil
		}
		return schema{columns: columns}, err
	})
	if err != nil {
		return nil, err
	}
	all := types.Void
	for i, found := range schemas {
		all, err = format.MergeSchemas(all, found.columns)
		if err != nil {
			return nil, diag.InFile(files[i].Path, "%w", err).Hint("move the file to a folder of its own, or declare a table's columns")
		}
	}
	firstDamaged := slices.IndexFunc(schemas, func(found schema) bool { return found.damage != nil })
	if len(all.Fields()) == 0 && firstDamaged >= 0 {
		return nil, schemas[firstDamaged].damage
	}
	return columnsOf(all.Fields()), nil
}

// sampleColumns is InferColumns for a format whose files do not state their types.
func (s Source) sampleColumns(ctx context.Context, sampler format.Sampler, files []meta.File) ([]meta.Column, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(file meta.File) bool { return file.Size == 0 })
	samples, err := mapFiles(ctx, s, files, sampler.Sample)
	if err != nil || len(samples) == 0 {
		return nil, err
	}
	for _, later := range samples[1:] {
		samples[0].Merge(later)
	}
	return columnsOf(samples[0].Columns()), nil
}

func columnsOf(fields []types.Field) (columns []meta.Column) {
	for _, field := range fields {
		columns = append(columns, meta.Column{Name: field.Name, Type: field.Type})
	}
	return columns
}
