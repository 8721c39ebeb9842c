package json

import (
	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/vec"
)

// document is the JSON text of one row at a time. It serves one worker.
type document struct {
	jsonscan.Tape
	root    jsonscan.Node // None if the text is not valid
	printed []byte

	found, spare []jsonscan.Node // by a path
}

// Split reads the value that text starts with. Like Hive, it lets control characters and any escape stand in a string, and
// ignores what follows the value.
func (d *document) Split(text []byte) {
	d.Reset(text)
	d.root, _ = d.Parse(bytescan.Span{To: int32(len(text))}, jsonscan.AnyEscape)
}

// SetPart makes a row of out the value of a key.
func (d *document) SetPart(out *vec.Vector, row int, key string) {
	name := jsonscan.NameOf(key)
	d.set(out, row, d.Member(d.root, &name))
}

// set makes a row of out the characters of a string, or any other value written anew without white space.
func (d *document) set(out *vec.Vector, row int, n jsonscan.Node) {
	switch d.Kind(n) {
	case jsonscan.Null:
		out.SetNull(row)
	case jsonscan.String:
		out.SetBytes(row, d.Text(n))
	default:
		d.printed = d.AppendText(d.printed[:0], n, jsonscan.AsJava)
		out.SetBytes(row, d.printed)
	}
}

// setArray is set for an array of the given values.
func (d *document) setArray(out *vec.Vector, row int, elements []jsonscan.Node) {
	d.printed = append(d.printed[:0], '[')
	for _, element := range elements {
		d.printed = append(d.AppendJSON(d.printed, element, jsonscan.AsJava), ',')
	}
	out.SetBytes(row, jsonscan.Close(d.printed, ']'))
}
