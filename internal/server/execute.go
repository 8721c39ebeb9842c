package server

import (
	"context"
	"errors"
	"slices"
	"time"

	api "github.com/beltran/gohive/hiveserver"
	"github.com/google/uuid"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/sql"
)

// ExecuteStatement binds a statement at once, as Hive does, and may then let it run on.
func (c *connection) ExecuteStatement(_ context.Context, request *api.TExecuteStatementReq) (*api.TExecuteStatementResp, error) {
	o, err := c.newOperation(request.SessionHandle, api.TOperationType_EXECUTE_STATEMENT)
	if err != nil {
		return &api.TExecuteStatementResp{Status: statusOf(err)}, nil
	}
	if request.QueryTimeout > 0 {
		limit := time.Duration(min(request.QueryTimeout, longestTimeout)) * time.Second
		o.timeout = time.AfterFunc(limit, func() { o.cancel(errTimedOut) })
	}
	start, err := o.prepare(request)
	if err == nil && request.RunAsync {
		go o.complete(start)
		return &api.TExecuteStatementResp{Status: statusOf(nil), OperationHandle: o.handle}, nil
	}
	if err != nil {
		start = func() (*engine.Result, error) { return nil, err }
	}
	handle, status := c.completeNow(o, start)
	return &api.TExecuteStatementResp{Status: status, OperationHandle: handle}, nil
}

// longestTimeout is a year, in seconds.
const longestTimeout = 365 * 24 * 60 * 60

// completeNow forgets an operation that fails, since the client gets no handle by which to close it.
func (c *connection) completeNow(o *operation, start starter) (*api.TOperationHandle, *api.TStatus) {
	o.complete(start)
	if o.err != nil {
		c.closeOperation(keyOf(o.handle.OperationId))
		return nil, statusOf(o.err)
	}
	o.handle.HasResultSet = len(o.columns) > 0
	return o.handle, statusOf(nil)
}

// starter starts a statement that has been bound. It must be called.
type starter = func() (*engine.Result, error)

func started(result *engine.Result) starter {
	return func() (*engine.Result, error) { return result, nil }
}

// prepare carries out a statement that changes the session. Any other it binds in a fork, beside which the next may run.
func (o *operation) prepare(request *api.TExecuteStatementReq) (starter, error) {
	o.session.Warn = o.log.warn
	fork := o.session.Fork()
	for key, value := range request.ConfOverlay {
		if err := fork.Set(key, value); err != nil {
			return nil, semanticFault(err, "")
		}
	}
	statement, found, err := onlyStatement(fork, request.Statement)
	if err != nil {
		return nil, semanticFault(err, "")
	}
	if !found {
		return started(&engine.Result{Rows: meta.NoRows()}), nil
	}
	if statement.IsLocal() {
		return o.changeSession(statement, request.Statement)
	}
	tree, err := statement.TreeContext(o.ctx)
	if err != nil {
		return nil, parseFault(err)
	}
	if engine.ChangesOnlySession(tree) {
		return o.changeSession(statement, request.Statement)
	}
	prepared, err := fork.Prepare(o.ctx, tree)
	if err != nil {
		return nil, semanticFault(err, request.Statement)
	}
	o.progress.Watch(prepared)
	o.handle.HasResultSet = yieldsRows(prepared, statement)
	return func() (*engine.Result, error) { return prepared.Run(o.ctx) }, nil
}

func onlyStatement(s *engine.Session, text string) (statement engine.Statement, found bool, err error) {
	if len(sql.Split(text)) > 1 {
		return statement, false, errors.New("send one statement at a time")
	}
	err = s.Each(engine.Script{Text: text}, func(ready engine.Statement, err error) error {
		statement = ready
		found = true
		return err
	})
	return statement, found, err
}

func (o *operation) changeSession(statement engine.Statement, text string) (starter, error) {
	result, err := o.session.Execute(o.ctx, statement)
	if err != nil {
		return nil, semanticFault(err, text)
	}
	o.handle.HasResultSet = len(result.Columns()) > 0
	return started(result), nil
}

