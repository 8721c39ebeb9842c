package early

import (
	"runtime"
	"syscall"
)

// preferHugePages has the start of the heap served in 2 MB pages where the kernel gives those only on request. Faulting
// memory in 4 KB at a time takes up to a third of a short query. The slab is never touched, so it costs no memory; once
// it is collected, the heap grows into its range.
func preferHugePages() {
	const slab = 256 << 20
	err := syscall.Madvise(make([]byte, slab), syscall.MADV_HUGEPAGE)
	if err == nil {
		runtime.GC()
	}
}
