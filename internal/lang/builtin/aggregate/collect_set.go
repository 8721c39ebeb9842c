package aggregate

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// sets is lists that take each value once. One hash table with open addressing finds the values of all groups.
type sets struct {
	*lists
	slots []slot // a power of two of them

	hashes   []uint64
	incoming []candidate
	owners   []int32 // the groups of those among them that seem to be new
	seen     []int32 // the values that the others seem to repeat
	gathered *vec.Vector
}

type slot struct {
	hash  uint32 // of the group and the value
	group int32
	link  int32 // to the value, or zero if the slot is free
}

// candidate is a row of the input that may be new to its group.
type candidate struct {
	hash       uint32
	group, row int32
}

// stepRows is how many candidates have their slots in the cache at once.
const stepRows = 512

func (s *sets) Size() int {
	return s.lists.Size() + sizeOf(s.slots) + sizeOf(s.hashes)
}

func (s *sets) Add(groups []int32, args []*vec.Vector) error {
	s.hashes = vec.Hash(s.hashes, args[:1], len(groups))
	for i, group := range groups {
		if !args[0].IsNull(i) {
			s.offer(group, args[0], i)
		}
	}
	s.insertIncoming(args[0])
	return s.call.CheckValueSize(s.largest)
}

func (s *sets) Merge(groups []int32, state *vec.Vector) error {
	saved := state.Child(0)
	s.hashes = vec.Hash(s.hashes, []*vec.Vector{saved}, saved.Len())
	for i, span := range state.Spans()[:len(groups)] {
		for row := range fn.Entries(span) {
			s.offer(groups[i], saved, row)
		}
	}
	s.insertIncoming(saved)
	return s.call.CheckValueSize(s.largest)
}

// offer queues a row of source, which has been hashed, for a group.
func (s *sets) offer(group int32, source *vec.Vector, row int) {
	s.incoming = append(s.incoming, candidate{hash: uint32(vec.Mix(s.hashes[row], uint64(group))), group: group, row: int32(row)})
	if len(s.incoming) == stepRows {
		s.insertIncoming(source)
	}
}

func (s *sets) insertIncoming(source *vec.Vector) {
	for len(s.previous)+len(s.incoming) >= len(s.slots)/4*3 {
		s.growTable()
	}
	s.preload()
	for _, c := range s.incoming {
		s.insert(c, source)
	}
	s.incoming = s.incoming[:0]
}

// preload brings into the cache what inserting the candidates will read, in loops whose misses overlap.
func (s *sets) preload() {
	const cachedSlots = 1 << 14
	if len(s.slots) <= cachedSlots {
		return
	}
	mask := uint32(len(s.slots) - 1)
	for _, c := range s.incoming {
		s.loaded += uint64(s.slots[c.hash&mask].hash)
	}
	s.owners = s.owners[:0]
	s.seen = s.seen[:0]
	for _, c := range s.incoming {
		if link := s.slots[s.seek(c, c.hash)].link; link != 0 {
			s.seen = append(s.seen, link-1)
		} else {
			s.owners = append(s.owners, c.group)
		}
	}
	s.preloadGroups(s.owners)
	if s.values.Type.IsNested() {
		return
	}
	if s.gathered == nil {
		s.gathered = vec.New(s.values.Type)
	}
	s.gathered.Gather(s.values, s.seen)
}

// seek returns the first slot, from `at` on, that is free or has the candidate's hash and group.
func (s *sets) seek(c candidate, at uint32) uint32 {
	mask := uint32(len(s.slots) - 1)
	for at &= mask; s.slots[at].link != 0; at = (at + 1) & mask {
		if s.slots[at].hash == c.hash && s.slots[at].group == c.group {
			break
		}
	}
	return at
}

// insert adds a candidate to its group, unless that has the value.
func (s *sets) insert(c candidate, source *vec.Vector) {
	at := s.seek(c, c.hash)
	for ; s.slots[at].link != 0; at = s.seek(c, at+1) {
		if vec.Compare(s.values, int(s.slots[at].link-1), source, int(c.row)) == 0 {
			return
		}
	}
	s.link(c.group, source, int(c.row))
	s.values.AppendRow(source, int(c.row))
	s.slots[at] = slot{hash: c.hash, group: c.group, link: int32(len(s.previous))}
}

func (s *sets) growTable() {
	const fewestSlots = 16
	old := s.slots
	s.slots = make([]slot, max(fewestSlots, 2*len(old)))
	mask := uint32(len(s.slots) - 1)
	for _, taken := range old {
		if taken.link == 0 {
			continue
		}
		at := taken.hash & mask
		for s.slots[at].link != 0 {
			at = (at + 1) & mask
		}
		s.slots[at] = taken
	}
}
