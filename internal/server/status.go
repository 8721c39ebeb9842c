package server

import (
	"errors"
	"regexp"
	"strings"

	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
)

// fault is an error with the SQLSTATE and the code that Hive gives it. Some clients also go by the words of its text.
type fault struct {
	sqlState string
	code     int32
	text     string
}

func (f *fault) Error() string { return f.text }

var (
	errNoSession   = &fault{sqlState: "08003", text: "Invalid SessionHandle: the session is closed"}
	errNoOperation = &fault{sqlState: "24000", text: "Invalid OperationHandle: the operation is closed"}
	errCancelled   = &fault{sqlState: "01000", text: "Query was cancelled"}
	errTimedOut    = &fault{sqlState: "HYT00", text: "Query timed out"}
)

func unsupported(what string) *fault {
	return &fault{sqlState: "0A000", text: "minihive does not support " + what}
}

const (
	compiling = "Error while compiling statement: FAILED: "
	running   = "Error while processing statement: FAILED: "

	tableNotFoundCode = 10001
	compileErrorCode  = 40000
)

func parseFault(err error) *fault {
	return &fault{sqlState: "42000", code: compileErrorCode, text: compiling + "ParseException " + err.Error()}
}

func semanticFault(err error, statement string) *fault {
	pos, message := diag.Split(err)
	if errors.Is(err, meta.ErrNotFound) && strings.HasPrefix(message, "table ") {
		text := "SemanticException [Error 10001]: Table not found " + nameAt(statement, pos) + "; " + err.Error()
		return &fault{sqlState: "42S02", code: tableNotFoundCode, text: compiling + text}
	}
	return &fault{sqlState: "42000", code: compileErrorCode, text: compiling + "SemanticException " + err.Error()}
}

// nameAt returns a table's name as the statement spells it, but for its quotes.
func nameAt(statement string, pos diag.Pos) string {
	lines := strings.Split(statement, "\n")
	if !pos.Known() || pos.Line > len(lines) {
		return ""
	}
	line := []rune(lines[pos.Line-1])
	rest := string(line[min(max(pos.Column-1, 0), len(line)):])
	name := regexp.MustCompile("^[\\w.`]*").FindString(rest)
	return strings.ReplaceAll(name, "`", "")
}

func asFault(err error) *fault {
	if known, ok := errors.AsType[*fault](err); ok {
		return known
	}
	return &fault{sqlState: "08S01", code: 1, text: running + err.Error()}
}

// statusOf is that of a success if err is nil.
func statusOf(err error) *api.TStatus {
	if err == nil {
		return &api.TStatus{StatusCode: api.TStatusCode_SUCCESS_STATUS}
	}
	f := asFault(err)
	return &api.TStatus{StatusCode: api.TStatusCode_ERROR_STATUS, SqlState: &f.sqlState, ErrorCode: &f.code, ErrorMessage: &f.text}
}
