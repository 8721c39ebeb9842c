//go:build !purego

package byteset

import "golang.org/x/sys/cpu"

// Without AVX2, the functions here jump to their portable twins.
var hasAVX2 = cpu.X86.HasAVX2 //nolint:unused // the assembly reads it

//go:noescape
func findMembers(s *Set, text string) (start, end int, places uint32)

//go:noescape
func findSequences(s *Sequences, text string) (start, end int, places uint32)

//go:noescape
func findEnds(needle, text string) (start, end int, places uint32)
