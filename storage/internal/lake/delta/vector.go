package delta

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/lake"
)

// deletionVector says where the numbers of a file's deleted rows are.
type deletionVector struct {
	StorageType  string `json:"storageType"`
	PathOrInline string `json:"pathOrInlineDv"`
	Offset       int64  `json:"offset"`
	Size         int64  `json:"sizeInBytes"`
	Cardinality  int64  `json:"cardinality"`
}

const (
	portableMagic = 1681511377
	wordSize      = 4 // of the magic number, and in a file of the length before a vector and the checksum after it
)

func (t *table) positionsOf(vector *deletionVector) lake.Positions {
	var once lake.Once[*roaring64.Bitmap]
	return func(ctx context.Context) (*roaring64.Bitmap, error) {
		return once.Get(ctx, func(ctx context.Context) (*roaring64.Bitmap, error) { return t.loadVector(ctx, vector) })
	}
}

func (t *table) loadVector(ctx context.Context, vector *deletionVector) (*roaring64.Bitmap, error) {
	if vector.StorageType == "i" {
		return vector.decode(t.root, decodeZ85(vector.PathOrInline))
	}
	path, err := t.vectorPath(vector)
	if err != nil {
		return nil, err
	}
	data, err := t.readVector(ctx, path, vector)
	if err != nil {
		return nil, err
	}
	return vector.decode(path, data)
}

func (t *table) vectorPath(vector *deletionVector) (string, error) {
	const encodedUUIDSize = 20
	switch vector.StorageType {
	case "p":
		return t.resolve(t.root, vector.PathOrInline)
	case "u":
		cut := max(len(vector.PathOrInline)-encodedUUIDSize, 0)
		id, err := uuid.FromBytes(decodeZ85(vector.PathOrInline[cut:]))
		if err != nil {
			return "", diag.InFile(t.root, "%q names no Delta deletion vector", vector.PathOrInline)
		}
		return vfs.Join(vfs.Join(t.root, vector.PathOrInline[:cut]), "deletion_vector_"+id.String()+".bin"), nil
	default:
		return "", diag.InFile(t.root, "Delta deletion vectors of the storage type %q are not supported", vector.StorageType)
	}
}

func (t *table) readVector(ctx context.Context, path string, vector *deletionVector) ([]byte, error) {
	info, err := t.env.Files.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	offset := max(vector.Offset, 1) // the file starts with its version
	if vector.Size < 0 || offset > info.Size || vector.Size > info.Size-offset-2*wordSize {
		return nil, damagedVector(path)
	}
	file, err := t.env.Files.Open(ctx, info)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	framed := make([]byte, wordSize+vector.Size+wordSize)
	if n, err := file.ReadAt(framed, offset); n < len(framed) {
		return nil, err
	}
	data, checksum := framed[wordSize:wordSize+vector.Size], framed[wordSize+vector.Size:]
	if crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(checksum) {
		return nil, damagedVector(path)
	}
	return data, nil
}

func damagedVector(path string) error { return diag.InFile(path, "a Delta deletion vector is damaged") }

// decode reads a magic number and a bitmap in Roaring's portable layout, which starts with its number of parts.
func (v *deletionVector) decode(path string, data []byte) (*roaring64.Bitmap, error) {
	const countSize = 8
	if len(data) < wordSize+countSize {
		return nil, damagedVector(path)
	}
	if magic := binary.LittleEndian.Uint32(data); magic != portableMagic {
		return nil, diag.InFile(path, "Delta deletion vectors with the magic number %d are not supported", magic)
	}
	data = data[wordSize:]
	if binary.LittleEndian.Uint64(data) > uint64(len(data)) {
		return nil, damagedVector(path)
	}
	positions := roaring64.New()
	_, err := positions.ReadFrom(bytes.NewReader(data))
	if err != nil || positions.Validate() != nil || positions.GetCardinality() != uint64(v.Cardinality) {
		return nil, damagedVector(path)
	}
	return positions, nil
}

const z85Digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"

// decodeZ85 turns each five digits into four bytes. It returns nil for other text.
func decodeZ85(text string) (data []byte) {
	const groupSize = 5
	if len(text)%groupSize != 0 {
		return nil
	}
	for ; text != ""; text = text[groupSize:] {
		var word uint64
		for i := range groupSize {
			digit := strings.IndexByte(z85Digits, text[i])
			word = word*uint64(len(z85Digits)) + uint64(digit)
			if digit < 0 || word > math.MaxUint32 {
				return nil
			}
		}
		data = binary.BigEndian.AppendUint32(data, uint32(word))
	}
	return data
}
