package goal

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/minihive/minihive/bench/internal/report"
)

const (
	s3RoundTrip = 30 * time.Millisecond
	s3Folder    = "test/tpch" // with its bucket
)

// s3Speed runs TPC-H from the server that scripts/remote starts, as if that were far away.
func s3Speed(m *measurement) error {
	const roundTrips = 10
	server, err := url.Parse(os.Getenv("MINIHIVE_TEST_S3"))
	if err != nil || server.Host == "" {
		fmt.Fprintln(os.Stderr, "left out, since it needs a server: scripts/remote s3 go run ./bench goals s3")
		return err
	}
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	if err := uploadTables(m.ctx, server, w.Data); err != nil {
		return err
	}
	proxy := httptest.NewServer(delayed(server))
	defer proxy.Close()
	remote := untuned.With("fs.s3a.endpoint="+proxy.URL, "minihive.location.map="+w.Data+"=s3a://"+s3Folder).Called("from S3")
	run, err := m.run(w, timed, remote, untuned)
	if err != nil {
		return err
	}
	var ratios report.Samples
	for _, query := range run.Queries {
		allowed := 2*run.Cell(query, untuned.Name).Wall.Median() + roundTrips*s3RoundTrip.Seconds()
		ratios = append(ratios, run.Cell(query, remote.Name).Wall.Median()/allowed)
	}
	const name = "time over twice the local time and ten round trips"
	m.figure(name+", geometric mean", ratios.GeoMean(), 1)
	m.worstFigure(name, run, ratios, 1)
	return nil
}

func delayed(server *url.URL) http.Handler {
	const connections = 256
	return &httputil.ReverseProxy{
		Transport: &http.Transport{MaxIdleConnsPerHost: connections},
		Rewrite: func(r *httputil.ProxyRequest) {
			time.Sleep(s3RoundTrip)
			r.Out.URL.Scheme, r.Out.URL.Host = server.Scheme, server.Host // the Host header stays, since it is signed
		},
	}
}

func uploadTables(ctx context.Context, server *url.URL, data string) error {
	files, err := filepath.Glob(filepath.Join(data, "*", "*.parquet"))
	if err != nil {
		return err
	}
	for _, file := range files {
		table := filepath.Base(filepath.Dir(file))
		if err := upload(ctx, file, server.JoinPath(s3Folder, table, filepath.Base(file))); err != nil {
			return err
		}
	}
	return nil
}

func upload(ctx context.Context, path string, to *url.URL) error {
	const unsigned = "UNSIGNED-PAYLOAD"
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, to.String(), bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("X-Amz-Content-Sha256", unsigned)
	key := aws.Credentials{AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY")}
	if err := v4.NewSigner().SignHTTP(ctx, key, request, unsigned, "s3", os.Getenv("AWS_REGION"), time.Now()); err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("uploading %s: %s", path, response.Status)
	}
	return nil
}
