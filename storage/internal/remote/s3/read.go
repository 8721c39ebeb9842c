package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/minihive/minihive/internal/base/vfs"
)

// reader asks for each range on the condition that the object is still the one that was listed.
type reader struct {
	ctx    context.Context
	bucket *Bucket
	listed vfs.Info
}

// Open makes no request.
func (b *Bucket) Open(ctx context.Context, listed vfs.Info) (vfs.File, error) {
	return reader{ctx, b, listed}, nil
}

func (r reader) ReadAt(buffer []byte, offset int64) (int, error) {
	n := int(max(min(int64(len(buffer)), r.listed.Size-offset), 0))
	if n > 0 {
		if err := r.fetch(buffer[:n], offset); err != nil {
			return 0, err
		}
	}
	if n < len(buffer) {
		return n, io.EOF
	}
	return n, nil
}

func (r reader) fetch(buffer []byte, offset int64) error {
	span := fmt.Sprintf("%d-%d", offset, offset+int64(len(buffer))-1)
	header := http.Header{"Range": {"bytes=" + span}}
	if r.listed.ETag != "" {
		header.Set("If-Match", `"`+r.listed.ETag+`"`)
	}
	receive := func(response *http.Response) error {
		if err := r.check(response, span, len(buffer)); err != nil {
			return err
		}
		if n, err := io.ReadFull(response.Body, buffer); err != nil {
			return fmt.Errorf("the reply broke off after %d of %d bytes", n, len(buffer))
		}
		return nil
	}
	err := r.bucket.do(r.ctx, r.listed.Path, request{method: http.MethodGet, key: keyOf(r.listed.Path), header: header, receive: receive})
	var refused *serverError
	if errors.As(err, &refused) && (refused.status == http.StatusPreconditionFailed || refused.status == http.StatusRequestedRangeNotSatisfiable) {
		return vfs.Changed(r.listed.Path)
	}
	return err
}

// check does not trust a server, or a proxy before it, to heed the request's headers.
func (r reader) check(response *http.Response, span string, length int) error {
	etag := strings.Trim(response.Header.Get("ETag"), `"`)
	if etag != "" && r.listed.ETag != "" && etag != r.listed.ETag {
		return vfs.ErrChanged
	}
	given := response.Header.Get("Content-Range")
	switch {
	case given == fmt.Sprintf("bytes %s/%d", span, r.listed.Size):
		return nil
	case given != "":
		return vfs.ErrChanged
	case int64(length) == r.listed.Size && response.ContentLength == r.listed.Size:
		return nil
	default:
		return errors.New("the server ignored the range that was asked for")
	}
}

func (reader) Verify() error { return nil }

func (reader) Close() error { return nil }
