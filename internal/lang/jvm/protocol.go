package jvm

import "encoding/binary"

// A message is its length and then its bytes. Numbers are little-endian, of 32 bits, and a text is its length and its UTF-8.
//
//	request   id, operation, arguments
//	reply     id, 0, results;  or id, 1, the row at fault, a text
//
// A class is a count of jars, their paths, and its name. Replies may come in any order. Host.java is the other end.
const (
	opDescribe = iota // class → kind, whether it is volatile
	opOpen            // handle, class, count, and for each argument: type, whether it is constant, that value → types
	opCall            // handle, rows → rows; each kind of function has its own form
	opReset           // closes every handle
)

// The kinds of function.
const (
	scalarKind = iota
	tableKind
	aggregateKind
)

// noClass, as the row at fault, says that a class was not found.
const noClass = -2

// readyLine follows whatever a JVM prints as it starts.
const readyLine = "minihive is ready\n"

const intSize = 4

// request is a message being written. It starts with room for its length and id.
type request struct{ bytes []byte }

// begin starts a new message in the memory of the last.
func (r *request) begin(operation int) {
	r.bytes = append(r.bytes[:0], make([]byte, 2*intSize)...)
	r.writeInt(operation)
}

func (r *request) writeInt(n int) { r.bytes = binary.LittleEndian.AppendUint32(r.bytes, uint32(n)) }

func (r *request) writeBool(b bool) {
	if b {
		r.writeInt(1)
	} else {
		r.writeInt(0)
	}
}

func (r *request) writeText(text string) {
	r.writeInt(len(text))
	r.bytes = append(r.bytes, text...)
}

func (r *request) writeClass(class Class) {
	r.writeInt(len(class.Jars))
	for _, jar := range class.Jars {
		r.writeText(jar)
	}
	r.writeText(class.Name)
}

// reply is what is left to read of a message.
type reply struct{ bytes []byte }

func (r *reply) take(n int) []byte {
	taken := r.bytes[:n]
	r.bytes = r.bytes[n:]
	return taken
}

func (r *reply) readInt() int     { return int(int32(binary.LittleEndian.Uint32(r.take(intSize)))) }
func (r *reply) readText() string { return string(r.take(r.readInt())) }

// thrown is an exception of the Java side.
type thrown struct {
	row  int // negative if it concerns none
	text string
}

func (t *thrown) Error() string { return t.text }
