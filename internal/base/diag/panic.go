package diag

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Recover, when deferred, turns a panic into an error: a bug of ours must not end the program that embeds us.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Errorf("internal error in %s: %v", panicSite(), cause).Hint("please report it, with the statement")
	}
}

// panicSite names the two innermost lines of ours on a panicking stack, which is all of it that a report needs.
func panicSite() string {
	const ownFrames = 3 // Callers, panicSite and Recover
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	var sites []string
	for more := true; more && len(sites) < 2; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") {
			sites = append(sites, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(sites, ", ")
}
