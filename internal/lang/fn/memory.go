package fn

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
)

const (
	// smallValue is the size up to which a value is allowed under any memory limit.
	smallValue = 4 << 20
	// largestValue keeps the lengths and offsets within a value in 32 bits.
	largestValue = 1 << 30
)

// BytesPerElement is about what an array takes for each element, apart from the bytes of a long string.
const BytesPerElement = 16

// CheckValueSize refuses a single value of that many bytes if it cannot fit the memory limit. Such a value cannot spill,
// and it is copied at least once on its way, so it may take only half.
func (c Call) CheckValueSize(bytes int64) error {
	if bytes <= smallValue {
		return nil
	}
	if bytes > conf.MemoryLimit.Get(c.Settings())/2 {
		return c.beyondLimit("would make a value of %d MB or more, which is over half of", bytes)
	}
	if bytes > largestValue {
		return c.Errorf("would make a value of more than %d MB, the most that one can hold", largestValue>>20)
	}
	return nil
}

// CheckGroupSize refuses the state of one group of an aggregate, which cannot spill, if it is over the memory limit.
func (c Call) CheckGroupSize(bytes int64) error {
	if bytes <= smallValue || bytes <= conf.MemoryLimit.Get(c.Settings()) {
		return nil
	}
	return c.beyondLimit("needs %d MB or more for one group, which is over", bytes)
}

func (c Call) beyondLimit(format string, bytes int64) error {
	limit, _ := c.Settings().Lookup(conf.MemoryLimit.Key)
	return diag.Errorf("%s "+format+" %s (%s)", c.Name, bytes>>20, conf.MemoryLimit.Key, limit).Hint("raise the limit")
}
