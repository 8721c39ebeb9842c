package server

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hiveserver"
	"github.com/google/uuid"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

// Results go by column, which came with version 6 of the protocol, in Hive 0.13.
const (
	oldestProtocol = api.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6
	newestProtocol = api.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V11
)

// fetchSizeKey tells Hive's JDBC driver how many rows to ask for at a time.
const fetchSizeKey = "hive.server2.thrift.resultset.default.fetch.size"

type session struct {
	*engine.Session
	operations int // that are open
}

func newIdentifier() *api.THandleIdentifier {
	id, secret := uuid.New(), uuid.New()
	return &api.THandleIdentifier{GUID: id[:], Secret: secret[:]}
}

func keyOf(id *api.THandleIdentifier) string { return string(id.GetGUID()) }

func (c *connection) session(handle *api.TSessionHandle) (*session, error) {
	s := c.sessions[keyOf(handle.GetSessionId())]
	if s == nil {
		return nil, errNoSession
	}
	return s, nil
}

func (c *connection) OpenSession(ctx context.Context, request *api.TOpenSessionReq) (*api.TOpenSessionResp, error) {
	reply := &api.TOpenSessionResp{
		ServerProtocolVersion: min(request.ClientProtocol, newestProtocol),
		Configuration:         map[string]string{fetchSizeKey: "10000"},
	}
	s, err := c.openSession(ctx, request)
	reply.Status = statusOf(err)
	if err == nil {
		reply.SessionHandle = &api.TSessionHandle{SessionId: newIdentifier()}
		c.sessions[keyOf(reply.SessionHandle.SessionId)] = &session{Session: s}
		c.signedIn = true
	}
	return reply, nil
}

func (c *connection) openSession(ctx context.Context, request *api.TOpenSessionReq) (*engine.Session, error) {
	switch {
	case !c.hasSASL && !c.Passwords.admits(request.GetUsername(), request.GetPassword()):
		return nil, &fault{sqlState: "28000", text: errWrongPassword.Error()}
	case request.ClientProtocol < oldestProtocol:
		return nil, unsupported("clients from before Hive 0.13")
	case len(c.sessions) >= c.Limits.Sessions:
		return nil, &fault{sqlState: "08004", text: fmt.Sprintf("a connection may have at most %d sessions", c.Limits.Sessions)}
	}
	s, err := c.NewSession(ctx)
	if err != nil {
		return nil, err
	}
	s.Warn = func(diag.Warning) {}
	user := request.GetUsername()
	if c.hasSASL {
		user = c.user
	}
	err = s.Confine(user, c.Confinement)
	if err == nil {
		err = configure(ctx, s, request.Configuration)
	}
	if err != nil {
		_ = s.Close() // it has no temporary tables yet that could matter more than err
		return nil, err
	}
	return s, nil
}

// configure follows what a client takes from its address: a database, settings and variables.
func configure(ctx context.Context, s *engine.Session, configuration map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(configuration)) {
		var err error
		if key == "use:database" {
			err = s.Do(ctx, "USE "+engine.QuoteName(configuration[key]))
		} else {
			err = s.Configure(strings.TrimPrefix(key, "set:"), configuration[key])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *connection) CloseSession(_ context.Context, request *api.TCloseSessionReq) (*api.TCloseSessionResp, error) {
	_, err := c.session(request.SessionHandle)
	if err == nil {
		err = c.closeSession(keyOf(request.SessionHandle.SessionId))
	}
	return &api.TCloseSessionResp{Status: statusOf(err)}, nil
}

func (c *connection) closeSession(key string) error {
	s := c.sessions[key]
	delete(c.sessions, key)
	for key, o := range c.operations {
		if o.session == s {
			c.closeOperation(key)
		}
	}
	return s.Close()
}

func (c *connection) closeSessions() {
	for key := range c.sessions {
		_ = c.closeSession(key) // a later process removes any temporary files that are left
	}
}

func (c *connection) GetInfo(_ context.Context, request *api.TGetInfoReq) (*api.TGetInfoResp, error) {
	const longestName = 128
	_, err := c.session(request.SessionHandle)
	value := &api.TGetInfoValue{}
	switch request.InfoType {
	case api.TGetInfoType_CLI_SERVER_NAME:
		value.StringValue = new("Hive")
	case api.TGetInfoType_CLI_DBMS_NAME: // tools choose their dialect by it
		value.StringValue = new("Apache Hive")
	case api.TGetInfoType_CLI_DBMS_VER:
		value.StringValue = new("4.0.0-minihive")
	case api.TGetInfoType_CLI_MAX_COLUMN_NAME_LEN, api.TGetInfoType_CLI_MAX_SCHEMA_NAME_LEN, api.TGetInfoType_CLI_MAX_TABLE_NAME_LEN:
		value.LenValue = new(int64(longestName))
	default:
		value.StringValue = new("")
	}
	return &api.TGetInfoResp{Status: statusOf(err), InfoValue: value}, nil
}

func (c *connection) SetClientInfo(_ context.Context, request *api.TSetClientInfoReq) (*api.TSetClientInfoResp, error) {
	_, err := c.session(request.SessionHandle)
	return &api.TSetClientInfoResp{Status: statusOf(err)}, nil
}

func noTokens() *api.TStatus { return statusOf(unsupported("delegation tokens")) }

func (*connection) GetDelegationToken(context.Context, *api.TGetDelegationTokenReq) (*api.TGetDelegationTokenResp, error) {
	return &api.TGetDelegationTokenResp{Status: noTokens()}, nil
}

func (*connection) CancelDelegationToken(context.Context, *api.TCancelDelegationTokenReq) (*api.TCancelDelegationTokenResp, error) {
	return &api.TCancelDelegationTokenResp{Status: noTokens()}, nil
}

func (*connection) RenewDelegationToken(context.Context, *api.TRenewDelegationTokenReq) (*api.TRenewDelegationTokenResp, error) {
	return &api.TRenewDelegationTokenResp{Status: noTokens()}, nil
}
