// Package early prepares the heap on another core, while the libraries are initialized. They allocate nearly the 4 MB at which
// Go would start a garbage collection, and that takes as long as a small query.
//
// Packages are initialized in the order of their paths, as far as their imports allow. Importing runtime/debug would put this one last.
package early

import (
	"syscall"
	_ "unsafe" // for go:linkname
)

//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) int32

// Done is closed once the heap is prepared, and the collector may be tuned.
var Done = make(chan struct{})

func init() {
	const off, untilTuned = -1, 400
	if percent, _ := syscall.Getenv("GOGC"); percent != "" {
		close(Done)
		return
	}
	setGCPercent(off)
	go func() {
		defer close(Done)
		preferHugePages()
		setGCPercent(untilTuned)
	}()
}
