package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
)

const (
	// bufferBytes of text, and what is found in them, stay in a core's cache.
	bufferBytes = 256 << 10
	// firstBufferBytes is all that a small file needs, and all that is read past the end of a range at first.
	firstBufferBytes = 4 << 10
	// slackBytes after the text let parsers read whole words.
	slackBytes   = 64
	maxLineBytes = 64 << 20

	endOfFile = math.MaxInt64
)

// lineEnds says what ends a line. Usually that is LF, CRLF or CR, as in Hadoop.
type lineEnds struct {
	delimiter string // in place of those
	// quotedAfter is the separator of a CSV file in which a field in quotes may hold line breaks. It is 0 otherwise.
	quotedAfter byte
}

// allowRanges reports whether a reader that starts anywhere can find the start of a line.
func (e lineEnds) allowRanges() bool { return len(e.delimiter) <= 1 && e.quotedAfter == 0 }

// last is the byte after which a range of a file starts.
func (e lineEnds) last() byte {
	if e.delimiter == "" {
		return '\n'
	}
	return e.delimiter[len(e.delimiter)-1]
}

func (e lineEnds) set() bytescan.Set {
	switch {
	case e.delimiter != "":
		return bytescan.Set{e.delimiter[0], e.delimiter[0], e.delimiter[0]}
	case e.quotedAfter != 0:
		return bytescan.Set{'\n', '\r', '"'}
	default:
		return bytescan.Set{'\n', '\r', '\r'}
	}
}

// lineReader cuts text into lines. It stops at the first line that starts at or after its end, and after ends.last.
// The next range starts at that same line.
type lineReader struct {
	lineEnds
	in      io.Reader
	decoder *encoding.Decoder // nil if the lines are UTF-8 already
	end     int64

	text   []byte  // what has been read
	start  int64   // the offset of text in the source
	at     int32   // where the next line starts in text
	places []int32 // in text, of the bytes that may end a line
	next   int     // the first of places that is not before at
	atEOF  bool
	done   bool

	spans     []bytescan.Span
	converted delimited.Lines
	// innerBreaks has, for each line break inside quotes in the last lines, the index of its line.
	innerBreaks []int
}

// reset starts on a source, and keeps the memory.
func (r *lineReader) reset(in *source, ends lineEnds, end int64) {
	*r = lineReader{
		lineEnds: ends, in: in, start: in.offset, end: end,
		text: r.text[:0], places: r.places[:0], spans: r.spans, converted: r.converted,
	}
	if in.perLine != nil {
		r.decoder = in.perLine.NewDecoder()
	}
}

// offset is where the next line starts in the source.
func (r *lineReader) offset() int64 { return r.start + int64(r.at) }

// isExhausted reports whether the source is known to have no more lines.
func (r *lineReader) isExhausted() bool { return r.atEOF && int(r.at) == len(r.text) }

// skipPartialLine moves to the first line of a range, given a source that starts one byte before the range.
func (r *lineReader) skipPartialLine() error {
	for !r.done {
		if err := r.fill(); err != nil {
			return err
		}
		found := bytes.IndexByte(r.text, r.last())
		if found >= 0 {
			r.at = int32(found + 1)
			r.done = r.offset() >= r.end
			break
		}
		r.at = int32(len(r.text))
		r.done = r.atEOF || r.offset() >= r.end
	}
	for r.next < len(r.places) && r.places[r.next] < r.at {
		r.next++
	}
	return nil
}

// read lends, until it is called again, up to limit lines. It returns none only at the end.
func (r *lineReader) read(limit int) (delimited.Lines, error) {
	r.spans = r.spans[:0]
	r.innerBreaks = r.innerBreaks[:0]
	for limit > 0 && !r.done {
		r.cut(limit)
		if len(r.spans) > 0 {
			break
		}
		if r.atEOF {
			r.takeLastLine()
		} else if err := r.fill(); err != nil {
			return delimited.Lines{}, err
		}
	}
	lines := delimited.Lines{Text: r.text, Spans: r.spans}
	if r.decoder == nil {
		return lines, nil
	}
	return r.convert(lines)
}

// skip passes over up to count lines, and returns how many there were.
func (r *lineReader) skip(count int) (skipped int, err error) {
	const atOnce = 4096
	for skipped < count {
		lines, err := r.read(min(count-skipped, atOnce))
		if err != nil || len(lines.Spans) == 0 {
			return skipped, err
		}
		skipped += len(lines.Spans)
	}
	return skipped, nil
}

