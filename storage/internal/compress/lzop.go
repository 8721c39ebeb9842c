package compress

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"io"
	"slices"
)

// A file of the lzop command is a header, and then blocks. A block is the length of its data, the length in which it is stored,
// the checksums that the header's flags name, and an LZO1X block or the data itself. A length of zero ends the file.

const (
	lzopMagic = "\x89LZO\x00\r\n\x1a\n"
	lzopEnd   = "\x00\x00\x00\x00"

	// lzopVersion is that of 0.94, since which the header has been the same.
	lzopVersion    = 0x0940
	lzopLastMethod = 3 // the methods up to this one are all LZO1X
	lzopBlockBytes = 256 << 10
)

// The flags of the header.
const (
	lzopAdlerOfData   = 0x1
	lzopAdlerOfStored = 0x2
	lzopExtraField    = 0x40
	lzopCRCOfData     = 0x100
	lzopCRCOfStored   = 0x200
	lzopFilter        = 0x800
	lzopHeaderCRC     = 0x1000
)

// lzopFields follow the magic, in big-endian order. After them come the file's name and a checksum of both.
type lzopFields struct {
	Version, LibraryVersion, VersionNeeded uint16
	Method, Level                          uint8
	Flags, Mode                            uint32
	Time                                   uint64
	NameLength                             uint8
}

var (
	errLzopHeader = errors.New("the header is not valid, or names a filter or a method other than LZO1X")
	errChecksum   = errors.New("a checksum does not match")
)

func lzopHeader() []byte {
	const regularFile = 0o100644
	fields := lzopFields{
		Version: lzopVersion, LibraryVersion: lzopVersion, VersionNeeded: lzopVersion,
		Method: 1, Level: 5, Flags: lzopAdlerOfData, Mode: regularFile,
	}
	header, _ := binary.Append([]byte(lzopMagic), binary.BigEndian, fields) // which fails only for a type of no fixed size
	return binary.BigEndian.AppendUint32(header, adler32.Checksum(header[len(lzopMagic):]))
}

func appendLzopBlocks(dst, data []byte) ([]byte, error) {
	var packed []byte
	for block := range slices.Chunk(data, lzopBlockBytes) {
		packed = appendLZO(packed[:0], block)
		stored := packed
		if len(packed) >= len(block) {
			stored = block
		}
		dst = binary.BigEndian.AppendUint32(dst, uint32(len(block)))
		dst = binary.BigEndian.AppendUint32(dst, uint32(len(stored)))
		dst = binary.BigEndian.AppendUint32(dst, adler32.Checksum(block))
		dst = append(dst, stored...)
	}
	return dst, nil
}

type lzopBlocks struct {
	in     io.Reader
	flags  uint32
	stored bytes.Buffer
	data   []byte
}

func openLzop(in io.Reader) (io.Reader, error) {
	source := &lzopBlocks{in: in}
	return &pieceReader{next: source.next}, source.readHeader()
}

// readHeader returns io.EOF only if there is no byte at all.
func (l *lzopBlocks) readHeader() error {
	magic := make([]byte, len(lzopMagic))
	if _, err := io.ReadFull(l.in, magic); err != nil {
		return err
	}
	var fields lzopFields
	var header bytes.Buffer
	if err := binary.Read(io.TeeReader(l.in, &header), binary.BigEndian, &fields); err != nil {
		return unexpected(err)
	}
	l.flags = fields.Flags
	isKnown := fields.Version >= lzopVersion && fields.Method <= lzopLastMethod && !l.has(lzopFilter|lzopExtraField)
	if string(magic) != lzopMagic || !isKnown {
		return errLzopHeader
	}
	if _, err := io.CopyN(&header, l.in, int64(fields.NameLength)); err != nil {
		return unexpected(err)
	}
	stated, err := readLength(l.in)
	if err != nil {
		return unexpected(err)
	}
	if uint32(stated) != checksum(header.Bytes(), l.has(lzopHeaderCRC)) {
		return errChecksum
	}
	return nil
}

func (l *lzopBlocks) has(flags uint32) bool { return l.flags&flags != 0 }

func checksum(data []byte, isCRC bool) uint32 {
	if isCRC {
		return crc32.ChecksumIEEE(data)
	}
	return adler32.Checksum(data)
}

// next lends the data of the next block.
func (l *lzopBlocks) next() ([]byte, error) {
	length, err := readLength(l.in)
	if err != nil {
		return nil, unexpected(err)
	}
	if length == 0 {
		return nil, l.readHeader() // of another file, if one follows
	}
	size, err := readLength(l.in)
	if err != nil {
		return nil, unexpected(err)
	}
	if size > length || length > min(size*maxExpansion, maxChunkBytes) {
		return nil, errBadBlock
	}
	sums := l.checksums(size < length)
	if err := readChunk(&l.stored, l.in, lengthBytes*len(sums)+size); err != nil {
		return nil, err
	}
	stated := l.stored.Next(lengthBytes * len(sums))
	data, err := l.decode(length)
	if err != nil {
		return nil, err
	}
	for i, flag := range sums {
		summed := data
		if flag&(lzopAdlerOfStored|lzopCRCOfStored) != 0 {
			summed = l.stored.Bytes()
		}
		if binary.BigEndian.Uint32(stated[lengthBytes*i:]) != checksum(summed, flag >= lzopCRCOfData) {
			return nil, errChecksum
		}
	}
	return data, nil
}

// checksums lists, by their flags and in order, the checksums that a block has.
func (l *lzopBlocks) checksums(compressed bool) []uint32 {
	flags := []uint32{lzopAdlerOfData, lzopCRCOfData}
	if compressed {
		flags = append(flags, lzopAdlerOfStored, lzopCRCOfStored)
	}
	return slices.DeleteFunc(flags, func(flag uint32) bool { return !l.has(flag) })
}

func (l *lzopBlocks) decode(length int) ([]byte, error) {
	if l.stored.Len() == length {
		return l.stored.Bytes(), nil
	}
	l.data = slices.Grow(l.data[:0], length)[:length]
	n, ok := lzoChunks{}.decode(l.data, l.stored.Bytes())
	if !ok || n != length {
		return nil, errBadBlock
	}
	return l.data, nil
}
