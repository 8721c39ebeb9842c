package aggregate

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// sets is lists that take each value once. One hash table with open addressing finds the values of all groups.
type sets struct {
	*lists
	slots  []slot  // a power of two of them
	owners []int32 // the group of each value
	hashes []uint64
}

type slot struct {
	hash uint32 // of a group and a value
	link int32  // to the value, or zero if the slot is free
}

func (s *sets) Size() int {
	return s.lists.Size() + sizeOf(s.slots) + sizeOf(s.owners) + sizeOf(s.hashes)
}

func (s *sets) Add(groups []int32, args []*vec.Vector) error {
	s.hashes = vec.Hash(s.hashes, args[:1], len(groups))
	for i, group := range groups {
		if !args[0].IsNull(i) {
			s.insert(group, args[0], i)
		}
	}
	return s.call.CheckValueSize(s.largest)
}

func (s *sets) Merge(groups []int32, state *vec.Vector) error {
	saved := state.Child(0)
	s.hashes = vec.Hash(s.hashes, []*vec.Vector{saved}, saved.Len())
	for i, span := range state.Spans()[:len(groups)] {
		for row := range fn.Entries(span) {
			s.insert(groups[i], saved, row)
		}
	}
	return s.call.CheckValueSize(s.largest)
}

// insert adds a row of source, which has been hashed, to a group that lacks it.
func (s *sets) insert(group int32, source *vec.Vector, row int) {
	if len(s.owners) >= len(s.slots)/4*3 {
		s.growTable()
	}
	hash := uint32(vec.Mix(s.hashes[row], uint64(group)))
	mask := uint32(len(s.slots) - 1)
	at := hash & mask
	for ; s.slots[at].link != 0; at = (at + 1) & mask {
		value := int(s.slots[at].link - 1)
		if s.slots[at].hash == hash && s.owners[value] == group && vec.Compare(s.values, value, source, row) == 0 {
			return
		}
	}
	s.link(group, source, row)
	s.values.AppendRow(source, row)
	s.owners = append(s.owners, group)
	s.slots[at] = slot{hash: hash, link: int32(len(s.owners))}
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
