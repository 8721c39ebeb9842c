package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/compress"
	"github.com/minihive/minihive/storage/internal/format"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	// headBytes is how much of a file's start tells what it is.
	headBytes = 1024
)

// source is the text of a file.
type source struct {
	io.Reader
	// perLine is the character set from which each line must still be converted, if there is one.
	perLine encoding.Encoding
	// isPlain is set if the text is the file's own bytes, and reading can start anywhere.
	isPlain bool
	offset  int64 // at which the reader starts
}

// countingReader counts the bytes that are taken from a file.
type countingReader struct {
	io.Reader
	counter *meta.Counter
}

func (c countingReader) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.counter.Read.Add(int64(n))
	return n, err
}

// openSource starts at an offset, which is 0 unless the file is known to be plain.
func openSource(file *format.File, offset int64, charset characterSet, counter *meta.Counter) (*source, error) {
	in := &source{
		Reader:  countingReader{io.NewSectionReader(file, offset, file.Size-offset), counter},
		perLine: charset.perLine,
		isPlain: true,
		offset:  offset,
	}
	if offset > 0 {
		return in, nil
	}
	if err := in.unwrap(file.Path, charset); err != nil {
		return nil, inFile(file.Path, err)
	}
	return in, nil
}

// inFile names the file in an error, unless the file system has done so.
func inFile(path string, err error) error {
	if known, ok := errors.AsType[*diag.Error](err); ok && known.File != "" {
		return known
	}
	return diag.InFile(path, "%w", err)
}

// peek returns the first bytes of the text without using them up.
func (s *source) peek() ([]byte, error) {
	buffered := bufio.NewReaderSize(s.Reader, headBytes)
	s.Reader = buffered
	head, err := buffered.Peek(headBytes)
	if errors.Is(err, io.EOF) {
		return head, nil
	}
	return head, err
}

// unwrap undoes compression, and then UTF-16 or a byte-order mark.
func (s *source) unwrap(path string, charset characterSet) error {
	head, err := s.peek()
	if err != nil {
		return err
	}
	if codec := codecOf(path, head); codec != nil {
		s.Reader = codec.NewReader(s.Reader)
		s.isPlain = false
		head, err = s.peek()
		if err != nil {
			return err
		}
	}
	if err := refuseOtherFormat(head); err != nil {
		return err
	}
	switch {
	case bytes.HasPrefix(head, []byte(byteOrderMark)):
		s.isPlain = s.isPlain && charset.isUTF8() // or else a range would not know what the mark says
		s.perLine = nil
		s.offset, err = io.CopyN(io.Discard, s, int64(len(byteOrderMark)))
	case charset.utf16 != "" || isMarkedUTF16(head):
		s.Reader = transform.NewReader(s.Reader, newUTF16Decoder(head, charset.utf16))
		s.isPlain = false
		s.perLine = nil
	}
	return err
}

// The tests of a file's head all want more than a row of text can spell by chance.

// codecOf trusts the head where that can tell, and else the file's name.
func codecOf(path string, head []byte) *compress.Codec {
	named := compress.ByExtension(path)
	found := compress.ByMagic(head)
	switch {
	case found != nil && (found == named || !startsInLetters(head)):
		return found
	case named == compress.Lzop && !isText(head): // older versions of LzoCodec used that extension too
		return compress.ByExtension(".lzo_deflate")
	case named != nil && !named.HasMagic():
		return named
	default: // whatever its name says: it may have been unpacked
		return nil
	}
}

// startsInLetters reports whether head has the letters with which bzip2 starts, and yet is not bzip2.
func startsInLetters(head []byte) bool {
	rest, found := bytes.CutPrefix(head, []byte("BZh"))
	hasBlock := len(rest) > 0 && bytes.HasPrefix(rest[1:], []byte("1AY&SY"))
	return found && (!hasBlock || isText(head))
}

// isText reports whether head is UTF-8 without a zero byte. Its last character may be cut off.
func isText(head []byte) bool {
	for len(head) > 0 && utf8.FullRune(head) {
		char, size := utf8.DecodeRune(head)
		if char == 0 || char == utf8.RuneError && size == 1 {
			return false
		}
		head = head[size:]
	}
	return true
}

func isMarkedUTF16(head []byte) bool {
	hasMark := bytes.HasPrefix(head, []byte(bigMark)) || bytes.HasPrefix(head, []byte(littleMark))
	return hasMark && bytes.IndexByte(head, 0) >= 0
}

// otherFormats are known by how a file starts, and by something more that its head holds.
var otherFormats = [...]struct{ start, later, name string }{
	{"PAR1\x15", "\x00", "a Parquet"},
	{"ORC\x00", "", "an ORC"},
	{"ORC\n\x06\n", "\x00", "an ORC"},
	{"ORC\x11\x00\x00", "", "an ORC"},
	{"SEQ\x06", "\x00", "a sequence"},
	{"Obj\x01", "avro.", "an Avro"},
	{"RCF\x01", "\x00", "an RCFile"},
	{"PK\x03\x04", "\x00", "a ZIP or spreadsheet"},
	{"\xd0\xcf\x11\xe0", "\x00", "a spreadsheet or Office"},
	{"\xfd7zXZ\x00", "", "an xz"},
	{"7z\xbc\xaf\x27\x1c", "", "a 7-Zip"},
}

func refuseOtherFormat(head []byte) error {
	for _, other := range otherFormats {
		if bytes.HasPrefix(head, []byte(other.start)) && bytes.Contains(head, []byte(other.later)) {
			return diag.Errorf("is %s file, but the table is stored as text", other.name).
				Hint("declare the files' format with STORED AS, or unpack or export them")
		}
	}
	return nil
}

// isMistakable reports whether a file that starts so would be read as something other than its own bytes.
func isMistakable(head []byte) bool {
	head = head[:min(len(head), headBytes)]
	hasMark := bytes.HasPrefix(head, []byte(byteOrderMark)) || isMarkedUTF16(head)
	return hasMark || codecOf("", head) != nil || refuseOtherFormat(head) != nil
}

// isIndex reports whether a file is what hadoop-lzo keeps beside a data file, to split it by.
func isIndex(file *format.File) bool { return strings.HasSuffix(file.Path, ".lzo.index") }
