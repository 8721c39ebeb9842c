package spark

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/base/rpc"
)

const (
	fetchRows   = 10_000
	longestPoll = 200 * time.Millisecond
)

// session runs statements one after another. Its settings and temporary views end with it.
type session struct {
	*connection
	handle  *hiveserver.TSessionHandle
	running atomic.Pointer[hiveserver.TOperationHandle]
}

// withSession runs work in a new session. If ctx ends first, Spark is told to cancel what runs.
func withSession(ctx context.Context, spark server, work func(*session) error) error {
	c, err := spark.dial(ctx, callTimeout)
	if err != nil {
		return err
	}
	defer c.Close()
	s := &session{connection: c}
	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(cancelled)
		s.cancel()
	})
	err = s.run(work)
	if !stop() {
		<-cancelled
		return ctx.Err()
	}
	return err
}

func (s *session) run(work func(*session) error) error {
	configuration := map[string]string{}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		configuration["set:hiveconf:"+key] = value
	}
	opened, err := call(s.connection, s.OpenSession, &hiveserver.TOpenSessionReq{
		ClientProtocol: hiveserver.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V8, Username: new(rpc.User()), Configuration: configuration,
	})
	if err != nil {
		return err
	}
	s.handle = opened.SessionHandle
	err = work(s)
	// The server also closes the session, with all that runs in it, when the connection drops.
	s.SetTimeout(cancelTimeout)
	_, _ = call(s.connection, s.CloseSession, &hiveserver.TCloseSessionReq{SessionHandle: s.handle})
	return err
}

// cancel needs a connection of its own, since the session's may be waiting for an answer.
func (s *session) cancel() {
	defer s.Close()
	operation := s.running.Load()
	if operation == nil {
		return
	}
	other, err := s.dial(context.Background(), cancelTimeout)
	if err != nil {
		return
	}
	defer other.Close()
	_, _ = call(other, other.CancelOperation, &hiveserver.TCancelOperationReq{OperationHandle: operation})
}

// execute runs a statement until its rows, if any, can be fetched.
func (s *session) execute(statement string) error {
	started, err := call(s.connection, s.ExecuteStatement,
		&hiveserver.TExecuteStatementReq{SessionHandle: s.handle, Statement: statement, RunAsync: true})
	if err != nil {
		return err
	}
	s.running.Store(started.OperationHandle)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPoll) {
		status, err := call(s.connection, s.GetOperationStatus,
			&hiveserver.TGetOperationStatusReq{OperationHandle: started.OperationHandle})
		if err != nil {
			return err
		}
		switch state := status.GetOperationState(); state {
		case hiveserver.TOperationState_FINISHED_STATE:
			return nil
		case hiveserver.TOperationState_INITIALIZED_STATE, hiveserver.TOperationState_PENDING_STATE,
			hiveserver.TOperationState_RUNNING_STATE:
			time.Sleep(pause)
		default:
			return s.failure(cmp.Or(status.GetErrorMessage(), "the statement ended in "+state.String()))
		}
	}
}

// fetch hands over the rows of the last statement, whose columns must all be strings, a page at a time.
func (s *session) fetch(emit func([]*hiveserver.TStringColumn) error) error {
	s.SetTimeout(fetchTimeout)
	defer s.SetTimeout(callTimeout)
	for {
		page, err := call(s.connection, s.FetchResults,
			&hiveserver.TFetchResultsReq{OperationHandle: s.running.Load(), MaxRows: fetchRows})
		if err != nil {
			return err
		}
		var columns []*hiveserver.TStringColumn
		for _, column := range cmp.Or(page.Results, &hiveserver.TRowSet{}).Columns {
			if column.StringVal == nil {
				return s.failure("a column came back in an unexpected type")
			}
			columns = append(columns, column.StringVal)
		}
		if len(columns) == 0 || len(columns[0].Values) == 0 {
			return nil
		}
		if err := emit(columns); err != nil {
			return err
		}
	}
}
