package resource

import "sync/atomic"

// Budget keeps account of one statement's memory, as a part of the pool's. It is safe for concurrent use.
type Budget struct {
	pool  *pool
	limit int64
	used  atomic.Int64
}

// Unaccounted returns a budget that counts against no statement, for reading metadata while a statement is planned.
func Unaccounted() *Budget { return &Budget{pool: &pool{}, limit: maxReserved} }

// Limit is the statement's memory limit.
func (b *Budget) Limit() int64 { return b.limit }

// Used is how much the statement's reservations hold.
func (b *Budget) Used() int64 { return b.used.Load() }

// Allowance is how much the statement's reservations may hold, given the other statements that are running.
func (b *Budget) Allowance() int64 {
	fairPart := b.poolLimit() / max(b.pool.sharers.Load(), 1)
	return min(reservable(min(b.limit, fairPart)), maxReserved)
}

// maxReserved keeps a statement's rows in memory few enough to be numbered in 32 bits.
const maxReserved = 64 << 30

func (b *Budget) poolLimit() int64 { return max(b.pool.memoryLimit.Load(), b.limit) }

// reservable leaves a third of a limit for what is not counted: batches in flight, and garbage not yet collected.
func reservable(limit int64) int64 { return limit / 3 * 2 }

// add reports whether the statement and the pool are both within their limits afterwards.
func (b *Budget) add(bytes int64) bool {
	own := b.used.Add(bytes)
	all := b.pool.memoryUsed.Add(bytes)
	return b.permits(own, all)
}

// permits reports whether the statement may hold own bytes while the pool holds all.
func (b *Budget) permits(own, all int64) bool {
	return own <= min(reservable(b.limit), maxReserved) && all <= reservable(b.poolLimit())
}

// releaseAll frees what the reservations of a finished statement still hold.
func (b *Budget) releaseAll() { b.pool.memoryUsed.Add(-b.used.Swap(0)) }

// Reserve starts an empty reservation. It is good until [Share.Run] returns.
func (b *Budget) Reserve() *Reservation { return &Reservation{budget: b} }

// Reservation is the part of a budget that one goroutine's structure holds.
type Reservation struct {
	budget *Budget
	size   int64
}

// Resize records that the structure now holds size bytes. It reports false if the statement or the pool is over its
// limit, and the holder should then spill or flush what it can.
func (r *Reservation) Resize(size int) bool {
	growth := int64(size) - r.size
	r.size = int64(size)
	return r.budget.add(growth)
}

// TryResize is Resize for memory that is still to be allocated. It changes nothing if there is no room.
func (r *Reservation) TryResize(size int) bool {
	budget := r.budget
	growth := int64(size) - r.size
	if !budget.permits(budget.used.Load()+growth, budget.pool.memoryUsed.Load()+growth) {
		return false
	}
	held := r.Size()
	if !r.Resize(size) { // another goroutine took the room first
		r.Resize(held)
		return false
	}
	return true
}

// Size is what the structure held when it last said.
func (r *Reservation) Size() int { return int(r.size) }

// Release gives the memory back.
func (r *Reservation) Release() { r.Resize(0) }
