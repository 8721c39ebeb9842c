package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/minihive/minihive/cmd/minihive/internal/early"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/engine"
)

const (
	// headroom is how much garbage may pile up before a collection, so that a small query runs without any.
	headroom = 128 << 20
	// Go collects first when the heap reaches this size, times GOGC/100.
	firstGoal = 4 << 20
	// runtimeReserve is for what no operator accounts for: plans, stacks and the runtime itself.
	runtimeReserve = 48 << 20
	// The heap may pass the memory limit by this fraction of it, so that a query at the limit does not only collect.
	garbageDivisor = 8
)

// tuneCollector trades memory for speed, and returns the function that holds the heap to a session's memory limit.
// GOGC and GOMEMLIMIT in the environment win.
func tuneCollector() func(*engine.Session) {
	if os.Getenv("GOGC") == "" {
		go func() {
			<-early.Done
			pace(firstGoal)
		}()
	}
	var current int64
	return func(s *engine.Session) {
		limit := conf.MemoryLimit.Get(s.Settings)
		if limit != current && os.Getenv("GOMEMLIMIT") == "" {
			current = limit
			debug.SetMemoryLimit(limit + limit/garbageDivisor + runtimeReserve)
		}
	}
}

// pace lets the heap grow by headroom or double, whichever is more, and sets itself to run after the next collection.
func pace(live uint64) {
	const doubling = 100 // percent
	headroomPercent := 100 * headroom / max(live, firstGoal)
	debug.SetGCPercent(int(max(doubling, headroomPercent)))
	garbage := new(*int) // the next collection frees it
	runtime.AddCleanup(garbage, func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}
