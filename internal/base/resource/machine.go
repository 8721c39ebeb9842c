package resource

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/pbnjay/memory"
)

// Machine is the memory of the machine, or of the container if that has less, in bytes.
var Machine = sync.OnceValue(func() int64 {
	total := int64(memory.TotalMemory())
	if total == 0 { // a system that does not say
		total = 8 << 30
	}
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path)
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil && limit > 0 {
			total = min(total, limit)
		}
	}
	return total
})
