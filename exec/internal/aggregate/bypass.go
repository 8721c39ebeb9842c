package aggregate

// bypass decides when a worker's table is not worth using. If nearly every row brings a new group, a table that is larger
// than the cache only costs time and memory. Rows then go straight to buckets, whose tables do fit the cache.
//
// Keys may still turn out to repeat, if there are many rows. A sample of their hashes shows that, and ends the bypass.
type bypass struct {
	on, over bool
	// The rows since the last look at the table, and its groups at that time.
	rows, groups int

	sample map[uint64]struct{}
}

const (
	// cachedBatches is about how many batches of groups fit the cache.
	cachedBatches = 32
	// minNewShare is the share of rows that must bring a new group.
	minNewShare = 0.85
	// One key in sampleRate is in the sample.
	sampleRate = 1024
	// The bypass ends when keys average maxRepeats rows. A sample smaller than minSample says too little.
	maxRepeats = 3
	minSample  = 32
)

// consider is told the size of the table after each batch. It reports whether the bypass starts.
func (b *bypass) consider(groups, rows, batchRows int) bool {
	b.rows += rows
	if b.over || b.rows < cachedBatches*batchRows {
		return false
	}
	newShare := float64(groups-b.groups) / float64(b.rows)
	b.on = b.groups > 0 && newShare >= minNewShare
	b.rows = 0
	b.groups = groups
	return b.on
}

// observe is shown the hashes of the keys that pass the table by.
func (b *bypass) observe(hashes []uint64) {
	if b.sample == nil {
		b.sample = map[uint64]struct{}{}
	}
	for _, hash := range hashes {
		if hash%sampleRate == 0 {
			b.sample[hash] = struct{}{}
		}
	}
	b.rows += len(hashes)
	if b.rows > maxRepeats*sampleRate*max(len(b.sample), minSample) {
		*b = bypass{over: true}
	}
}
