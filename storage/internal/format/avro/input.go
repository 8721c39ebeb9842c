package avro

import (
	"errors"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/storage/internal/format/container"
)

// input is a block that is being decoded.
type input struct {
	container.Reader
	// itemsLeft is how many more items its arrays and maps can have, so that a damaged count takes no memory.
	itemsLeft int64
}

func (in *input) start(data []byte) {
	in.Reset(data)
	in.itemsLeft = int64(len(data)) + maxEmptyValues
}

// items is blockCount within that limit.
func (in *input) items() int {
	count := blockCount(&in.Reader)
	if count > in.itemsLeft {
		in.Fail(errors.New("an array or a map claims more items than its block can hold"))
		return 0
	}
	in.itemsLeft -= count
	return int(count)
}

// index reads which of so many branches or symbols a value has. It is -1 after a failure.
func (in *input) index(choices int) int {
	index := in.Zigzag()
	if uint64(index) >= uint64(choices) {
		in.Fail(errors.New("a value has a branch or a symbol that its schema lacks"))
	}
	if in.Err() != nil {
		return -1
	}
	return int(index)
}

// bytes lends a value of the kinds bytes, string or fixed.
func (in *input) bytes(s *schema) []byte {
	if s.kind == fixedKind {
		return in.Take(int64(s.Size))
	}
	return in.Take(in.Zigzag())
}

// skip passes over a value.
func (in *input) skip(s *schema, depth int) {
	switch s.kind {
	case nullKind:
	case booleanKind:
		in.Skip(1)
	case intKind, longKind, enumKind:
		in.Zigzag()
	case floatKind:
		in.Skip(4)
	case doubleKind:
		in.Skip(8)
	case bytesKind, stringKind, fixedKind:
		in.bytes(s)
	default:
		in.skipNested(s, depth+1)
	}
}

func (in *input) skipNested(s *schema, depth int) {
	const maxRecursion = 100 * maxNesting
	switch {
	case in.Err() != nil:
	case depth > maxRecursion:
		in.Fail(diag.Errorf("a value is nested more than %d deep", maxRecursion))
	case s.kind == recordKind:
		for _, f := range s.fields {
			in.skip(f.schema, depth)
		}
	case s.kind == unionKind:
		if branch := in.index(len(s.branches)); branch >= 0 {
			in.skip(s.branches[branch], depth)
		}
	default:
		for count := in.items(); count > 0; count = in.items() {
			for range count {
				if s.kind == mapKind {
					in.Skip(in.Zigzag())
				}
				in.skip(s.element, depth)
			}
		}
	}
}
