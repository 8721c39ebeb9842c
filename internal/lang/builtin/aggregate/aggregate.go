// Package aggregate has the functions that make one value of many rows.
//
// An accumulator keeps the state of all its groups in a few flat slices, so that a million groups are not a million
// objects, and its Size is what those slices hold.
package aggregate

import (
	"slices"
	"unsafe"

	"github.com/minihive/minihive/internal/lang/fn"
)

// Functions declares the family.
func Functions() []*fn.Function {
	return slices.Concat(counts(), totals(), extremes(), collectors(), statistics(), percentiles(), histograms(), ngrams())
}

// binder checks a call of an aggregate, and picks the types and the code for it.
type binder = func(call fn.Call) (*fn.Aggregate, error)

// extend lengthens s to n with zero values. Doubling copies less than append does for large slices.
func extend[T any](s []T, n int) []T {
	if n > cap(s) {
		s = append(make([]T, 0, max(n, 2*cap(s))), s...)
	}
	return s[:max(n, len(s))]
}

// sizeOf is how many bytes s holds on to.
func sizeOf[T any](s []T) int {
	var element T
	return cap(s) * int(unsafe.Sizeof(element))
}
