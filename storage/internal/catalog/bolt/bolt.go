package bolt

import (
	"bytes"
	"errors"
	"io/fs"
	"iter"
	"os"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

const (
	bucketName  = "catalog"
	openTimeout = time.Minute
)

// boltStore is the path of a bbolt file. bbolt locks the whole file, so it is open for one transaction at a time.
type boltStore string

// Touch makes an empty catalog file, unless there is one.
func Touch(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return vfs.WrapPathError(err)
	}
	return file.Close()
}

func (path boltStore) view(work func(pairs) error) error {
	// A file of no bytes is one that a writer is about to set up, or died before it could.
	info, err := os.Stat(string(path))
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return work(memoryPairs{})
	}
	return path.with(true, func(db *bbolt.DB) error {
		return db.View(func(tx *bbolt.Tx) error {
			if bucket := tx.Bucket([]byte(bucketName)); bucket != nil {
				return work(boltPairs{bucket})
			}
			return work(memoryPairs{})
		})
	})
}

func (path boltStore) update(work func(pairs) error) error {
	return path.with(false, func(db *bbolt.DB) error {
		return db.Update(func(tx *bbolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists([]byte(bucketName))
			if err != nil {
				return err
			}
			return work(boltPairs{bucket})
		})
	})
}

func (path boltStore) with(readOnly bool, work func(*bbolt.DB) error) (err error) {
	// bbolt panics on a damaged page, and one that was cut off faults.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = diag.InFile(string(path), "the catalog is damaged (%v)", fault).Hint("restore it from a backup")
		}
	}()
	db, err := bbolt.Open(string(path), 0o666, &bbolt.Options{ReadOnly: readOnly, Timeout: openTimeout})
	if err != nil {
		return diag.InFile(string(path), "cannot open the catalog: %w", err)
	}
	defer db.Close()
	return work(db)
}

type boltPairs struct{ bucket *bbolt.Bucket }

func (b boltPairs) get(key string) []byte              { return b.bucket.Get([]byte(key)) }
func (b boltPairs) put(key string, value []byte) error { return b.bucket.Put([]byte(key), value) }
func (b boltPairs) remove(key string) error            { return b.bucket.Delete([]byte(key)) }

func (b boltPairs) scan(prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		cursor := b.bucket.Cursor()
		start := []byte(prefix)
		key, value := cursor.Seek(start)
		for bytes.HasPrefix(key, start) && yield(string(key[len(start):]), value) {
			key, value = cursor.Next()
		}
	}
}
