package inflate

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"

	library "github.com/klauspost/compress/gzip"
)

// sample mixes lines of a log, runs, copies from near and far, and noise in which some bytes are rare enough for long codes.
func sample(random *rand.Rand, size int) []byte {
	var data []byte
	for len(data) < size {
		switch kind := random.IntN(20); {
		case kind == 0:
			data = append(data, bytes.Repeat([]byte("abcdefghijklmnopqrst")[:1+random.IntN(20)], random.IntN(100))...)
		case kind < 3:
			for range random.IntN(1 << random.IntN(10)) {
				data = append(data, byte(8*bits.TrailingZeros32(random.Uint32())+random.IntN(8)))
			}
		case kind < 8 && len(data) > 0:
			from := len(data) - 1 - random.IntN(min(len(data), 1<<random.IntN(16)))
			data = append(data, data[from:min(from+random.IntN(1<<random.IntN(10)), len(data))]...)
		default:
			data = appendLogLine(data, random)
		}
	}
	return data[:size]
}

func appendLogLine(dst []byte, random *rand.Rand) []byte {
	return fmt.Appendf(dst, "2024-03-01 08:%02d:%02d\tu%07d\thttps://shop.example/item/%d\tMozilla/5.0 (Android %d) Chrome/%d.0\n",
		random.IntN(60), random.IntN(60), random.IntN(1e6), random.IntN(1e5), random.IntN(9), random.IntN(30))
}

func pack(t testing.TB, w io.WriteCloser, data []byte) {
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	if err != nil {
		t.Fatal(err)
	}
}

func gzipped(t testing.TB, data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, level)
	if len(data)%2 == 0 {
		w.Header = gzip.Header{Name: "a.txt", Comment: "rows", Extra: make([]byte, 3000)}
	}
	pack(t, w, data)
	return out.Bytes()
}

func copyAll(out io.Writer, d *Decoder) error {
	for {
		piece, err := d.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if _, err := out.Write(piece); err != nil {
			return err
		}
	}
}

func TestWhatALibraryWritesIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, level := range []int{flate.HuffmanOnly, flate.NoCompression, 1, 6} {
		for _, size := range []int{0, 1, 20, 301, 5000, 70_001, 700_000} {
			data := sample(random, size)
			var zipped bytes.Buffer
			w, _ := zlib.NewWriterLevel(&zipped, level)
			pack(t, w, data)
			for _, d := range []*Decoder{
				NewGzip(bytes.NewReader(bytes.Repeat(gzipped(t, data, level), 2))),
				NewZlib(iotest.HalfReader(bytes.NewReader(bytes.Repeat(zipped.Bytes(), 2)))),
			} {
				var got bytes.Buffer
				if err := copyAll(&got, d); err != nil || !bytes.Equal(got.Bytes(), slices.Concat(data, data)) {
					t.Errorf("%T, level %d, %d bytes twice: got %d, %v", d.wrapper, level, size, got.Len(), err)
				}
			}
		}
	}
}

func TestDamageIsJudgedAsALibraryDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 30 {
		sound := gzipped(t, sample(random, 1+2*random.IntN(1<<random.IntN(13))), []int{0, 1, 6}[random.IntN(3)])
		for range 100 {
			cut := sound[:random.IntN(len(sound))]
			if err := copyAll(io.Discard, NewGzip(bytes.NewReader(cut))); err == nil {
				t.Fatalf("%x is cut short, and was read", cut)
			}
			const headerBytes = 10
			damaged := slices.Clone(sound)
			damaged[headerBytes+random.IntN(min(len(sound)-headerBytes, 1<<random.IntN(12)))] ^= 1 << random.IntN(8)
			r, _ := gzip.NewReader(bytes.NewReader(damaged))
			want, wantErr := io.ReadAll(r)
			var got bytes.Buffer
			if err := copyAll(&got, NewGzip(bytes.NewReader(damaged))); (err == nil) != (wantErr == nil) || err == nil && got.String() != string(want) {
				t.Fatalf("%x: got %v, want %v", damaged, err, wantErr)
			}
		}
	}
}

func TestAFailureToReadIsReported(t *testing.T) {
	stream := gzipped(t, []byte("one row"), 6)
	for length := range len(stream) + 1 {
		in := io.MultiReader(bytes.NewReader(stream[:length]), iotest.ErrReader(iotest.ErrTimeout))
		if err := copyAll(io.Discard, NewGzip(in)); !errors.Is(err, iotest.ErrTimeout) {
			t.Errorf("after %d bytes: %v", length, err)
		}
	}
}

func BenchmarkGzip(b *testing.B) {
	random := rand.New(rand.NewPCG(3, 3))
	var log []byte
	for len(log) < 4<<20 {
		log = appendLogLine(log, random)
	}
	stream := gzipped(b, log, 6)
	measure := func(name string, read func(io.Reader) error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				if err := read(bytes.NewReader(stream)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("ours", func(in io.Reader) error { return copyAll(io.Discard, NewGzip(in)) })
	measure("klauspost", func(in io.Reader) error {
		r, _ := library.NewReader(in)
		_, err := io.Copy(io.Discard, r)
		return err
	})
}
