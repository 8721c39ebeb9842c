package encoding

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLevelsOfEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for width := 1; width <= LevelWidth(MaxLevel); width++ {
		values, _ := runs(random, width, 5000)
		data := encoded(values, width)
		largest := uint8(1<<width - 1)

		var levels Levels
		levels.Reset(data, largest, false)
		got := make([]uint8, len(values))
		for rest := got; len(rest) > 0; {
			n := min(len(rest), 1+random.IntN(300))
			if err := levels.Read(rest[:n]); err != nil {
				t.Fatal(err)
			}
			rest = rest[n:]
		}
		levels.Reset(data, largest, false)
		bitmap := make([]uint64, len(values)/64+2)
		if err := levels.MarkLargest(bitmap, len(values)); err != nil {
			t.Fatal(err)
		}
		for i, want := range values {
			isMarked := bitmap[i/64]>>(i%64)&1 == 1
			if got[i] != uint8(want) || isMarked != (got[i] == largest) {
				t.Fatalf("width %d: level %d is %d, and marked is %t; want %d", width, i, got[i], isMarked, want)
			}
		}
	}
}

func TestALevelPastTheLargestIsRefusedWhereverItLies(t *testing.T) {
	for place := range 50 {
		values := slices.Repeat([]uint8{0, 2}, 25)
		values[place] = 3
		var levels Levels
		levels.Reset(encoded(values, 2), 2, false)
		if levels.Read(make([]uint8, len(values))) == nil {
			t.Errorf("place %d was accepted", place)
		}
	}
}

func TestLegacyLevelsRunFromTheHighBit(t *testing.T) {
	var levels Levels
	levels.Reset([]byte{0b001_010_10, 0b0_111_0000}, 7, true)
	got := make([]uint8, 4)
	if err := levels.Read(got); err != nil || !slices.Equal(got, []uint8{1, 2, 4, 7}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMarkAtLeastAgreesWithItsPortableTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for n := range 400 {
		threshold := uint8(random.IntN(MaxLevel + 1))
		levels := make([]uint8, n)
		want := make([]uint64, (n+63)/64)
		for i := range levels {
			levels[i] = uint8(random.IntN(MaxLevel + 1))
			if levels[i] >= threshold {
				want[i/64] |= 1 << (i % 64)
			}
		}
		for _, mark := range []func([]uint64, []uint8, uint8){MarkAtLeast, markAtLeastPortable} {
			got := slices.Repeat([]uint64{0xdead}, len(want))
			mark(got, levels, threshold)
			if !slices.Equal(got, want) {
				t.Fatalf("%d levels: got %x, want %x", n, got, want)
			}
		}
	}
}

func TestBigEndiansOfEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	for size := 1; size <= 8; size++ {
		for n := range 40 {
			var data []byte
			want := make([]int64, n)
			for i := range want {
				want[i] = int64(random.Uint64()) >> (64 - 8*size)
				for shift := 8 * (size - 1); shift >= 0; shift -= 8 {
					data = append(data, byte(want[i]>>shift))
				}
			}
			got := make([]int64, n)
			BigEndians(got, slices.Clip(data), size)
			if !slices.Equal(got, want) {
				t.Fatalf("size %d: got %v, want %v", size, got, want)
			}
		}
	}
}
