package s3

import (
	"context"
	"encoding/xml"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"syscall"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
)

const (
	firstPartSize = 8 << 20
	// partsPerSize is after how many parts their size doubles, since an object has at most 10,000.
	partsPerSize = 1000
	maxCopySize  = 5 << 30 // that the server copies in one call
)

// upload sends a small object in one request, and a large one in parts.
type upload struct {
	ctx     context.Context
	bucket  *Bucket
	path    string
	pending []byte
	id      string // empty until the first part
	parts   []part
}

type part struct {
	PartNumber int
	ETag       string
}

// Create makes no request.
func (b *Bucket) Create(ctx context.Context, path string) (vfs.Upload, error) {
	return &upload{ctx: ctx, bucket: b, path: path}, nil
}

func (u *upload) send(ctx context.Context, r request) error {
	r.key = keyOf(u.path)
	return u.bucket.do(ctx, u.path, r)
}

func (u *upload) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		partSize := firstPartSize << (len(u.parts) / partsPerSize)
		if len(u.pending) == partSize {
			if err := u.sendPart(); err != nil {
				return len(data) - len(rest), err
			}
			continue
		}
		n := min(len(rest), partSize-len(u.pending))
		u.pending = append(u.pending, rest[:n]...)
		rest = rest[n:]
	}
	return len(data), nil
}

func (u *upload) sendPart() error {
	if u.id == "" {
		var started struct {
			ID string `xml:"UploadId"`
		}
		if err := u.send(u.ctx, request{method: http.MethodPost, query: url.Values{"uploads": {""}}, receive: decodeInto(&started)}); err != nil {
			return err
		}
		u.id = started.ID
	}
	sent := part{PartNumber: len(u.parts) + 1}
	query := url.Values{"uploadId": {u.id}, "partNumber": {strconv.Itoa(sent.PartNumber)}}
	err := u.send(u.ctx, request{method: http.MethodPut, query: query, body: u.pending, receive: func(response *http.Response) error {
		sent.ETag = response.Header.Get("ETag")
		return nil
	}})
	if err != nil {
		return err
	}
	u.parts = append(u.parts, sent)
	u.pending = nil // an attempt that was given up may still be reading it
	return nil
}

func (u *upload) Close() error {
	if u.id == "" {
		return u.send(u.ctx, request{method: http.MethodPut, body: u.pending})
	}
	if err := u.sendPart(); err != nil {
		return err
	}
	list, err := xml.Marshal(struct {
		XMLName xml.Name `xml:"CompleteMultipartUpload"`
		Part    []part
	}{Part: u.parts})
	if err != nil {
		return err
	}
	return u.send(u.ctx, request{method: http.MethodPost, query: url.Values{"uploadId": {u.id}}, body: list, receive: decodeInto(new(struct{}))})
}

func (u *upload) Abort() {
	if u.id != "" { // parts that stay only take up room
		_ = u.send(context.WithoutCancel(u.ctx), request{method: http.MethodDelete, query: url.Values{"uploadId": {u.id}}})
	}
}

// MakeFolder implements vfs.FS.
func (b *Bucket) MakeFolder(ctx context.Context, path string) error {
	if keyOf(path) == "" {
		return nil
	}
	return b.do(ctx, path, request{method: http.MethodPut, key: prefixOf(path)})
}

// Copy has the server copy an object, unless it is too large for that.
func (b *Bucket) Copy(ctx context.Context, from, to string) error {
	source, err := b.head(ctx, from)
	if err != nil {
		return err
	}
	if source.Size > maxCopySize {
		return vfs.Transfer(ctx, b, from, b, to)
	}
	header := http.Header{"X-Amz-Copy-Source": {escape("/" + b.name + "/" + keyOf(from))}}
	return b.do(ctx, to, request{method: http.MethodPut, key: keyOf(to), header: header, receive: decodeInto(new(struct{}))})
}

// Remove implements vfs.FS.
func (b *Bucket) Remove(ctx context.Context, path string) error {
	entries, err := b.List(ctx, path)
	if err != nil {
		return err
	}
	if len(entries) > 0 && entries[0].Path != path {
		return diag.InFile(path, "%w", syscall.ENOTEMPTY)
	}
	return b.removeListed(ctx, path, entries)
}

// RemoveAll implements vfs.FS.
func (b *Bucket) RemoveAll(ctx context.Context, path string) error {
	entries, err := b.List(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return b.removeListed(ctx, path, entries)
}

// removeListed marks the folder above first, which would otherwise vanish with its last object.
func (b *Bucket) removeListed(ctx context.Context, path string, entries []vfs.Info) error {
	if err := b.MakeFolder(ctx, vfs.Dir(path)); err != nil {
		return err
	}
	if len(entries) == 1 && entries[0].Path == path {
		return b.delete(ctx, path, keyOf(path))
	}
	return b.removeTree(ctx, path, entries)
}

func (b *Bucket) removeTree(ctx context.Context, folder string, entries []vfs.Info) error {
	err := resource.ForEach(ctx, resource.IO, len(entries), func(ctx context.Context, _, i int) error {
		path := entries[i].Path
		if entries[i].Kind != vfs.Folder {
			return b.delete(ctx, path, keyOf(path))
		}
		below, _, err := b.listFolder(ctx, path)
		if err != nil {
			return err
		}
		return b.removeTree(ctx, path, below)
	})
	if err != nil || keyOf(folder) == "" {
		return err
	}
	return b.delete(ctx, folder, prefixOf(folder))
}

func (b *Bucket) delete(ctx context.Context, path, key string) error {
	if err := b.do(ctx, path, request{method: http.MethodDelete, key: key}); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
