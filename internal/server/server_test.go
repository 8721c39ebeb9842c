package server

import (
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	api "github.com/beltran/gohive/hiveserver"
	"golang.org/x/crypto/bcrypt"
)

const createTyped = `CREATE TABLE typed STORED AS PARQUET AS SELECT true a, 1Y b, 2S c, 3 d, 4L e, cast(0.1 AS FLOAT) f, 0.5D g, cast(1.5 AS DECIMAL(5,2)) h, 'é' i,
	cast('x' AS CHAR(2)) j, binary('AB') k, DATE '2024-02-29' l, TIMESTAMP '2024-02-29 08:00:00.5' m, array(1) n,
	map('k', 2) o, named_struct('p', 3) p`

func TestEveryTypeArrives(t *testing.T) {
	c := start(t, nil).connect()
	c.wantRows(createTyped)
	c.wantRows("INSERT INTO typed (d) VALUES (NULL);")
	c.wantRows("SELECT *, NULL, INTERVAL 2 DAY FROM typed ORDER BY d NULLS LAST",
		`true | 1 | 2 | 3 | 4 | 0.1 | 0.5 | 1.50 | é | x  | [65 66] | 2024-02-29 | 2024-02-29 08:00:00.5 | [1] | {"k":2} | {"p":3}`+
			" | NULL | 2 00:00:00.000000000",
		strings.Repeat("NULL | ", 17)+"2 00:00:00.000000000")

	handle, err := c.submit("SELECT h FROM typed", true)
	check(t, err)
	reply, err := c.GetResultSetMetadata(t.Context(), &api.TGetResultSetMetadataReq{OperationHandle: handle})
	check(t, err)
	decimal := reply.Schema.Columns[0].TypeDesc.Types[0].PrimitiveEntry
	if decimal.Type != api.TTypeId_DECIMAL_TYPE || decimal.TypeQualifiers.Qualifiers[api.SCALE].GetI32Value() != 2 {
		t.Errorf("got the type %v", decimal)
	}
}

