// Package inflate reads gzip and zlib streams (RFC 1950 to 1952). BenchmarkGzip compares it with a library.
//
// It keeps spare memory after its input and its output, so the loop over a block's symbols can move whole words.
package inflate

import (
	"errors"
	"io"
)

const (
	// historyBytes is how far back a match can reach.
	historyBytes = 32 << 10
	// pieceBytes is the most that is decoded at a time. The buffers start small, for the sake of short streams.
	pieceBytes      = 192 << 10
	firstPieceBytes = 2 << 10
	// outputSlack holds the longest match, and what is copied past its end.
	outputSlack = 512
)

var errCorrupt = errors.New("the compressed data is not valid")

// Decoder lends the data of one or more streams in a row, in pieces.
type Decoder struct {
	input
	wrapper wrapper
	output  []byte // the history, and then the piece
	state   state
	isFinal bool // the current block
	stored  int  // how many of its bytes are left, if it is not compressed

	literals, distances table
	codeLengths         table
}

// state is what comes next in the input.
type state uint8

const (
	atHeader state = iota
	atBlock
	inStored
	inSymbols
	atTrailer
	atEnd
)

// NewGzip starts on a gzip file.
func NewGzip(in io.Reader) *Decoder {
	return &Decoder{input: input{reader: in}, wrapper: &gzipWrapper{}}
}

// NewZlib starts on zlib streams.
func NewZlib(in io.Reader) *Decoder {
	return &Decoder{input: input{reader: in}, wrapper: &zlibWrapper{}}
}

// Next lends the next piece, which may be empty. At the end it returns io.EOF.
func (d *Decoder) Next() ([]byte, error) {
	if d.state == atEnd {
		return nil, io.EOF
	}
	if d.state == atHeader {
		if !d.wrapper.readHeader(&d.input) {
			return nil, d.failure(errHeader)
		}
		d.output = d.output[:0]
		d.state = atBlock
	}
	d.makeRoom()
	start := len(d.output)
	for d.state != atTrailer && len(d.output) <= d.outputLimit() {
		if !d.advance() || d.isOverrun() {
			return nil, d.failure(errCorrupt)
		}
	}
	piece := d.output[start:]
	d.wrapper.add(piece)
	if d.state == atTrailer {
		return piece, d.finishStream()
	}
	return piece, nil
}

func (d *Decoder) outputLimit() int { return cap(d.output) - outputSlack }

// makeRoom keeps only the history.
func (d *Decoder) makeRoom() {
	history := d.output[max(len(d.output)-historyBytes, 0):]
	isFull := len(d.output) > d.outputLimit()
	if isFull && cap(d.output) < pieceBytes {
		d.output = make([]byte, 0, min(max(4*cap(d.output), firstPieceBytes), pieceBytes))
	}
	d.output = append(d.output[:0], history...)
}

func (d *Decoder) finishStream() error {
	d.alignToByte()
	if !d.wrapper.readTrailer(&d.input) || d.isOverrun() {
		return d.failure(errChecksum)
	}
	d.state = atHeader
	if len(d.rest()) == 0 {
		d.state = atEnd
	}
	return d.err
}

// advance takes one step in a stream, and reports whether the input was valid.
func (d *Decoder) advance() bool {
	switch d.state {
	case atBlock:
		return d.readBlockHeader()
	case inStored:
		return d.copyStored()
	}
	d.fill()
	outcome := d.decodeSymbols()
	if outcome == blockEnded {
		d.endBlock()
	}
	return outcome != invalidSymbol
}

func (d *Decoder) endBlock() {
	if d.isFinal {
		d.state = atTrailer
	} else {
		d.state = atBlock
	}
}

func (d *Decoder) readBlockHeader() bool {
	const stored, fixedCodes, ownCodes = 0, 1, 2
	d.isFinal = d.take(1) == 1
	d.state = inSymbols
	switch d.take(2) {
	case stored:
		d.alignToByte()
		d.state = inStored
		d.stored = d.take(16)
		return d.take(16) == d.stored^0xffff
	case fixedCodes:
		return d.useFixedCodes()
	case ownCodes:
		return d.readCodes()
	default:
		return false
	}
}

func (d *Decoder) copyStored() bool {
	rest := d.rest()
	n := min(d.stored, len(rest), cap(d.output)-len(d.output))
	d.output = append(d.output, rest[:n]...)
	d.position += 8 * n
	d.stored -= n
	switch {
	case d.stored == 0:
		d.endBlock()
	case n == 0:
		d.position++ // past the end
	}
	return true
}
