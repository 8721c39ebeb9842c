package resource

import (
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// assumedMemory stands in on a system that does not say how much it has.
const assumedMemory = 8 << 30

// Machine is the memory of the machine, or of the container if that has less, in bytes.
var Machine = sync.OnceValue(func() int64 {
	total, err := memlimit.FromSystem()
	if err != nil {
		total = assumedMemory
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		total = min(total, container)
	}
	return int64(total)
})
