// Package metastoretest is a Hive Metastore for tests. It runs in the test's process and listens on the loopback address.
//
// It follows Hive's HMSHandler, HiveAlterHandler and MetastoreDefaultTransformer, with their default settings, for the
// calls that minihive makes. Like a real metastore, it makes and moves folders. Any call can be made to fail.
package metastoretest

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	api "github.com/beltran/gohive/hive_metastore"
)

// Version is a release of Hive.
type Version string

// The versions that a Server can act as.
const (
	Hive2 Version = "2.3"
	Hive3 Version = "3.1"
	Hive4 Version = "4.0.1"
)

// EachVersion runs a subtest for each version, in parallel.
func EachVersion(t *testing.T, test func(t *testing.T, version Version)) {
	for _, version := range []Version{Hive2, Hive3, Hive4} {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			test(t, version)
		})
	}
}

// Fault is what goes wrong with a call.
type Fault string

// The faults. One that strikes after the call lets it take effect first.
const (
	NoFault      Fault = ""
	RefuseBefore Fault = "refuse before"
	RefuseAfter  Fault = "refuse after"
	DropBefore   Fault = "drop before"
	DropAfter    Fault = "drop after"
	// Deny is RefuseBefore with the message of a missing permission.
	Deny Fault = "deny"
)

// Call is a call that has arrived.
type Call struct {
	Method string // such as get_table_req
	Number int    // counts from 0, since the last SetFaults
}

// Server is a running metastore. Its methods are safe for concurrent use.
type Server struct {
	listener net.Listener
	serving  sync.WaitGroup

	mutex  sync.Mutex
	store  *store
	faults func(Call) Fault
	calls  []string
}

// Start starts an empty metastore, with a warehouse in a temporary folder. It stops when the test ends.
func Start(t testing.TB, version Version) *Server {
	return start(t, version, listen(t))
}

// StartTLS is Start for a metastore that speaks only TLS.
func StartTLS(t testing.TB, version Version, certificate tls.Certificate) *Server {
	return start(t, version, tls.NewListener(listen(t), &tls.Config{Certificates: []tls.Certificate{certificate}}))
}

func listen(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func start(t testing.TB, version Version, listener net.Listener) *Server {
	s := &Server{listener: listener, store: newStore(version, t.TempDir())}
	s.serving.Go(func() { s.accept(t.Context()) })
	t.Cleanup(func() {
		listener.Close()
		s.serving.Wait()
	})
	return s
}

// URI is the value for hive.metastore.uris.
func (s *Server) URI() string { return "thrift://" + s.listener.Addr().String() }

// SetFaults has choose decide the fault of every later call, and starts counting calls anew. nil means no faults.
func (s *Server) SetFaults(choose func(Call) Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults = choose
	s.calls = nil
}

// FailMethod gives every later call of one method a fault.
func (s *Server) FailMethod(method string, fault Fault) {
	s.SetFaults(func(call Call) Fault {
		if call.Method == method {
			return fault
		}
		return NoFault
	})
}

// Calls lists the methods that have been called since the last SetFaults.
func (s *Server) Calls() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.calls)
}

func (s *Server) accept(ctx context.Context) {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.serving.Go(func() { s.serve(ctx, conn) })
	}
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	defer stop()
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(conn), &thrift.TConfiguration{TBinaryStrictRead: new(true)})
	for {
		if err := s.serveCall(ctx, protocol); err != nil {
			return
		}
	}
}

var errDropped = errors.New("the connection is to be dropped")

func (s *Server) serveCall(ctx context.Context, protocol thrift.TProtocol) error {
	name, _, sequence, err := protocol.ReadMessageBegin(ctx)
	if err != nil {
		return err
	}
	call := newCall(name, s.store.version)
	if err := call.args.Read(ctx, protocol); err != nil {
		return err
	}

	s.mutex.Lock() // until the answer is written, since it points into the store
	defer s.mutex.Unlock()
	failure := s.run(name, call)
	if errors.Is(failure, errDropped) {
		return failure
	}
	kind, answer := call.answer(failure)
	if err := protocol.WriteMessageBegin(ctx, name, kind, sequence); err != nil {
		return err
	}
	if err := answer.Write(ctx, protocol); err != nil {
		return err
	}
	return protocol.Flush(ctx)
}

// run makes a call, with the fault that has been chosen for it.
func (s *Server) run(name string, call pendingCall) error {
	fault := NoFault
	if s.faults != nil {
		fault = s.faults(Call{Method: name, Number: len(s.calls)})
	}
	s.calls = append(s.calls, name)

	var err error
	if fault == NoFault || fault == RefuseAfter || fault == DropAfter {
		err = call.handle(s.store)
	}
	switch fault {
	case RefuseBefore, RefuseAfter:
		return &api.MetaException{Message: "the test refuses " + name}
	case Deny:
		return &api.MetaException{Message: "java.security.AccessControlException: Permission denied: " + name}
	case DropBefore, DropAfter:
		return errDropped
	default:
		return err
	}
}

// pendingCall is a call of one method, with the generated structs for its arguments and its result.
type pendingCall struct {
	args, result thrift.TStruct
	handle       func(*store) error
}

// answer puts an exception in the result's field for its type. As in Java, one that is not declared is an internal error.
func (c pendingCall) answer(failure error) (thrift.TMessageType, thrift.TStruct) {
	if failure == nil {
		return thrift.REPLY, c.result
	}
	if application, ok := errors.AsType[thrift.TApplicationException](failure); ok {
		return thrift.EXCEPTION, application
	}
	result := reflect.ValueOf(c.result).Elem()
	result.SetZero()
	for _, field := range result.Fields() {
		if field.Type() == reflect.TypeOf(failure) {
			field.Set(reflect.ValueOf(failure))
			return thrift.REPLY, c.result
		}
	}
	return thrift.EXCEPTION, thrift.NewTApplicationException(thrift.INTERNAL_ERROR, failure.Error())
}
