package compress

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// sample mixes lines of text, noise, long runs, and copies from near and far.
func sample(random *rand.Rand, size int) []byte {
	var data []byte
	for len(data) < size {
		switch kind := random.IntN(20); {
		case kind == 0:
			data = append(data, bytes.Repeat([]byte("abcdefghi")[:1+random.IntN(9)], random.IntN(200))...)
		case kind < 3:
			for range random.IntN(1 << random.IntN(10)) {
				data = append(data, byte(random.Uint32()))
			}
		case kind < 8 && len(data) > 0:
			from := len(data) - 1 - random.IntN(min(len(data), 60_000))
			data = append(data, data[from:min(from+random.IntN(1<<random.IntN(10)), len(data))]...)
		default:
			data = fmt.Appendf(data, "%d,item %d\n", random.IntN(100_000), random.IntN(30))
		}
	}
	return data[:size]
}

func inPieces(t testing.TB, codec *Codec, data []byte, pieceBytes int) []byte {
	var out bytes.Buffer
	w := codec.NewWriter(&out)
	for piece := range slices.Chunk(data, pieceBytes) {
		if _, err := w.Write(piece); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, codec := range codecs {
		for _, size := range []int{0, 1, 3, 4, 5, 19, 300, 5000, 400_000} {
			data := sample(random, size)
			stream, err := codec.AppendCompressed(inPieces(t, codec, data, 300_000), data)
			if err != nil {
				t.Fatal(err)
			}
			got, err := codec.AppendDecompressed(nil, stream, 2*size)
			if err != nil || !bytes.Equal(got, slices.Concat(data, data)) {
				t.Errorf("%s, %d bytes twice: got %d, %v", codec.Name, size, len(got), err)
			}
			if _, err := codec.AppendDecompressed(nil, stream, size); size > 0 && err == nil {
				t.Errorf("%s, %d bytes twice: the limit is not kept", codec.Name, size)
			}
		}
	}
}

func TestCodecsAreFound(t *testing.T) {
	for class, extension := range map[string]string{
		"org.apache.hadoop.io.compress.DefaultCodec":   ".deflate",
		"org.apache.hadoop.io.compress.DeflateCodec":   ".deflate",
		"org.apache.hadoop.io.compress.ZStandardCodec": ".zst",
		"org.apache.hadoop.io.compress.LzoCodec":       ".lzo_deflate",
		"com.hadoop.compression.lzo.LzopCodec":         ".lzo",
		"BZip2":                                        ".bz2",
	} {
		codec, err := ByClass(class)
		if err != nil || codec != ByExtension("a.b/part"+strings.ToUpper(extension)) {
			t.Errorf("%s: %v, %v", class, codec, err)
		}
	}
	if _, err := ByClass("org.example.XzCodec"); err == nil {
		t.Error("an unknown codec was found")
	}
}

func run(t *testing.T, line string, input []byte) []byte {
	words := strings.Fields(line)
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed", words[0])
	}
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return output
}

func TestAgainstTheCommands(t *testing.T) {
	data := sample(rand.New(rand.NewPCG(2, 2)), 600_000)
	for _, line := range []string{"gzip -1", "gzip -9", "bzip2", "zstd", "lz4", "lzop", "lzop -9 --crc32", "lzop -1 -F"} {
		t.Run(line, func(t *testing.T) {
			theirs := run(t, line+" -c", data)
			codec := ByMagic(theirs)
			got, err := io.ReadAll(codec.NewReader(iotest.HalfReader(bytes.NewReader(theirs))))
			if err != nil || !bytes.Equal(got, data) {
				t.Errorf("read %d bytes, %v", len(got), err)
			}
			if codec.appendPiece == nil {
				return
			}
			if !bytes.Equal(run(t, strings.Fields(line)[0]+" -dc", inPieces(t, codec, data, 400_000)), data) {
				t.Error("the command reads other data than were written")
			}
		})
	}
}

func TestDamageIsAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, codec := range codecs {
		data := sample(random, 2000)
		stream := inPieces(t, codec, data, len(data))
		for range 150 {
			cut := stream[:1+random.IntN(len(stream)-1)]
			if _, err := codec.AppendDecompressed(nil, cut, len(data)); err == nil {
				t.Fatalf("%s: %d bytes of %d were read without an error", codec.Name, len(cut), len(stream))
			}
			changed := slices.Clone(stream)
			changed[random.IntN(len(changed))] ^= 1 << random.IntN(8)
			got, err := codec.AppendDecompressed(nil, changed, 1<<20)
			hasChecksum := codec.HasMagic() || codec == Deflate
			if hasChecksum && err == nil && !bytes.Equal(got, data) {
				t.Fatalf("%s: changed data were read without an error", codec.Name)
			}
		}
	}
}

// FuzzRead wants no panic from any bytes, and wants them back once they have been compressed.
func FuzzRead(f *testing.F) {
	data := sample(rand.New(rand.NewPCG(4, 4)), 500)
	for i, codec := range codecs {
		f.Add(uint8(i), inPieces(f, codec, data, 300))
	}
	f.Fuzz(func(t *testing.T, which uint8, stream []byte) {
		codec := codecs[int(which)%len(codecs)]
		_, _ = codec.AppendDecompressed(nil, stream, 1<<20)
		got, err := codec.AppendDecompressed(nil, inPieces(t, codec, stream, 1<<20), len(stream))
		if err != nil || !bytes.Equal(got, stream) {
			t.Errorf("%s: %v", codec.Name, err)
		}
	})
}
