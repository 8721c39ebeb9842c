// Package resource keeps account of the memory that one statement holds.
package resource

import "sync/atomic"

// Budget is a statement's memory limit. It is safe for concurrent use.
type Budget struct {
	limit int64
	used  atomic.Int64
}

// NewBudget makes a budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Limit is the size of the budget.
func (b *Budget) Limit() int64 { return b.limit }

// Reserve starts an empty reservation.
func (b *Budget) Reserve() *Reservation { return &Reservation{budget: b} }

// Reservation is the part of a budget that one goroutine's structure holds.
type Reservation struct {
	budget *Budget
	size   int64
}

// Resize records that the structure now holds size bytes. It reports false if the statement is over its limit, and
// the holder should then spill or flush what it can.
func (r *Reservation) Resize(size int) bool {
	used := r.budget.used.Add(int64(size) - r.size)
	r.size = int64(size)
	return used <= r.budget.limit
}

// Size is what the structure held when it last said.
func (r *Reservation) Size() int { return int(r.size) }

// Release gives the memory back.
func (r *Reservation) Release() { r.Resize(0) }
