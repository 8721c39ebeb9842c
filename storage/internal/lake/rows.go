package lake

import (
	"context"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// ReadRows lends visit some columns of a delete file or a checkpoint, a batch at a time.
func (env *Env) ReadRows(ctx context.Context, path string, fileFormat meta.Format, keys []Key, visit func(columns []*vec.Vector, rows int) error) error {
	if err := CheckFormat(path, fileFormat); err != nil {
		return err
	}
	info, err := env.Files.Stat(ctx, path)
	if err != nil {
		return err
	}
	file := format.NewFile(ctx, env.Files, meta.FileOf(info))
	defer file.Close()
	started, err := env.startScan(requestForKeys(fileFormat, keys))
	if err != nil {
		return err
	}
	defer started.Close()
	splits, err := started.Split(file)
	if err != nil {
		return err
	}
	cursor := started.NewCursor()
	defer cursor.Close()
	for _, split := range splits {
		if err := cursor.Open(file, split); err != nil {
			return err
		}
		if err := visitWindows(cursor, len(keys), visit); err != nil {
			return err
		}
	}
	return file.Verify(nil)
}

func requestForKeys(fileFormat meta.Format, keys []Key) *format.Request {
	const batchBytes, workerBytes = 4 << 20, 64 << 20
	request := &format.Request{BatchBytes: batchBytes, WorkerBytes: workerBytes, Budget: resource.Unaccounted(), Counts: &meta.ScanCounts{}}
	var fields []Field
	for i, key := range keys {
		fields = append(fields, key.Field)
		request.Columns = append(request.Columns, i)
		request.Selections = append(request.Selections, meta.Selection{Path: key.Path})
	}
	request.Table = storedTable(fileFormat, fields)
	return request
}

func visitWindows(cursor format.Cursor, width int, visit func([]*vec.Vector, int) error) error {
	const windowRows = 4096
	columns := make([]*vec.Vector, width)
	for {
		rows, err := cursor.Next(windowRows)
		if rows == 0 || err != nil {
			return err
		}
		for i := range columns {
			columns[i], err = cursor.Column(i, nil)
			if err != nil {
				return err
			}
		}
		if err := visit(columns, rows); err != nil {
			return err
		}
	}
}
