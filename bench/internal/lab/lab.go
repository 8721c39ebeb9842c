// Package lab runs workloads on minihive and its peers as whole processes, checks their answers and measures them.
package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Options hold for every measurement.
type Options struct {
	Program    string        // the minihive under test; built from this source tree when empty
	ClickHouse string        // the optional second peer; empty when there is none
	Cache      string        // where DuckDB and generated data are kept
	Repeat     int           // timed runs of each query, after one that is only checked
	Timeout    time.Duration // for one run
}

// Lab has the programs, and a scratch directory that lasts until Close.
type Lab struct {
	Options
	scratch    string
	duckDB     string
	warehouses map[warehouseKey]*warehouse
}

// Open makes the cache and the scratch directory. Programs are built when they are first needed.
func Open(options Options) (*Lab, error) {
	cache, err := filepath.Abs(options.Cache)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return nil, err
	}
	options.Cache = cache
	scratch, err := os.MkdirTemp("", "minihive-bench-")
	if err != nil {
		return nil, err
	}
	return &Lab{Options: options, scratch: scratch, warehouses: map[warehouseKey]*warehouse{}}, nil
}

// Close removes the scratch directory.
func (l *Lab) Close() { os.RemoveAll(l.scratch) }

// Scratch returns a new, empty directory.
func (l *Lab) Scratch() (string, error) { return os.MkdirTemp(l.scratch, "") }

// Machine describes the hardware that figures are measured on.
func Machine() string {
	description := fmt.Sprintf("%d cores, %s/%s, %s", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems go without the processor's name
	for line := range strings.Lines(string(info)) {
		key, name, _ := strings.Cut(line, ":")
		if strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(name) + ", " + description
		}
	}
	return description
}
