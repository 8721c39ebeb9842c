package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

const (
	readBytes    = 256 << 10
	maxLineBytes = 64 << 20
)

// lineReader cuts text into lines, which end at LF, CRLF or CR, as in Hadoop. A range of a file takes the lines from
// the first LF at or after the byte before it, up to where the next range starts by that rule.
type lineReader struct {
	in     io.Reader
	buffer []byte
	rest   []byte // the part of buffer that is still to be cut
	offset int64  // of rest, in the text
	end    int64
	hasCR  bool // rest may hold one
	atEOF  bool
	done   bool
}

// reset starts to read from in, which is at offset, the lines of a range that ends at end.
func (r *lineReader) reset(in io.Reader, offset, end int64) {
	*r = lineReader{in: in, buffer: r.buffer, offset: offset, end: end}
}

// start moves to the first line: past a byte-order mark at the start of the text, and past a line's end elsewhere.
func (r *lineReader) start(inMiddle bool) error {
	for {
		if err := r.fill(); err != nil {
			return err
		}
		if !inMiddle {
			r.skip(len(r.rest) - len(bytes.TrimPrefix(r.rest, []byte(byteOrderMark))))
			return nil
		}
		at := bytes.IndexByte(r.rest, '\n')
		if at < 0 {
			at = len(r.rest) - 1
		}
		found := at >= 0 && r.rest[at] == '\n'
		r.skip(at + 1)
		if r.done = r.offset >= r.end || !found && r.atEOF; found || r.done {
			return nil
		}
	}
}

func (r *lineReader) skip(n int) { r.rest, r.offset = r.rest[n:], r.offset+int64(n) }

// read lends, until it is called again, up to limit lines. It returns none only at the end.
func (r *lineReader) read(lines [][]byte, limit int) ([][]byte, error) {
	lines = lines[:0]
	for len(lines) < limit && !r.done {
		line, whole := r.cut()
		switch {
		case whole:
			lines = append(lines, line)
		case r.atEOF:
			if r.done = true; len(r.rest) > 0 {
				lines = append(lines, r.rest)
			}
		case len(lines) > 0: // filling would move them
			return lines, nil
		default:
			if err := r.fill(); err != nil {
				return nil, err
			}
		}
	}
	return lines, nil
}

func (r *lineReader) cut() (line []byte, whole bool) {
	end := bytes.IndexByte(r.rest, '\n')
	if r.hasCR {
		before := r.rest
		if end >= 0 {
			before = before[:end]
		}
		// A CR at the very end of what has been read may be the first half of a CRLF.
		if cr := bytes.IndexByte(before, '\r'); cr >= 0 && cr != end-1 && (cr < len(r.rest)-1 || r.atEOF) {
			line = r.rest[:cr]
			r.skip(cr + 1)
			return line, true
		}
	}
	if end < 0 {
		return nil, false
	}
	if line = r.rest[:end]; r.hasCR {
		line = bytes.TrimSuffix(line, []byte{'\r'})
	}
	r.skip(end + 1)
	r.done = r.offset >= r.end
	return line, true
}

// fill reads more, keeping what has not been cut yet.
func (r *lineReader) fill() error {
	if len(r.rest) >= maxLineBytes {
		return fmt.Errorf("has a line of more than %d MB, which is the limit", maxLineBytes>>20)
	}
	if len(r.rest) == len(r.buffer) {
		r.buffer = make([]byte, max(2*len(r.rest), 4<<10))
	} else if len(r.buffer) < readBytes && len(r.rest) > 0 { // so a small file needs only a small buffer
		r.buffer = make([]byte, readBytes)
	}
	filled := copy(r.buffer, r.rest)
	for filled < len(r.buffer) && !r.atEOF {
		n, err := r.in.Read(r.buffer[filled:])
		if filled, r.atEOF = filled+n, errors.Is(err, io.EOF); err != nil && !r.atEOF {
			return fmt.Errorf("is cut short or damaged: %w", err)
		}
	}
	r.rest = r.buffer[:filled]
	r.hasCR = bytes.IndexByte(r.rest, '\r') >= 0
	return nil
}
