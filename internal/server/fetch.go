package server

import (
	"context"

	api "github.com/beltran/gohive/hiveserver"
)

const (
	// fetchLog is the FetchType that asks for an operation's log in place of its rows.
	fetchLog = 1
	// A reply ends at the first of these, if the client has not asked for fewer rows.
	mostFetchRows  = 100_000
	mostFetchBytes = 8 << 20
)

func (c *connection) GetResultSetMetadata(_ context.Context, request *api.TGetResultSetMetadataReq) (*api.TGetResultSetMetadataResp, error) {
	o, err := c.finishedOperation(request.OperationHandle)
	if err != nil {
		return &api.TGetResultSetMetadataResp{Status: statusOf(err)}, nil
	}
	return &api.TGetResultSetMetadataResp{Status: statusOf(nil), Schema: schemaOf(o.columns)}, nil
}

// finishedOperation waits for an operation, and returns its error if it failed.
func (c *connection) finishedOperation(handle *api.TOperationHandle) (*operation, error) {
	o, err := c.operation(handle)
	if err != nil {
		return nil, err
	}
	<-o.finished
	return o, o.err
}

func (c *connection) FetchResults(_ context.Context, request *api.TFetchResultsReq) (*api.TFetchResultsResp, error) {
	fetch := c.fetchRows
	if request.FetchType == fetchLog {
		fetch = c.fetchLog
	}
	most := int(min(max(request.MaxRows, 1), mostFetchRows))
	reply, err := fetch(request, most)
	if err != nil {
		reply = &api.TFetchResultsResp{}
	}
	reply.Status = statusOf(err)
	return reply, nil
}

func (c *connection) fetchLog(request *api.TFetchResultsReq, most int) (*api.TFetchResultsResp, error) {
	o, err := c.operation(request.OperationHandle)
	if err != nil {
		return nil, err
	}
	lines := o.log.take(most, request.Orientation == api.TFetchOrientation_FETCH_FIRST)
	column := &api.TColumn{StringVal: &api.TStringColumn{Values: lines}}
	return &api.TFetchResultsResp{HasMoreRows: new(false), Results: &api.TRowSet{Columns: []*api.TColumn{column}}}, nil
}

func (c *connection) fetchRows(request *api.TFetchResultsReq, most int) (*api.TFetchResultsResp, error) {
	o, err := c.finishedOperation(request.OperationHandle)
	if err != nil {
		return nil, err
	}
	goesOn := request.Orientation == api.TFetchOrientation_FETCH_NEXT
	startsAtStart := request.Orientation == api.TFetchOrientation_FETCH_FIRST && o.sent == 0
	if !goesOn && !startsAtStart {
		return nil, unsupported("going back in a result; run the statement again")
	}
	page := newPage(o.columns)
	if err := o.fill(page, most); err != nil {
		o.fail(err)
		return nil, o.err
	}
	rows := &api.TRowSet{StartRowOffset: o.sent, Columns: page.finish()}
	o.sent += int64(page.rows)
	return &api.TFetchResultsResp{HasMoreRows: new(o.batch != nil), Results: rows}, nil
}

func (o *operation) fill(p *page, most int) error {
	for o.batch != nil && p.rows < most && p.bytes < mostFetchBytes {
		end := min(o.batch.Len, o.taken+most-p.rows)
		p.add(o.batch, o.taken, end)
		o.taken = end
		if o.taken < o.batch.Len {
			break
		}
		if err := o.advance(); err != nil {
			return err
		}
	}
	return nil
}
