//go:build !purego

package bytescan

import (
	"testing"

	"golang.org/x/sys/cpu"
)

func TestFindWithoutAVX512(t *testing.T) {
	had := cpu.X86.HasAVX512VBMI2
	defer func() { cpu.X86.HasAVX512VBMI2 = had }()
	cpu.X86.HasAVX512VBMI2 = false
	TestFindAgreesWithAPlainLoop(t)
}
