//go:build !purego

package jsonscan

import "golang.org/x/sys/cpu"

// slackBytes is how far past its text parseUsual may read.
const slackBytes = 64

// The classes of byte that parseUsual looks up.
const (
	spaceClass = 1 << iota
	escapeClass
	hexClass
)

var classes = [256]uint8{
	' ': spaceClass, '\t': spaceClass, '\n': spaceClass, '\r': spaceClass,
	'/': escapeClass, 'n': escapeClass, 'r': escapeClass, 't': escapeClass, 'b': escapeClass | hexClass, 'f': escapeClass | hexClass,
	'a': hexClass, 'c': hexClass, 'd': hexClass, 'e': hexClass,
	'A': hexClass, 'B': hexClass, 'C': hexClass, 'D': hexClass, 'E': hexClass, 'F': hexClass,
	'0': hexClass, '1': hexClass, '2': hexClass, '3': hexClass, '4': hexClass,
	'5': hexClass, '6': hexClass, '7': hexClass, '8': hexClass, '9': hexClass,
}

// parseUsual is parsePortable for the Standard syntax. It adds to entries within their capacity, and returns their new length.
// It also fails if they do not fit, and on 32 digits in a row.
//
//go:noescape
func parseUsual(text []byte, at int, places *int32, entries []entry, classes *[256]uint8) (end, length int)

func (t *Tape) parse(text []byte, at int, syntax Syntax) (end int) {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cap(text)-len(text) >= slackBytes {
		if end, length := parseUsual(text, at, &t.places[0], t.entries, &classes); end != failed {
			t.entries = t.entries[:length]
			return end
		}
	}
	return t.parsePortable(text, at, syntax)
}
