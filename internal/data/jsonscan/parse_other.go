//go:build !amd64 || purego

package jsonscan

func (t *Tape) parse(text []byte, at int, syntax Syntax) (end int) {
	return t.parsePortable(text, at, syntax)
}
