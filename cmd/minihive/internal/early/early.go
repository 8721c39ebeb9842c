// Package early puts off the first garbage collection before the libraries are initialized. They allocate nearly the 4 MB at
// which Go would start one, and that takes as long as a small query.
//
// Packages are initialized in the order of their paths, as far as their imports allow. Importing runtime/debug would put this one last.
package early

import (
	"syscall"
	_ "unsafe" // for go:linkname
)

//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) int32

func init() {
	const untilTuned = 400
	if percent, _ := syscall.Getenv("GOGC"); percent == "" {
		setGCPercent(untilTuned)
	}
}
