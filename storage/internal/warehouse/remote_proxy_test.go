package warehouse_test

import (
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
)

// The ways in which a proxy fails.
const (
	dropRequest = iota
	dropReply
	truncateReply
	delay
	throttle
	faultKinds
	noFault = -1
)

// faultyProxy fails some requests, in each way in turn.
type faultyProxy struct{ failEvery, requests, faults atomic.Int64 }

func (p *faultyProxy) nextFault() int64 {
	every := p.failEvery.Load()
	if every == 0 || p.requests.Add(1)%every != 0 {
		return noFault
	}
	fault := p.faults.Add(1) % faultKinds
	if fault == delay {
		time.Sleep(30 * time.Millisecond)
	}
	return fault
}

// throughProxy puts a proxy before the S3 server or the NameNode, for the clients that connect from now on.
func (s *service) throughProxy(t *testing.T) *faultyProxy {
	t.Helper()
	p := &faultyProxy{}
	if nameNode, isHDFS := strings.CutPrefix(s.root, "hdfs://"); isHDFS {
		s.root = "hdfs://" + p.serveTCP(t, nameNode)
		return p
	}
	s.settings = maps.Clone(s.settings)
	s.settings[conf.S3Endpoint.Key] = p.serveHTTP(t, conf.S3Endpoint.Get(s.settings))
	return p
}

func (p *faultyProxy) serveHTTP(t *testing.T, endpoint string) string {
	t.Helper()
	target, err := url.Parse(endpoint)
	check(t, err)
	forward := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = target.Scheme, target.Host },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch fault := p.nextFault(); fault {
		case dropRequest:
			panic(http.ErrAbortHandler)
		case throttle:
			http.Error(w, "<Error><Code>SlowDown</Code></Error>", http.StatusServiceUnavailable)
		case dropReply, truncateReply:
			reply := httptest.NewRecorder()
			forward.ServeHTTP(reply, r)
			if fault == truncateReply {
				sendHalf(w, reply)
			}
			panic(http.ErrAbortHandler)
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func sendHalf(w http.ResponseWriter, reply *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
	_ = http.NewResponseController(w).Flush()
}

func (p *faultyProxy) serveTCP(t *testing.T, address string) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
			if err != nil {
				client.Close()
				continue
			}
			go func() {
				_, _ = io.Copy(server, client)
				server.Close()
			}()
			go p.relayReplies(client, server)
		}
	}()
	return listener.Addr().String()
}

func (p *faultyProxy) relayReplies(client, server net.Conn) {
	defer client.Close()
	reply := make([]byte, 64<<10)
	for {
		n, err := server.Read(reply)
		fault := p.nextFault()
		if err != nil || fault == dropRequest || fault == dropReply {
			return
		}
		if fault == truncateReply {
			_, _ = client.Write(reply[:n/2])
			return
		}
		_, _ = client.Write(reply[:n])
	}
}
