//go:build !amd64 || purego

package byteset

func findMembers(s *Set, text string) (start, end int, places uint32) {
	return findMembersPortable(s, text)
}

func findSequences(s *Sequences, text string) (start, end int, places uint32) {
	return findSequencesPortable(s, text)
}

func findEnds(needle, text string) (start, end int, places uint32) {
	return findEndsPortable(needle, text)
}
