package text

import (
	"bufio"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	utf "golang.org/x/text/encoding/unicode"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

const byteOrderMark = "\xef\xbb\xbf"

// source is the text of a file, in UTF-8 unless it was in no known encoding.
type source struct {
	io.Reader
	// plain is set if the text is the file's own bytes, so that reading can start anywhere.
	plain bool
}

// counted tallies the bytes that are taken from a file.
type counted struct {
	io.Reader
	tally *meta.Counter
}

func (c counted) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.tally.Read.Add(int64(n))
	return n, err
}

// openSource starts at an offset, which is 0 unless the file is known to be plain.
func openSource(file *format.File, offset int64, charset encoding.Encoding, tally *meta.Counter) (*source, error) {
	in := &source{Reader: counted{io.NewSectionReader(file, offset, file.Size-offset), tally}, plain: true}
	if offset == 0 {
		if err := in.unwrap(strings.ToLower(filepath.Ext(file.Path)), charset); err != nil {
			return nil, blame(file.Path, err)
		}
	}
	return in, nil
}

// blame names the file in an error, unless the file system has done so.
func blame(path string, err error) error {
	if known, ok := errors.AsType[*diag.Error](err); ok && known.File != "" {
		return known
	}
	return diag.InFile(path, "%w", err)
}

// peek returns the first bytes of the text without using them up.
func (s *source) peek() (string, error) {
	buffered := bufio.NewReaderSize(s.Reader, 16)
	s.Reader = buffered
	head, err := buffered.Peek(10)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("cannot be read: %w", err)
	}
	return string(head), nil
}

// unwrap undoes compression, known by a file's first bytes where they tell, and then the character encoding.
func (s *source) unwrap(extension string, charset encoding.Encoding) error {
	head, err := s.peek()
	if err != nil || head == "" {
		return err
	}
	if err := s.decompress(head, extension); err != nil {
		return err
	}
	if !s.plain {
		if head, err = s.peek(); err != nil {
			return err
		}
	}
	if name := binaryFormat(head); name != "" {
		return diag.Errorf("is %s file, but the table is stored as text", name).Hint("declare the files' format with STORED AS")
	}
	if strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff") {
		charset = utf.UTF16(utf.LittleEndian, utf.UseBOM)
	}
	if charset != nil && !strings.HasPrefix(head, byteOrderMark) {
		s.Reader, s.plain = charset.NewDecoder().Reader(s.Reader), false
	}
	return nil
}

func (s *source) decompress(head, extension string) (err error) {
	switch {
	case strings.HasPrefix(head, "\x1f\x8b"):
		s.Reader, err = gzip.NewReader(bufio.NewReaderSize(s.Reader, readBytes))
	case strings.HasPrefix(head, "BZh") && (strings.HasSuffix(head, "1AY&SY") || extension == ".bz2"):
		s.Reader = bzip2.NewReader(s.Reader)
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"):
		s.Reader, err = zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1)) // which starts no goroutine
	case extension == ".deflate":
		s.Reader, err = zlib.NewReader(s.Reader)
	case strings.HasPrefix(head, "\xff\x06\x00\x00sNaPpY"):
		s.Reader = snappy.NewReader(s.Reader)
	case extension == ".snappy":
		s.Reader = &hadoopSnappy{in: s.Reader}
	case slices.Contains([]string{".lzo", ".lzo_deflate", ".lz4", ".xz", ".7z"}, extension):
		return diag.Errorf("is compressed as %s, which minihive cannot read", extension).Hint("decompress it, or use gzip")
	default:
		return nil
	}
	if s.plain = false; err != nil {
		return fmt.Errorf("cannot be decompressed: %w", err)
	}
	return nil
}

func binaryFormat(head string) string {
	for magic, name := range map[string]string{
		"PAR1\x15": "a Parquet", "ORC\x00": "an ORC", "ORC\n\x06\n": "an ORC", "ORC\x11\x00\x00": "an ORC", "SEQ\x06": "a sequence",
		"Obj\x01": "an Avro", "RCF\x01": "an RCFile", "PK\x03\x04": "a ZIP or spreadsheet",
	} {
		if strings.HasPrefix(head, magic) {
			return name
		}
	}
	return ""
}

// charsetNamed reads serialization.encoding, and returns nil for UTF-8.
func charsetNamed(name string) (encoding.Encoding, error) {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToUpper(name)) {
	case "", "UTF8", "USASCII", "ASCII":
		return nil, nil
	case "GBK", "GB2312", "GB18030":
		return simplifiedchinese.GB18030, nil
	case "ISO88591", "LATIN1":
		return charmap.ISO8859_1, nil
	case "WINDOWS1252", "CP1252":
		return charmap.Windows1252, nil
	case "UTF16", "UTF16BE":
		return utf.UTF16(utf.BigEndian, utf.UseBOM), nil
	case "UTF16LE":
		return utf.UTF16(utf.LittleEndian, utf.UseBOM), nil
	}
	return nil, diag.Errorf("minihive does not have the encoding %s", name).Hint("convert the files to UTF-8")
}

// hadoopSnappy reads Hadoop's framing: the length of a block's text, then chunks, each after its own length.
type hadoopSnappy struct {
	in    io.Reader
	text  []byte
	ahead int // how much of the block is still to be decompressed
}

func (h *hadoopSnappy) Read(buffer []byte) (n int, err error) {
	for len(h.text) == 0 {
		if h.ahead == 0 {
			h.ahead, err = h.length()
		} else if err = h.readChunk(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return 0, err
		}
	}
	n = copy(buffer, h.text)
	h.text = h.text[n:]
	return n, nil
}

func (h *hadoopSnappy) length() (int, error) {
	var n uint32
	err := binary.Read(h.in, binary.BigEndian, &n)
	if err == nil && n > maxLineBytes {
		err = snappy.ErrCorrupt
	}
	return int(n), err
}

func (h *hadoopSnappy) readChunk() error {
	size, err := h.length()
	if err != nil {
		return err
	}
	chunk := make([]byte, size)
	if _, err := io.ReadFull(h.in, chunk); err != nil {
		return err
	}
	if n, err := snappy.DecodedLen(chunk); err != nil || n > h.ahead {
		return snappy.ErrCorrupt
	}
	h.text, err = snappy.Decode(nil, chunk)
	h.ahead -= len(h.text)
	return err
}