func TestRowsStreamInPages(t *testing.T) {
	rows, err := start(t, nil).connect().query("SELECT n, if(n % 3 = 0, NULL, concat('v', n)) FROM " + numbers(5000) + " t")
	check(t, err)
	for n, got := range rows {
		want := fmt.Sprintf("%d | v%d", n, n)
		if n%3 == 0 {
			want = fmt.Sprintf("%d | NULL", n)
		}
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	if len(rows) != 5000 {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestHandleSaysWhetherThereAreRows(t *testing.T) {
	c := start(t, nil).connect()
	for _, statement := range []string{
		"CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)", "SET a=b", "USE default", "ANALYZE TABLE t COMPUTE STATISTICS", "-- nothing",
		"SELECT a FROM t", "SET a", "SHOW TABLES", "DESC t", "EXPLAIN DROP TABLE t", "/* a hint */ SHOW DATABASES",
	} {
		handle, err := c.submit(statement, true)
		check(t, err)
		rows, err := c.readAll(handle)
		if err != nil || handle.HasResultSet != (len(rows) > 0) {
			t.Errorf("%s: said %v, but gave %q, %v", statement, handle.HasResultSet, rows, err)
		}
	}
}

func TestErrorsHaveHivesStates(t *testing.T) {
	c := start(t, nil).connect()
	c.wantError("SELEC 1", "42000 Error while compiling statement: FAILED: ParseException line 1:1")
	c.wantError("SELECT nothing", "42000 Error while compiling statement: FAILED: SemanticException")
	c.wantError("DESCRIBE `default`.`gone`", "42S02 Error while compiling statement: FAILED: SemanticException [Error 10001]: "+
		"Table not found default.gone")
	c.wantError("SELECT assert_true(n < 4000) FROM "+numbers(5000)+" t", "08S01 Error while processing statement")
	c.wantError("SELECT 1; SELECT 2", "one statement at a time")
	c.wantRows("SELECT 1", "1")
}

func TestEachConnectionHasItsOwnState(t *testing.T) {
	s := start(t, nil)
	s.runAsOwner("CREATE DATABASE shop")
	first, err := s.dial("ann", "any", map[string]string{"use:database": "shop", "set:hivevar:n": "7", "set:hiveconf:a": "b"})
	check(t, err)
	first.wantRows("CREATE TEMPORARY TABLE t AS SELECT ${n} n")
	first.wantRows("SELECT n, current_database(), current_user(), '${hiveconf:a}' FROM t", "7 | shop | ann | b")

	second := s.connect()
	second.wantError("SELECT * FROM shop.t", "42S02")
	second.wantRows("SET a", "a is undefined")
	handle, err := first.submit("SELECT 1", true)
	check(t, err)
	if _, err := second.fetch(handle, 1, 0); err == nil {
		t.Error("another connection read the rows")
	}
}

func TestWarningsReachTheLog(t *testing.T) {
	c := start(t, nil).connect()
	handle, err := c.submit("SELECT '${day}'", false)
	check(t, err)
	lines, err := c.fetch(handle, 10, fetchLog)
	if err != nil || len(lines) != 2 || !strings.Contains(lines[0], "WARN  : variable ${day} is not defined") {
		t.Errorf("got %q, %v", lines, err)
	}
}

func TestCancelAndTimeout(t *testing.T) {
	c := start(t, nil).connect()
	handle, err := c.submit(endless, true)
	check(t, err)
	if state := c.state(handle); state != api.TOperationState_RUNNING_STATE {
		t.Errorf("got %v", state)
	}
	_, err = c.CancelOperation(t.Context(), &api.TCancelOperationReq{OperationHandle: handle})
	if state := c.state(handle); err != nil || state != api.TOperationState_CANCELED_STATE {
		t.Errorf("got %v, %v", state, err)
	}
	reply, err := c.ExecuteStatement(t.Context(), &api.TExecuteStatementReq{SessionHandle: c.session, Statement: endless, QueryTimeout: 1})
	if err != nil || reply.Status.GetSqlState() != "HYT00" {
		t.Errorf("got %v, %v", reply, err)
	}
}

func TestAVanishedClientLetsGoOfItsTables(t *testing.T) {
	s := start(t, nil)
	s.runAsOwner("CREATE TABLE t AS SELECT 1 a")
	c := s.connect()
	_, err := c.submit("INSERT INTO t "+endless, true)
	check(t, err)
	c.socket.Close()
	s.runAsOwner("SET minihive.lock.timeout=60; INSERT INTO t VALUES (2)")
	s.connect().wantRows("SELECT sum(a) FROM t", "3")
}

func TestMetadataCalls(t *testing.T) {
	s := start(t, nil)
	s.runAsOwner(`CREATE DATABASE shop; CREATE TABLE shop.a_b (price DECIMAL(7,2) COMMENT 'in euros') PARTITIONED BY (dt STRING);
		CREATE TABLE shop.axb (n INT); CREATE VIEW shop.v AS SELECT 1`)
	c := s.connect()
	want := func(handle *api.TOperationHandle, starts ...string) {
		t.Helper()
		rows, err := c.readAll(handle)
		if err != nil || !slices.EqualFunc(rows, starts, strings.HasPrefix) {
			t.Errorf("got %q, %v, want %q", rows, err, starts)
		}
	}
	ctx := t.Context()
	schemas, err := c.GetSchemas(ctx, &api.TGetSchemasReq{SessionHandle: c.session})
	check(t, err)
	want(schemas.OperationHandle, "default", "shop")
	tables, err := c.GetTables(ctx, &api.TGetTablesReq{SessionHandle: c.session, TableTypes: []string{"TABLE"}})
	check(t, err)
	want(tables.OperationHandle, " | shop | a_b | TABLE", " | shop | axb | TABLE")
	columns, err := c.GetColumns(ctx, &api.TGetColumnsReq{SessionHandle: c.session, TableName: new(api.TPatternOrIdentifier(`A\_%`))})
	check(t, err)
	want(columns.OperationHandle,
		"NULL | shop | a_b | price | 3 | DECIMAL(7,2) | 7 | NULL | 2 | 10 | 1 | in euros", "NULL | shop | a_b | dt | 12 | STRING")
	functions, err := c.GetFunctions(ctx, &api.TGetFunctionsReq{SessionHandle: c.session, FunctionName: "l_ad"})
	check(t, err)
	want(functions.OperationHandle, "NULL | NULL | lead", "NULL | NULL | lpad")
}

func TestPasswordsAndTLS(t *testing.T) {
	hash, err := bcrypt.GenerateFromPassword([]byte("made-up"), bcrypt.MinCost)
	check(t, err)
	certified := httptest.NewTLSServer(nil) // for its certificate
	certified.Close()
	s := start(t, func(_ string, config *Config) {
		config.TLS = &tls.Config{Certificates: certified.TLS.Certificates}
		config.Passwords, err = ParsePasswords("# users\r\nann:" + string(hash) + "\r\n")
		check(t, err)
	})
	for _, test := range []struct {
		user, password string
		admitted       bool
	}{{"ann", "made-up", true}, {"ann", "wrong", false}, {"bob", "made-up", false}, {"ann", "", false}} {
		socket, err := tls.Dial("tcp", s.address, &tls.Config{InsecureSkipVerify: true})
		check(t, err)
		if _, err := s.openOver(socket, test.user, test.password, nil); (err == nil) != test.admitted {
			t.Errorf("%+v: got %v", test, err)
		}
		socket.Close()
	}
	if _, err := s.dial("ann", "made-up", nil); err == nil {
		t.Error("a client without TLS was served")
	}
	if (Config{}).Check(&net.TCPAddr{IP: net.IPv4zero}) == nil {
		t.Error("every address would be served without passwords")
	}
}

// wantHangUp sends bytes, and waits for the server to close the connection.
func (s *testServer) wantHangUp(sent []byte) {
	s.Helper()
	socket, err := net.Dial("tcp", s.address)
	check(s.T, err)
	defer socket.Close()
	check(s.T, socket.SetDeadline(time.Now().Add(time.Minute)))
	_, _ = socket.Write(sent) // it may have hung up already
	if _, err := io.Copy(io.Discard, socket); err != nil && strings.Contains(err.Error(), "timeout") {
		s.Errorf("the server still waits after %q", sent)
	}
}

func TestLimits(t *testing.T) {
	s := start(t, func(_ string, config *Config) {
		config.Limits.Connections = 1
		config.Limits.Operations = 2
		config.Limits.MessageBytes = 1000
	})
	c := s.connect()
	if _, err := s.dial("bob", "", nil); err == nil {
		t.Error("a second connection was served")
	}
	for i := range 3 {
		if _, err := c.submit("SELECT 1", false); (err == nil) != (i < 2) {
			t.Errorf("statement %d: %v", i, err)
		}
	}
	if _, err := c.submit("SELECT '"+strings.Repeat("x", 1000)+"'", false); err == nil || strings.Contains(err.Error(), "HY014") {
		t.Errorf("a long message was read: %v", err)
	}

	impatient := start(t, func(_ string, config *Config) { config.Limits.SignIn = time.Millisecond })
	impatient.wantHangUp(nil)
	idle := start(t, func(_ string, config *Config) { config.Limits.Idle = 200 * time.Millisecond }).connect()
	if _, err := idle.socket.Read(make([]byte, 1)); err == nil {
		t.Error("an idle connection got bytes")
	}
}

func TestBrokenClientsDisturbNobody(t *testing.T) {
	s := start(t, nil)
	s.runAsOwner("CREATE TABLE t STORED AS PARQUET AS SELECT n FROM " + numbers(20_000) + " t")
	s.wantHangUp([]byte("GET / HTTP/1.1\r\n\r\n"))
	s.wantHangUp([]byte("\x01\xff\xff\xff\xff"))
	s.wantHangUp([]byte("\x01\x00\x00\x00\x06GSSAPI"))
	openSession := "\x80\x01\x00\x01\x00\x00\x00\x0bOpenSession\x00\x00\x00\x01\x0c\x00\x01"
	s.wantHangUp(binary.BigEndian.AppendUint32([]byte(openSession+"\x0d\x00\x04\x0b\x0b"), 1<<31-1)) // a map of that many entries

	var clients sync.WaitGroup
	for seed := range uint64(16) {
		c := s.connect()
		clients.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			c.wantRows("SELECT sum(n) FROM t", "199990000")
			if handle, err := c.submit("SELECT n FROM t", true); err == nil {
				_, _ = c.fetch(handle, 10, 0)
			}
			noise := []byte(openSession)
			for range random.IntN(40) {
				noise = append(noise, byte(random.IntN(16)))
			}
			_, _ = c.socket.Write(noise)
			c.socket.Close()
		})
	}
	clients.Wait()
	s.connect().wantRows("INSERT OVERWRITE TABLE t VALUES (1)")
}
