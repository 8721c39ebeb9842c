package text

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// splitBytes is how much of a plain file one worker reads at a time.
const splitBytes = 4 << 20

// scan implements format.Scan.
type scan struct {
	layout     *tableLayout
	request    *format.Request
	env        format.Env
	splitBytes int64
	faults     faultLog
	starts     sync.Map // by path, the *rangeStarts of a file in which they cannot be found from the middle
}

// Split cuts a plain file into ranges of bytes. Each takes the lines that start in it.
func (s *scan) Split(file *format.File) ([]format.Split, error) {
	if isIndex(file) {
		return nil, nil
	}
	whole := []format.Split{format.ByteSplit(file, 0, 0, endOfFile)}
	if file.Size <= s.splitBytes || s.layout.footer > 0 {
		return whole, nil
	}
	layout, err := s.layout.of(file)
	if err != nil {
		return nil, err
	}
	in, err := openSource(file, 0, s.layout.charset, &meta.Counter{})
	if err != nil || !in.isPlain {
		return whole, err
	}
	var reader lineReader
	reader.reset(in, layout.ends, endOfFile)
	if _, err := reader.skip(layout.header); err != nil {
		return nil, inFile(file.Path, err)
	}
	splits := []format.Split{format.ByteSplit(file, 0, 0, reader.offset()+s.splitBytes)}
	for from := splits[0].To; from < file.Size; from += s.splitBytes {
		splits = append(splits, format.ByteSplit(file, len(splits), from, from+s.splitBytes))
	}
	if !layout.ends.allowRanges() {
		s.starts.Store(file.Path, &rangeStarts{splits: slices.Clone(splits), known: []int64{0}})
	}
	return splits, nil
}

// rangeStarts finds the first line of each range by passing over the lines of the one before. That is far quicker than
// reading their rows, so the workers still share most of the work.
type rangeStarts struct {
	splits []format.Split
	mutex  sync.Mutex
	known  []int64 // by split
}

// openRange sets reader before the first line of a split.
func (s *scan) openRange(reader *lineReader, file *format.File, split format.Split, ends lineEnds) error {
	switch {
	case split.From == 0:
		return s.openAt(reader, file, 0, split.To, ends)
	case ends.allowRanges():
		if err := s.openAt(reader, file, split.From-1, split.To, ends); err != nil {
			return err
		}
		return reader.skipPartialLine()
	}
	found, _ := s.starts.Load(file.Path)
	starts := found.(*rangeStarts)
	resource.Lock(file.Context(), &starts.mutex)
	defer starts.mutex.Unlock()
	for len(starts.known) <= split.Group {
		last := len(starts.known) - 1
		if err := s.openAt(reader, file, starts.known[last], starts.splits[last].To, ends); err != nil {
			return err
		}
		if _, err := reader.skip(math.MaxInt); err != nil {
			return err
		}
		starts.known = append(starts.known, reader.offset())
	}
	return s.openAt(reader, file, starts.known[split.Group], split.To, ends)
}

func (s *scan) openAt(reader *lineReader, file *format.File, from, to int64, ends lineEnds) error {
	in, err := openSource(file, from, s.layout.charset, &s.request.Counts.Bytes)
	if err != nil {
		return err
	}
	reader.reset(in, ends, to)
	reader.done = from >= to
	return nil
}

// Close warns of what was wrong with the text that has been read.
func (s *scan) Close() {
	for _, warning := range s.faults.warnings(s.layout.table) {
		s.env.Warn(warning)
	}
}

// summarize guesses the number of rows from the file's start.
func summarize(layout *tableLayout, file *format.File) (meta.Footer, error) {
	const sampleBytes, usualCompression = 32 << 10, 4
	columns := make([]meta.FooterColumn, len(layout.table.Columns))
	if isIndex(file) {
		return meta.Footer{Exact: true, Columns: columns}, nil
	}
	in, err := openSource(file, 0, layout.charset, &meta.Counter{})
	if err != nil {
		return meta.Footer{}, err
	}
	sample, err := io.ReadAll(io.LimitReader(in, sampleBytes))
	if err != nil {
		return meta.Footer{}, inFile(file.Path, err)
	}
	size := int64(len(sample))
	switch {
	case size < sampleBytes:
	case in.isPlain:
		size = file.Size
	default:
		size = file.Size * usualCompression
	}
	end := []byte(cmp.Or(layout.ends.delimiter, "\n"))
	sampleLines := bytes.Count(bytes.TrimSuffix(sample, end), end) + 1
	lines := int64(float64(sampleLines) * float64(size) / float64(max(len(sample), 1)))
	for i := range columns {
		columns[i] = meta.FooterColumn{Nulls: -1, RawSize: size / int64(len(columns))}
	}
	return meta.Footer{Rows: max(lines-int64(layout.header+layout.footer), 0), RawSize: size, Columns: columns}, nil
}
