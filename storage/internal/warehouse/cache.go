package warehouse

import "sync"

// cache remembers what a statement has fetched. The zero value is empty.
type cache[K comparable, V any] struct{ entries sync.Map }

// get calls fetch once for each key, and shares its result, be that an error.
func (c *cache[K, V]) get(key K, fetch func() (V, error)) (V, error) {
	once, _ := c.entries.LoadOrStore(key, sync.OnceValues(fetch))
	return once.(func() (V, error))()
}

func (c *cache[K, V]) has(key K) bool {
	_, found := c.entries.Load(key)
	return found
}

func (c *cache[K, V]) clear() { c.entries.Clear() }
