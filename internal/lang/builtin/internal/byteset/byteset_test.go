package byteset

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// The texts are cut from several pages of memory, so that some end at the end of a page.
func TestSearchesAgreeWithPortableOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	memory := make([]byte, 3*4096)
	for i := range memory {
		memory[i] = byte(random.Uint32())
	}
	all := string(memory)
	for range 2000 {
		width := 1 + random.IntN(MaxWidth)
		sequences := make([][MaxWidth]Set, 1+random.IntN(10))
		for i := range len(sequences) * MaxWidth {
			for range random.IntN(1 << random.IntN(8)) {
				sequences[i/MaxWidth][i%MaxWidth].Add(byte(random.Uint32()))
			}
		}
		set := &sequences[0][0]
		finder := NewSetFinder(*set)
		portable := func(text string) (int, int, uint32) { return findMembersPortable(set, text) }
		if width > 1 {
			finder = NewSequenceFinder(NewSequences(width, sequences...))
			portable = func(text string) (int, int, uint32) { return findSequencesPortable(&finder.sequences, text) }
		}
		for range 20 {
			text := all[random.IntN(len(all)-100):][:random.IntN(100)]
			if want, _, _ := findMembersPortable(set, text); set.Index(text) != want {
				t.Fatalf("the first member of %q is at %d, not %d", text, want, set.Index(text))
			}
			checkPlaces(t, &finder, portable, text, 1+random.IntN(3))
		}
	}
}

func checkPlaces(t *testing.T, finder *Finder, portable func(string) (int, int, uint32), text string, step int) {
	finder.Reset()
	for from := 0; from <= len(text); from += step {
		want := -1
		if start, _, places := portable(text[from:]); places != 0 {
			want = from + start
		}
		if got := finder.Next(text, from); got != want {
			t.Fatalf("from %d on, %d sets match %q at %d, not %d", from, finder.width, text, want, got)
		}
	}
}

func TestIndexAgreesWithPackageStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	memory := make([]byte, 3*4096)
	for i := range memory {
		memory[i] = "aaabc\xe8"[random.IntN(6)]
	}
	all := string(memory)
	for range 100_000 {
		text := all[random.IntN(len(all)-100):][:random.IntN(100)]
		needle := all[random.IntN(len(all)-40):][:random.IntN(40)>>random.IntN(4)]
		if got, want := Index(text, needle), strings.Index(text, needle); got != want {
			t.Fatalf("%q is in %q at %d, not %d", needle, text, want, got)
		}
		if len(needle) < 2 || len(needle) > len(text) {
			continue
		}
		finder := NewLiteralFinder(needle)
		if want, _, places := findEndsPortable(needle, text); finder.Next(text, 0) != want && places != 0 {
			t.Fatalf("the ends of %q are in %q at %d", needle, text, want)
		}
	}
}