func yieldsRows(p *engine.Prepared, statement engine.Statement) bool {
	switch {
	case p.Explain != nil:
		return true
	case p.Graph != nil:
		return slices.ContainsFunc(p.Graph.Sinks, func(sink *ir.Op) bool { return sink.Desc.(*ir.FileSink).Target == nil })
	default:
		return slices.Contains([]string{"show", "describe", "desc"}, statement.Verb())
	}
}

// longPoll is how long a request for the status waits for the end. Hive's JDBC driver asks without a pause, and can
// cancel only between two requests.
const longPoll = 100 * time.Millisecond

func (c *connection) GetOperationStatus(_ context.Context, request *api.TGetOperationStatusReq) (*api.TGetOperationStatusResp, error) {
	o, err := c.operation(request.OperationHandle)
	if err != nil {
		return &api.TGetOperationStatusResp{Status: statusOf(err)}, nil
	}
	reply := &api.TGetOperationStatusResp{
		Status: statusOf(nil), OperationState: new(api.TOperationState_RUNNING_STATE),
		OperationStarted: new(o.began.UnixMilli()), HasResultSet: &o.handle.HasResultSet,
	}
	if o.isFinishedWithin(longPoll) {
		o.describeOutcome(reply)
	}
	if request.GetGetProgressUpdate() {
		reply.ProgressUpdateResponse = o.progressUpdate(*reply.OperationState == api.TOperationState_RUNNING_STATE)
	}
	return reply, nil
}

func (o *operation) describeOutcome(reply *api.TGetOperationStatusResp) {
	reply.OperationCompleted = new(o.ended.UnixMilli())
	switch {
	case o.err == nil:
		*reply.OperationState = api.TOperationState_FINISHED_STATE
		return
	case errors.Is(o.err, errCancelled):
		*reply.OperationState = api.TOperationState_CANCELED_STATE
	case errors.Is(o.err, errTimedOut):
		*reply.OperationState = api.TOperationState_TIMEDOUT_STATE
	default:
		*reply.OperationState = api.TOperationState_ERROR_STATE
	}
	status := statusOf(o.err)
	reply.SqlState = status.SqlState
	reply.ErrorCode = status.ErrorCode
	reply.ErrorMessage = status.ErrorMessage
}

// progressUpdate tells how far the scan at hand has come. It has no table of tasks, which beeline would expect to be Tez's.
func (o *operation) progressUpdate(isRunning bool) *api.TProgressUpdateResp {
	update := &api.TProgressUpdateResp{Status: api.TJobExecutionStatus_NOT_AVAILABLE, StartTime: o.began.UnixMilli()}
	table, share, isScanning := o.progress.Scan()
	switch {
	case !isRunning:
		update.ProgressedPercentage = 1
	case isScanning:
		update.Status = api.TJobExecutionStatus_IN_PROGRESS
		update.ProgressedPercentage = share
		update.FooterSummary = "scanning " + table
	}
	return update
}

func (c *connection) CancelOperation(_ context.Context, request *api.TCancelOperationReq) (*api.TCancelOperationResp, error) {
	o, err := c.operation(request.OperationHandle)
	if err == nil {
		o.stop()
	}
	return &api.TCancelOperationResp{Status: statusOf(err)}, nil
}

func (c *connection) CloseOperation(_ context.Context, request *api.TCloseOperationReq) (*api.TCloseOperationResp, error) {
	_, err := c.operation(request.OperationHandle)
	if err == nil {
		c.closeOperation(keyOf(request.OperationHandle.OperationId))
	}
	return &api.TCloseOperationResp{Status: statusOf(err)}, nil
}

func (c *connection) GetQueryId(_ context.Context, request *api.TGetQueryIdReq) (*api.TGetQueryIdResp, error) {
	o, err := c.operation(request.OperationHandle)
	if err != nil {
		return nil, err
	}
	return &api.TGetQueryIdResp{QueryId: "minihive_" + uuid.UUID(o.handle.OperationId.GUID).String()}, nil
}
