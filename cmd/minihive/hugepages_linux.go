package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages has the start of the heap served in 2 MB pages where the kernel gives those only on request. Faulting
// memory in 4 KB at a time takes up to a third of a short query. The slab is never touched, so it costs no memory; once
// it is collected, the heap grows into its range.
func preferHugePages() {
	const slab = 256 << 20
	err := unix.Madvise(make([]byte, slab), unix.MADV_HUGEPAGE)
	if err == nil {
		runtime.GC()
	}
}
