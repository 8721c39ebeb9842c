package warehouse

import (
	"cmp"
	"fmt"
	"io"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/format/parquet"
	"github.com/minihive/minihive/storage/internal/lake"
)

// fileWriter encodes the rows of one file.
type fileWriter interface {
	// Write adds the given rows of batch, or all if rows is nil, and ignores the columns that the table lacks.
	Write(batch *vec.Batch, rows []int32) error
	// Size is the memory that Flush would free.
	Size() int
	Flush() error
	Close() error
}

// encoder starts files that share the scratch memory of one goroutine.
type encoder func(out io.Writer) fileWriter

// encoding is how a table's files are written.
type encoding struct {
	extension  string
	newEncoder func() encoder
}

func (t *txn) encodingOf(table *meta.Table) (encoding, error) {
	if err := checkReadable(table); err != nil {
		return encoding{}, err
	}
	if table.Format == meta.TextFile {
		return t.textEncoding(table)
	}
	const codecKey = "parquet.compression"
	session, _ := t.settings.Lookup(codecKey)
	layout, err := parquet.NewLayout(table.Columns, cmp.Or(table.Properties[codecKey], table.SerDeProperties[codecKey], session))
	return encoding{".parquet", func() encoder {
		shared := layout.NewEncoder()
		return func(out io.Writer) fileWriter { return shared.NewWriter(out) }
	}}, err
}

// appender is the path of a file that is open only during a write, so that thousands can be under way at once.
type appender string

func (path appender) Write(data []byte) (int, error) {
	if err := commit.Append(string(path), data); err != nil {
		return 0, lake.Fault(err)
	}
	return len(data), nil
}

// startFile stages a file in f. Its name sorts after those written before, and is not of the form that Hive gives buckets.
func (w *write) startFile(f *folder, start encoder) (fileWriter, error) {
	w.txn.mutex.Lock()
	path, err := w.txn.stageFile(f, func(statement string) string {
		return fmt.Sprintf("part-%s-%05dx%s", statement, len(f.files), w.extension)
	})
	w.txn.mutex.Unlock()
	if err == nil && w.Table.Format == meta.TextFile { // a text file without rows gets no other write
		_, err = appender(path).Write(nil)
	}
	if err != nil {
		return nil, err
	}
	return w.gathering(start(appender(path)), path, f), nil
}
