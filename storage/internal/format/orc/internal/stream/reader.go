package stream

import (
	"errors"
	"slices"
)

// The faults of a stream, besides those of its chunks.
var (
	ErrTooShort    = errors.New("a stream ends before its last value")
	ErrTooLong     = errors.New("a stream is longer than its limit")
	ErrBadPosition = errors.New("a row index points outside its stream")
)

const (
	noChunk = -1
	// smallChunk is the compressed size below which a chunk is not given a whole chunk's room of its own.
	smallChunk = 2 << 10
)

// slackOnly is behind the window of a Reader that has no bytes.
var slackOnly [Slack]byte

// Reader lends the contents of a stream. What it has lent is good until its next call, and has Slack after it.
type Reader struct {
	source  *Source
	block   *block
	extent  Extent
	next    int64 // the offset in the file of what follows window
	horizon int64 // the offset past which nothing is expected to be wanted
	window  []byte
	skipped int64 // bytes that are to be dropped before window has any

	buffer         []byte // what has been decompressed; it ends with window
	lastChunk      int64  // the offset of the chunk that buffer ends with
	lastChunkStart int    // where in buffer that starts
}

// Peek returns the next bytes without moving past them: at least n, unless the stream has fewer left.
func (r *Reader) Peek(n int) ([]byte, error) {
	if len(r.window) >= n {
		return r.window, nil
	}
	if r.source.Codec == None {
		return r.peekPlain(n)
	}
	for len(r.window) < n && r.next < r.extent.To {
		if err := r.addChunk(); err != nil {
			return nil, err
		}
		r.Skip(0)
	}
	return r.window, nil
}

// Take returns exactly the next n bytes.
func (r *Reader) Take(n int) ([]byte, error) {
	if r.source.Codec == None && int64(n-len(r.window)) > r.extent.To-r.next-r.skipped {
		return nil, ErrTooShort
	}
	data, err := r.Peek(n)
	if err != nil {
		return nil, err
	}
	if len(data) < n {
		return nil, ErrTooShort
	}
	r.window = data[n:]
	return data[:n], nil
}

// ReadAll returns a copy of the rest of the stream, which may have at most limit bytes.
func (r *Reader) ReadAll(limit int) ([]byte, error) {
	if r.extent.Size() > int64(limit) {
		return nil, ErrTooLong
	}
	var all []byte
	for {
		data, err := r.Peek(1)
		if err != nil || len(data) == 0 {
			return all, err
		}
		if len(all)+len(data) > limit {
			return nil, ErrTooLong
		}
		all = append(all, data...)
		r.Skip(int64(len(data)))
	}
}

// Skip moves past n bytes. It reads nothing until more are wanted.
func (r *Reader) Skip(n int64) {
	r.skipped += n
	dropped := min(r.skipped, int64(len(r.window)))
	r.window = r.window[dropped:]
	r.skipped -= dropped
}

// Seek moves to a position, which has Compression.PositionSize numbers.
func (r *Reader) Seek(position []int64) error {
	if position[0] > r.extent.Size() {
		return ErrBadPosition
	}
	offset := r.extent.From + position[0]
	r.skipped = 0
	if offset == r.lastChunk {
		r.window = r.buffer[r.lastChunkStart:]
	} else {
		r.window = slackOnly[:0]
		r.next = offset
		r.lastChunk = noChunk
	}
	if r.source.Codec != None {
		r.Skip(position[1])
	}
	return nil
}

// ExpectUpTo says that little past a position will be wanted, so that it is not read ahead. nil is the stream's end.
func (r *Reader) ExpectUpTo(position []int64) {
	if position == nil {
		r.horizon = r.extent.To
	} else {
		r.horizon = r.extent.From + position[0]
	}
}

func (r *Reader) peekPlain(n int) ([]byte, error) {
	offset := min(r.next-int64(len(r.window))+r.skipped, r.extent.To)
	if offset == r.extent.To {
		return r.window, nil
	}
	data, err := r.load(offset, min(int64(n), r.extent.To-offset))
	if err != nil {
		return nil, err
	}
	r.window = data
	r.next = offset + int64(len(data))
	r.skipped = 0
	return data, nil
}

// load returns at least n bytes of the stream as it is in the file.
func (r *Reader) load(offset, n int64) ([]byte, error) {
	if n > r.extent.To-offset {
		return nil, ErrTooShort
	}
	data, err := r.source.load(r.block, offset, offset+n, r.horizon)
	if err != nil {
		return nil, err
	}
	return data[:min(int64(len(data)), r.extent.To-offset)], nil
}

// addChunk appends the contents of the next chunk to the window.
func (r *Reader) addChunk() error {
	data, err := r.load(r.next, headerSize)
	if err != nil {
		return err
	}
	header := int64(data[0]) | int64(data[1])<<8 | int64(data[2])<<16
	size := headerSize + header>>1
	isCompressed := header&1 == 0
	data, err = r.load(r.next, size)
	if err != nil {
		return err
	}
	kept := len(r.window)
	if isCompressed {
		err = r.appendCompressed(data[headerSize:size])
	} else {
		r.appendContents(data[headerSize:size])
	}
	r.window = r.buffer
	r.lastChunk = r.next
	r.lastChunkStart = kept
	r.next += size
	return err
}

func (r *Reader) appendContents(contents []byte) {
	r.buffer = moveToFront(r.buffer, r.window, len(r.window)+len(contents))
	r.buffer = append(r.buffer, contents...)
}

func (r *Reader) appendCompressed(chunk []byte) error {
	s := r.source
	room := s.ChunkSize + Slack
	if len(chunk) < smallChunk {
		s.scratch = slices.Grow(s.scratch[:0], room)
		size, err := s.decompress(s.Codec, s.scratch[:room], chunk)
		r.appendContents(s.scratch[:size])
		return err
	}
	kept := len(r.window)
	r.buffer = moveToFront(r.buffer, r.window, kept+room)
	size, err := s.decompress(s.Codec, r.buffer[kept:kept+room], chunk)
	r.buffer = r.buffer[:kept+size]
	return err
}
