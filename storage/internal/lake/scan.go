package lake

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// scan implements format.Scan. It asks the data files for the request's columns, and then for the keys of equality deletes.
type scan struct {
	env *Env
	// request has the keys among its columns, from firstKey on.
	request  format.Request
	firstKey int
	stored   map[meta.Format]format.Scan
}

// NewScan starts a scan for each format that the table's files have.
func (f *Format) NewScan(request *format.Request) (format.Scan, error) {
	snapshot, listing, err := f.list(f.ctx, request.Table)
	if err != nil {
		return nil, err
	}
	s := &scan{env: f.env, request: *request, firstKey: len(request.Columns), stored: map[meta.Format]format.Scan{}}
	fields := s.addKeys(snapshot.Columns, listing.Keys)
	for _, file := range listing.Files {
		if s.stored[file.Format] != nil || CheckFormat(file.Path, file.Format) != nil {
			continue
		}
		storedRequest := s.request
		storedRequest.Table = storedTable(file.Format, fields)
		s.stored[file.Format], err = f.env.startScan(&storedRequest)
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// addKeys returns the fields that the request's columns are then places in.
func (s *scan) addKeys(columns []Field, keys []Key) []Field {
	fields := slices.Clone(columns)
	selections := make([]meta.Selection, len(s.request.Columns))
	copy(selections, s.request.Selections)
	s.request.Columns = slices.Clone(s.request.Columns)
	for _, key := range keys {
		s.request.Columns = append(s.request.Columns, len(fields))
		selections = append(selections, meta.Selection{Path: key.Path})
		fields = append(fields, key.Field)
	}
	s.request.Selections = selections
	s.request.Table = storedTable(meta.Parquet, fields)
	return fields
}

// CheckFormat refuses a file in a format that cannot find columns by their ids.
func CheckFormat(path string, fileFormat meta.Format) error {
	if fileFormat == meta.Parquet || fileFormat == meta.ORC {
		return nil
	}
	return diag.InFile(path, "is stored as %s, and only the Parquet and ORC files of such a table can be read", fileFormat)
}

func (env *Env) startScan(request *format.Request) (format.Scan, error) {
	stored, err := env.FormatOf(request.Table)
	if err != nil {
		return nil, err
	}
	return stored.NewScan(request)
}

func (s *scan) Split(file *format.File) ([]format.Split, error) {
	data := file.Record.(*DataFile)
	if err := CheckFormat(data.Path, data.Format); err != nil {
		return nil, err
	}
	splits, err := s.stored[data.Format].Split(file)
	if err != nil {
		return nil, err
	}
	for i, place := range s.request.Columns[:s.request.Filtered] {
		value, isConstant := data.Constants[place]
		if !isConstant {
			continue
		}
		for _, split := range splits {
			split.Index.Zones[i] = format.ZoneOf(value)
		}
	}
	return splits, nil
}

func (s *scan) Close() {
	for _, stored := range s.stored {
		stored.Close()
	}
}
