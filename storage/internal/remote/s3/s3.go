// Package s3 is a bucket of S3, or of a server like it, as a vfs.FS.
//
// Amazon's library signs the requests. The few calls are made here, since a whole client would slow every start.
//
// A folder is a prefix that has objects. An empty one is an object whose key ends in a slash, as with Hadoop.
package s3

import (
	"context"
	"encoding/xml"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// Bucket implements vfs.FS.
type Bucket struct {
	name   string
	config config
	region atomic.Value // a string, which the server may correct
	signer *v4.Signer
}

// New makes no request.
func New(name string, settings conf.Settings) (*Bucket, error) {
	if !isName(name) { // the message must not repeat it
		return nil, diag.Errorf("an S3 location needs a plain bucket name, without a key or a port").
			Hint("give those in %s, %s and %s", conf.S3AccessKey.Key, conf.S3SecretKey.Key, conf.S3Endpoint.Key)
	}
	c, err := newConfig(name, settings)
	if err != nil {
		return nil, err
	}
	b := &Bucket{name: name, config: c, signer: v4.NewSigner()}
	b.region.Store(c.region)
	return b, nil
}

// isName reports whether text can be a part of a host's name.
func isName(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

func keyOf(path string) string {
	_, rest := vfs.SplitURI(path)
	return strings.Trim(rest, "/")
}

// prefixOf is what the keys in a folder start with.
func prefixOf(path string) string { return strings.TrimPrefix(keyOf(path)+"/", "/") }

// Traits implements vfs.FS.
func (*Bucket) Traits(string) (vfs.Traits, error) {
	return vfs.Traits{Remote: true, ImpliesFolders: true}, nil
}

// Stat asks for an object and for a folder at once, which saves a round trip.
func (b *Bucket) Stat(ctx context.Context, path string) (vfs.Info, error) {
	var object vfs.Info
	answered := make(chan error)
	go func() {
		var err error
		object, err = b.head(ctx, path)
		answered <- err
	}()
	isFolder, folderErr := b.isFolder(ctx, path)
	objectErr := <-answered
	switch {
	case isFolder && object.Size == 0:
		return vfs.Info{Path: path, Kind: vfs.Folder}, nil
	case objectErr != nil && folderErr != nil: // which says more, since a reply to HEAD has no body
		return vfs.Info{}, folderErr
	default:
		return object, objectErr
	}
}

func (b *Bucket) head(ctx context.Context, path string) (info vfs.Info, err error) {
	missing := diag.InFile(path, "%w", fs.ErrNotExist)
	if keyOf(path) == "" {
		return info, missing
	}
	err = b.do(ctx, path, request{method: http.MethodHead, key: keyOf(path), receive: func(response *http.Response) error {
		modified, _ := http.ParseTime(response.Header.Get("Last-Modified")) // the ETag serves without it
		info = describe(path, object{Size: response.ContentLength, ETag: response.Header.Get("ETag"), LastModified: modified})
		return nil
	}})
	if errors.Is(err, fs.ErrNotExist) {
		return info, missing
	}
	return info, err
}

// object is an entry of a listing.
type object struct {
	Key          string
	Size         int64
	ETag         string
	LastModified time.Time
}

func describe(path string, o object) vfs.Info {
	seconds := max(o.LastModified.Unix(), 0) // as HEAD gives it
	return vfs.Info{Path: path, Size: o.Size, ETag: strings.Trim(o.ETag, `"`), ModTime: seconds * int64(time.Second)}
}

type page struct {
	XMLName               xml.Name `xml:"ListBucketResult"`
	Contents              []object
	CommonPrefixes        []struct{ Prefix string }
	IsTruncated           bool
	NextContinuationToken string
}

const pageSize = 1000

// listPages visits the pages of a folder's entries, for as long as visit returns true.
func (b *Bucket) listPages(ctx context.Context, path string, size int, visit func(*page) bool) error {
	query := url.Values{"list-type": {"2"}, "prefix": {prefixOf(path)}, "delimiter": {"/"}, "max-keys": {strconv.Itoa(size)}}
	for {
		var next page
		err := b.do(ctx, path, request{method: http.MethodGet, query: query, receive: decodeInto(&next)})
		if errors.Is(err, fs.ErrNotExist) {
			return diag.InFile(path, "the server does not know the bucket %s", b.name).Hint("check %s", conf.S3Endpoint.Key)
		}
		if err != nil || !visit(&next) || !next.IsTruncated {
			return err
		}
		if next.NextContinuationToken == "" || next.NextContinuationToken == query.Get("continuation-token") {
			return diag.InFile(path, "the server cut a listing short, and gave no way to go on")
		}
		query.Set("continuation-token", next.NextContinuationToken)
	}
}

func (b *Bucket) isFolder(ctx context.Context, path string) (found bool, err error) {
	err = b.listPages(ctx, path, 1, func(p *page) bool {
		found = len(p.Contents)+len(p.CommonPrefixes) > 0
		return !found
	})
	return found || err == nil && keyOf(path) == "", err
}

// List implements vfs.FS.
func (b *Bucket) List(ctx context.Context, path string) ([]vfs.Info, error) {
	entries, isFolder, err := b.listFolder(ctx, path)
	if err != nil || isFolder {
		return entries, err
	}
	file, err := b.head(ctx, path)
	if err != nil {
		return nil, err
	}
	return []vfs.Info{file}, nil
}

func (b *Bucket) listFolder(ctx context.Context, path string) (entries []vfs.Info, exists bool, err error) {
	prefix := prefixOf(path)
	exists = prefix == ""
	err = b.listPages(ctx, path, pageSize, func(p *page) bool {
		exists = exists || len(p.Contents)+len(p.CommonPrefixes) > 0
		entries = p.appendEntries(entries, path, prefix)
		return true
	})
	slices.SortStableFunc(entries, func(a, b vfs.Info) int { return strings.Compare(a.Path, b.Path) })
	return entries, exists, err
}

// appendEntries passes over the folder's own marker, and like Hadoop over a subfolder without a name.
func (p *page) appendEntries(entries []vfs.Info, folder, prefix string) []vfs.Info {
	for _, o := range p.Contents {
		if name := strings.TrimPrefix(o.Key, prefix); name != "" {
			entries = append(entries, describe(vfs.Join(folder, name), o))
		}
	}
	for _, sub := range p.CommonPrefixes {
		if name := strings.Trim(strings.TrimPrefix(sub.Prefix, prefix), "/"); name != "" {
			entries = append(entries, vfs.Info{Path: vfs.Join(folder, name), Kind: vfs.Folder})
		}
	}
	return entries
}

// Link implements vfs.FS.
func (*Bucket) Link(context.Context, string, string) error { return errors.ErrUnsupported }

// Rename implements vfs.FS.
func (*Bucket) Rename(context.Context, string, string) error { return errors.ErrUnsupported }

// Sync has nothing to do, since an object is durable once it is whole.
func (*Bucket) Sync(context.Context, ...string) error { return nil }
