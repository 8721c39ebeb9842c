//go:build !amd64 || purego

package byteset

func findMembers(s *Set, text string) (start, end int, places uint32) {
	return findMembersPortable(s, text)
}

func findSequences(sets *[MaxWidth]Set, width int, text string) (start, end int, places uint32) {
	return findSequencesPortable(sets, width, text)
}

func findEnds(needle, text string) (start, end int, places uint32) {
	return findEndsPortable(needle, text)
}
