package fn

import "github.com/minihive/minihive/internal/data/vec"

// KeyMemo computes a function from integers to text once for each integer, for as long as those repeat. Once no new
// ones come, its results are codes into a dictionary, which are also cheaper to read. It serves one goroutine.
type KeyMemo struct {
	table   []keySlot // with open addressing, and at most a quarter full
	results *vec.Dictionary
	entries int
	rows    int // since the table was last emptied
	steady  int // the rows since a key was last added
	rest    int // how many rows to pass up before the next try

	newKeys *vec.Vector
	codes   []int32
}

type keySlot struct {
	key   int64
	code  int32
	taken bool
}

const (
	maxMemoEntries = 1 << 14
	maxMemoBytes   = 2 << 20
	restRows       = 256 * maxMemoEntries
)

// LookUp makes out the results for keys, and NULL for NULL. It reports false if they are better computed one by one.
// compute lends the results for some keys, none of them NULL.
func (m *KeyMemo) LookUp(keys, out *vec.Vector, compute func(keys *vec.Vector) (*vec.Vector, error)) (bool, error) {
	m.judge()
	m.rest -= keys.Len()
	if m.rest >= 0 {
		return false, nil
	}
	m.rest = 0
	m.rows += keys.Len()
	m.findCodes(keys)
	if m.newKeys.Len() > 0 {
		results, err := compute(m.newKeys)
		if err != nil {
			*m = KeyMemo{}
			return false, err
		}
		m.add(results)
		m.steady = 0
	}
	m.steady += keys.Len()
	if m.results == nil { // all keys have been NULL
		return false, nil
	}
	if m.steady >= m.entries {
		out.GatherCodes(m.results, m.codes)
	} else { // a reader's work on each entry would not pay, while the dictionary keeps changing
		out.Gather(m.results.Values, m.codes)
	}
	out.AddNulls(keys)
	return true, nil
}

// judge empties a memo that is full, and rests for a while if too few keys have repeated.
func (m *KeyMemo) judge() {
	if m.results == nil {
		return
	}
	repeats := m.rows - m.entries
	isFull := m.entries > maxMemoEntries || m.results.Values.Size() > maxMemoBytes
	switch {
	case isFull && repeats < 2*m.entries, m.entries > maxMemoEntries/4 && repeats < m.entries/16:
		*m = KeyMemo{rest: restRows}
	case isFull:
		*m = KeyMemo{}
	}
}

// findCodes gives the next codes to the keys that it has not seen, and lists those in newKeys.
func (m *KeyMemo) findCodes(keys *vec.Vector) {
	const firstSlots = 256
	if m.table == nil {
		m.table = make([]keySlot, firstSlots)
		m.newKeys = vec.New(keys.Type)
	}
	m.newKeys.Reset(0)
	m.codes = vec.Resize(m.codes, keys.Len())
	valid := keys.Validity()
	for i, key := range keys.Int64s() {
		if valid.IsNull(i) {
			m.codes[i] = 0
			continue
		}
		slot := slotOf(m.table, key)
		if !slot.taken {
			slot = m.insert(key)
		}
		m.codes[i] = slot.code
	}
}

// slotOf returns the slot that has a key, or else the free one that it would get.
func slotOf(table []keySlot, key int64) *keySlot {
	const goldenRatio = 0x9e3779b97f4a7c15
	for at := uint64(key) * goldenRatio >> 40; ; at++ {
		if slot := &table[at&uint64(len(table)-1)]; slot.key == key || !slot.taken {
			return slot
		}
	}
}

func (m *KeyMemo) insert(key int64) *keySlot {
	if 4*m.entries >= len(m.table) {
		larger := make([]keySlot, 2*len(m.table))
		for _, slot := range m.table {
			if slot.taken {
				*slotOf(larger, slot.key) = slot
			}
		}
		m.table = larger
	}
	slot := slotOf(m.table, key)
	*slot = keySlot{key: key, code: int32(m.entries), taken: true}
	m.entries++
	m.newKeys.Grow(1)
	m.newKeys.Int64s()[m.newKeys.Len()-1] = key
	return slot
}

func (m *KeyMemo) add(results *vec.Vector) {
	var values *vec.Vector
	if m.results == nil {
		values = vec.New(results.Type)
	} else {
		values = m.results.Values
	}
	values.Append(results)
	m.results = &vec.Dictionary{Values: values}
}
