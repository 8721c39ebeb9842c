package expr

import (
	"hash/maphash"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Set holds expressions that are not Equal to one another, in the order of their arrival. The zero Set is empty.
type Set struct {
	list   []*Expr
	places map[uint64][]int // by hash
}

// NewSet makes the set of exprs.
func NewSet(exprs ...*Expr) *Set {
	set := &Set{}
	for _, e := range exprs {
		set.Add(e)
	}
	return set
}

// Distinct returns exprs without repeats. Volatile expressions are never repeats.
func Distinct(exprs []*Expr) []*Expr {
	if len(exprs) < 2 {
		return exprs
	}
	var seen Set
	return slices.DeleteFunc(slices.Clone(exprs), func(e *Expr) bool {
		before := len(seen.list)
		return seen.Add(e) < before && !e.Volatile()
	})
}

// Add puts e into the set unless it is there already, and returns its place in List.
func (s *Set) Add(e *Expr) int {
	hash := e.Hash()
	if place := s.find(hash, e); place >= 0 {
		return place
	}
	if s.places == nil {
		s.places = map[uint64][]int{}
	}
	s.places[hash] = append(s.places[hash], len(s.list))
	s.list = append(s.list, e)
	return len(s.list) - 1
}

// Has reports whether an expression Equal to e is in the set.
func (s *Set) Has(e *Expr) bool { return len(s.list) > 0 && s.find(e.Hash(), e) >= 0 }

// List returns the set's own list of members.
func (s *Set) List() []*Expr { return s.list }

func (s *Set) find(hash uint64, e *Expr) int {
	for _, place := range s.places[hash] {
		if Equal(s.list[place], e) {
			return place
		}
	}
	return -1
}

var hashSeed = maphash.MakeSeed()

// Hash is the same for Equal expressions, within one process.
func (e *Expr) Hash() uint64 {
	hash := uint64(e.Op)<<32 | uint64(e.Col)
	if e.Op == OpLiteral {
		hash = mixValue(hash, &e.Value)
	}
	for _, arg := range e.Args {
		hash = vec.Mix(hash, arg.Hash())
	}
	return hash
}

func mixValue(hash uint64, value *types.Value) uint64 {
	hash = vec.Mix(hash, value.Num.Lo)
	hash = vec.Mix(hash, uint64(value.Num.Hi))
	hash = vec.Mix(hash, maphash.String(hashSeed, value.Str))
	hash = vec.Mix(hash, vec.FloatBits(value.Float))
	for i := range value.Items {
		hash = mixValue(hash, &value.Items[i])
	}
	return hash
}
