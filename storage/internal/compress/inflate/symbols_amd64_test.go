//go:build !purego

package inflate

import (
	"testing"

	"golang.org/x/sys/cpu"
)

func withoutAssembly(t testing.TB) {
	had := cpu.X86.HasBMI2
	t.Cleanup(func() { cpu.X86.HasBMI2 = had })
	cpu.X86.HasBMI2 = false
}

func TestPortableCode(t *testing.T) {
	withoutAssembly(t)
	TestWhatALibraryWritesIsRead(t)
	TestDamageIsJudgedAsALibraryDoes(t)
}

func BenchmarkPortableGzip(b *testing.B) {
	withoutAssembly(b)
	BenchmarkGzip(b)
}
