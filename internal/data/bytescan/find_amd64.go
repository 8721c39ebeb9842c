//go:build !purego

package bytescan

import "golang.org/x/sys/cpu"

// findInBlocks is findPortable with AVX2. It reads whole blocks, and may write a block's worth of places more than it finds.
//
//go:noescape
func findInBlocks(places *int32, text *byte, length int, base int32, set *Set) int

// findInWideBlocks is findPortable with AVX-512. It reads only the text, and may write as much as findInBlocks.
//
//go:noescape
func findInWideBlocks(places *int32, text *byte, length int, base int32, set *Set) int

func find(places []int32, text []byte, base int32, set *Set) int {
	switch {
	case cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512BW && cpu.X86.HasBMI2:
		return findInWideBlocks(&places[0], &text[0], len(text), base, set)
	case cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2:
		return findWithAVX2(places, text, base, set)
	default:
		return findPortable(places, text, base, set)
	}
}

func findWithAVX2(places []int32, text []byte, base int32, set *Set) int {
	if cap(text)-len(text) >= blockBytes {
		return findInBlocks(&places[0], &text[0], len(text), base, set)
	}
	// The last block would reach past the memory of text, so it is searched in a copy.
	whole := len(text) / blockBytes * blockBytes
	var last [blockBytes]byte
	rest := copy(last[:], text[whole:])
	n := findInBlocks(&places[0], &text[0], whole, base, set)
	return n + findInBlocks(&places[n], &last[0], rest, base+int32(whole), set)
}