// cut takes the whole lines that have been read, up to a limit.
func (r *lineReader) cut(limit int) {
	for next := r.next; next < len(r.places) && len(r.spans) < limit && !r.done; next++ {
		place := r.places[next]
		if place < r.at {
			continue
		}
		if r.quotedAfter != 0 && r.text[place] == '"' {
			next = r.skipQuoted(next)
			continue
		}
		size := r.endSize(place)
		if size == 0 {
			continue
		}
		r.spans = append(r.spans, bytescan.Span{From: r.at, To: place})
		r.at = place + size
		r.next = next + 1
		r.done = r.offset() >= r.end && r.text[r.at-1] == r.last()
	}
	for len(r.innerBreaks) > 0 && r.innerBreaks[len(r.innerBreaks)-1] == len(r.spans) { // those of a line that is not whole yet
		r.innerBreaks = r.innerBreaks[:len(r.innerBreaks)-1]
	}
}

// endSize is the length of the line end at a place. It is 0 if there is none, or if more must be read to tell.
func (r *lineReader) endSize(place int32) int32 {
	switch rest := r.text[place:]; {
	case r.delimiter != "":
		if len(rest) < len(r.delimiter) || string(rest[:len(r.delimiter)]) != r.delimiter {
			return 0
		}
		return int32(len(r.delimiter))
	case rest[0] == '\n':
		return 1
	case len(rest) > 1 && rest[1] == '\n':
		return 2
	case len(rest) > 1 || r.atEOF:
		return 1
	default:
		return 0
	}
}

// skipQuoted takes the index of a quote's place. If that opens a field, it returns the index of the quote that closes it.
func (r *lineReader) skipQuoted(opening int) (closing int) {
	before := r.places[opening] - 1
	for before >= r.at && r.text[before] == ' ' {
		before--
	}
	if before >= r.at && r.text[before] != r.quotedAfter {
		return opening
	}
	for closing = opening + 1; closing < len(r.places); closing++ {
		switch rest := r.text[r.places[closing]:]; {
		case rest[0] == '\n':
			r.innerBreaks = append(r.innerBreaks, len(r.spans))
		case rest[0] == '\r':
		case len(rest) > 1 && rest[1] == '"':
			closing++
		default:
			return closing
		}
	}
	return closing
}

// takeLastLine takes what follows the last line end.
func (r *lineReader) takeLastLine() {
	if int(r.at) < len(r.text) {
		r.spans = append(r.spans, bytescan.Span{From: r.at, To: int32(len(r.text))})
	}
	r.at = int32(len(r.text))
	r.done = true
}

// fill reads more, and keeps what has not been cut yet.
func (r *lineReader) fill() error {
	rest := r.text[r.at:]
	if len(rest) >= maxLineBytes {
		return r.tooLong()
	}
	r.start = r.offset()
	r.at = 0
	size := r.nextSize(len(rest))
	if room := cap(r.text) - slackBytes; room < size || room > max(2*size, bufferBytes) {
		r.text = make([]byte, 0, size+slackBytes)
	}
	r.text = append(r.text[:0], rest...)
	for len(r.text) < size && !r.atEOF {
		n, err := r.in.Read(r.text[len(r.text):size])
		r.text = r.text[:len(r.text)+n]
		r.atEOF = err == io.EOF // an error that wraps it is a failure
		if err != nil && !r.atEOF {
			return err
		}
	}
	r.places = bytescan.Find(r.places[:0], r.text, bytescan.Span{To: int32(len(r.text))}, r.set())
	r.next = 0
	return nil
}

// nextSize is how much text to have, given the length of the unfinished line. It doubles for a long one.
func (r *lineReader) nextSize(unfinished int) int {
	size := firstBufferBytes
	if len(r.text) > 0 && r.end > r.start {
		size += int(min(r.end-r.start, bufferBytes-firstBufferBytes))
	}
	return min(max(size, 2*unfinished), maxLineBytes)
}

func (r *lineReader) tooLong() error {
	problem := fmt.Sprintf("has a line of more than %d MB, which is the limit", maxLineBytes>>20)
	if r.quotedAfter != 0 {
		problem += "; a quote may not be closed"
	}
	return errors.New(problem)
}

func (r *lineReader) convert(lines delimited.Lines) (delimited.Lines, error) {
	r.converted.Reset()
	for i := range lines.Spans {
		from := len(r.converted.Text)
		text, _, err := transform.Append(r.decoder, r.converted.Text, lines.At(i))
		if err != nil {
			return delimited.Lines{}, fmt.Errorf("cannot be converted from its character set: %w", err)
		}
		r.converted.Text = text
		r.converted.Spans = append(r.converted.Spans, bytescan.Span{From: int32(from), To: int32(len(text))})
	}
	return r.converted, nil
}
