package bolt

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// store is an ordered map with transactions.
type store interface {
	view(work func(pairs) error) error
	// update keeps what work did only if that returns nil.
	update(work func(pairs) error) error
}

// pairs is a store during a transaction. The values that it lends are good until that ends.
type pairs interface {
	get(key string) []byte
	put(key string, value []byte) error
	remove(key string) error
	// scan yields, in order, the keys that start with prefix, less the prefix. The store must not change meanwhile.
	scan(prefix string) iter.Seq2[string, []byte]
}

type memoryStore struct {
	mutex sync.RWMutex
	pairs memoryPairs
}

func (s *memoryStore) view(work func(pairs) error) error {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return work(s.pairs)
}

func (s *memoryStore) update(work func(pairs) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	draft := maps.Clone(s.pairs)
	err := work(draft)
	if err == nil {
		s.pairs = draft
	}
	return err
}

type memoryPairs map[string][]byte

func (m memoryPairs) get(key string) []byte { return m[key] }

func (m memoryPairs) put(key string, value []byte) error {
	m[key] = value
	return nil
}

func (m memoryPairs) remove(key string) error {
	delete(m, key)
	return nil
}

func (m memoryPairs) scan(prefix string) iter.Seq2[string, []byte] {
	var keys []string
	for key := range m {
		if rest, found := strings.CutPrefix(key, prefix); found {
			keys = append(keys, rest)
		}
	}
	slices.Sort(keys)
	return func(yield func(string, []byte) bool) {
		for _, key := range keys {
			if !yield(key, m[prefix+key]) {
				return
			}
		}
	}
}
