package s3

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

const (
	maxAttempts    = 6
	firstBackOff   = 100 * time.Millisecond
	attemptTimeout = 200 * time.Second
	maxConnections = 96
	maxReplyBytes  = 16 << 20 // of XML
)

// httpClient keeps its connections from one statement to the next.
var httpClient = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost = maxConnections
	transport.MaxIdleConnsPerHost = maxConnections
	transport.DisableCompression = true // an object's bytes must come as they are stored
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, CheckRedirect: stay, Timeout: attemptTimeout}
})

// request is one call of S3's API. All that this package makes are safe to repeat.
type request struct {
	method string
	key    string
	query  url.Values
	header http.Header
	body   []byte
	// receive, if set, reads a reply that reports success. If it fails, the request is made again.
	receive func(*http.Response) error
}

// serverError is S3's account of a failure. Its other members may quote credentials.
type serverError struct {
	status  int
	Code    string
	Message string
}

func (e *serverError) Error() string {
	if e.Code == "" {
		return fmt.Sprintf("S3 answered %d %s", e.status, http.StatusText(e.status))
	}
	return fmt.Sprintf("S3 answered %s: %s", e.Code, e.Message)
}

func (e *serverError) Is(target error) bool {
	switch target {
	case fs.ErrNotExist: // a bucket that is missing is a mistake, and not an empty table
		return e.status == http.StatusNotFound && (e.Code == "" || e.Code == "NoSuchKey")
	case fs.ErrPermission:
		return e.status == http.StatusForbidden
	default:
		return false
	}
}

// mayPass reports whether a failure is of a kind that another attempt may not meet.
func mayPass(err error) bool {
	var refused *serverError
	if !errors.As(err, &refused) {
		return !errors.Is(err, vfs.ErrChanged) && !errors.Is(err, errNoCredentials)
	}
	const firstServerFault = http.StatusInternalServerError
	return refused.status >= firstServerFault || refused.status == http.StatusTooManyRequests || refused.Code == "RequestTimeout"
}

var (
	errNoCredentials = errors.New("cannot get AWS credentials")
	errOtherRegion   = errors.New("the bucket is in another region")
)

// do makes a request until it succeeds or is refused. Its errors start with path.
func (b *Bucket) do(ctx context.Context, path string, r request) error {
	for attempt := 1; ; attempt++ {
		err := b.try(ctx, r)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case !mayPass(err):
			return diag.InFile(path, "%w", err)
		case attempt == maxAttempts:
			return diag.InFile(path, "gave up after %d attempts: %w", attempt, err).
				Hint("check %s, or map the bucket to a local copy with %s", conf.S3Endpoint.Key, conf.LocationMap.Key)
		}
		backOff := firstBackOff << (attempt - 1)
		select {
		case <-time.After(backOff/2 + rand.N(backOff/2)):
		case <-ctx.Done():
		}
	}
}

func (b *Bucket) try(ctx context.Context, r request) error {
	region := b.region.Load().(string)
	signed, err := b.sign(ctx, r, region)
	if err != nil {
		return err
	}
	response, err := httpClient().Do(signed)
	if err != nil {
		return errors.Unwrap(err) // without the URL, which repeats the path
	}
	defer response.Body.Close()
	if response.StatusCode < http.StatusMultipleChoices {
		if r.receive == nil {
			return nil
		}
		return r.receive(response)
	}
	if actual := response.Header.Get("X-Amz-Bucket-Region"); actual != "" && actual != region && isName(actual) {
		b.region.Store(actual)
		return errOtherRegion
	}
	refused := &serverError{status: response.StatusCode}
	_ = xml.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(refused) // the status says enough
	return refused
}

func (b *Bucket) sign(ctx context.Context, r request, region string) (*http.Request, error) {
	signed, err := http.NewRequestWithContext(ctx, r.method, b.url(r, region), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(signed.Header, r.header)
	if b.config.credentials == nil {
		return signed, nil
	}
	key, err := b.config.credentials.Retrieve(ctx)
	if err != nil { // whose text may quote what a credential_process printed
		return nil, fmt.Errorf("%w from the profile's credential_process or the instance's metadata", errNoCredentials)
	}
	sum := sha256.Sum256(r.body)
	digest := hex.EncodeToString(sum[:])
	signed.Header.Set("X-Amz-Content-Sha256", digest)
	escapedOnce := func(options *v4.SignerOptions) { options.DisableURIPathEscaping = true }
	return signed, b.signer.SignHTTP(ctx, key, signed, digest, "s3", region, time.Now(), escapedOnce)
}

func (b *Bucket) url(r request, region string) string {
	server := b.config.endpoint
	if server == nil {
		server = &url.URL{Scheme: "https", Host: "s3." + region + ".amazonaws.com"}
	}
	host, path := b.name+"."+server.Host, "/"+r.key
	if b.config.pathStyle {
		host, path = server.Host, "/"+b.name+path
	}
	address := server.Scheme + "://" + host + escape(strings.TrimSuffix(server.Path, "/")+path)
	if len(r.query) == 0 {
		return address
	}
	return address + "?" + r.query.Encode()
}

func escape(path string) string { return httpbinding.EscapePath(path, false) }

// decodeInto reads a reply in XML. A call that takes long may report its failure there, after a status of success.
func decodeInto[T any](reply *T) func(*http.Response) error {
	return func(response *http.Response) error {
		text, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
		if err != nil {
			return err
		}
		refused := &serverError{status: http.StatusInternalServerError}
		if xml.Unmarshal(text, refused) == nil && refused.Code != "" {
			return refused
		}
		*reply = *new(T)
		if err := xml.Unmarshal(text, reply); err != nil {
			return fmt.Errorf("the reply is not S3's: %v", err) //nolint:errorlint // io.EOF would pass for the end of a file
		}
		return nil
	}
}
