package text

import (
	"fmt"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/infer"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// sampled implements format.Sampler.
type sampled struct {
	*textFormat
	fill func(s *sample, file *format.File) error
}

func (f sampled) Sample(file *format.File) (format.Sample, error) {
	s := &sample{env: f.env}
	if isIndex(file) {
		return s, nil
	}
	return s, f.fill(s, file)
}

// sample implements format.Sample.
type sample struct {
	env  format.Env
	rows infer.Column
}

func (s *sample) Merge(later format.Sample) { s.rows.Merge(&later.(*sample).rows) }

func (s *sample) Columns() []types.Field {
	fields := s.rows.Fields()
	for _, field := range fields {
		if example, found := s.rows.Member(field.Name).Ambiguous(); found {
			s.env.Warn(fmt.Sprintf("column %s is a STRING, since countries differ on what %q means; "+
				"convert it with replace or unix_timestamp", field.Name, example))
		}
	}
	return fields
}

// read passes the first lines of a file, after its header, to add. That can look at w for their places.
func (s *sample) read(w *window, file *format.File, layout fileLayout, add func(delimited.Lines) error) error {
	in, err := openSource(file, 0, characterSet{}, &meta.Counter{})
	if err != nil {
		return err
	}
	w.reader.reset(in, layout.ends, conf.SchemaSample.Get(s.env.Settings))
	w.first = place{file: file}
	if _, err := w.reader.skip(layout.header); err != nil {
		return inFile(file.Path, err)
	}
	for {
		if err := w.read(vec.BatchRows); err != nil || len(w.lines.Spans) == 0 {
			return err
		}
		if err := add(w.lines); err != nil {
			return err
		}
	}
}

func (c *headerCache) sample(s *sample, file *format.File) error {
	header, err := c.header(file, characterSet{}, s.env.Warn)
	if err != nil {
		return err
	}
	columns := make([]*infer.Column, len(header.names))
	for i, name := range header.names {
		columns[i] = s.rows.Member(name)
	}
	add := serde.NewCSVSampler(columns, serde.StandardCSV(header.separator))
	return s.read(&window{}, file, header.layout(nil), func(lines delimited.Lines) error {
		add(lines)
		return nil
	})
}

func sampleJSON(s *sample, file *format.File) error {
	var w window
	var failure error
	add := serde.NewJSONSampler(&s.rows, func(fault serde.Fault) {
		if failure == nil {
			failure = w.placeOf(fault.Line).fail(fault.Detail)
		}
	})
	return s.read(&w, file, fileLayout{}, func(lines delimited.Lines) error {
		add(lines)
		return failure
	})
}
