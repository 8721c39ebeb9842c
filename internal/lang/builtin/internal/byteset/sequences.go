package byteset

// MaxWidth is the most bytes in a sequence.
const MaxWidth = 4

// Sequences stands for some sequences of sets, all of one width, and for others that resemble them. It sorts them into
// eight buckets. For each place and each half of a byte, it has a bit for each bucket that this half rules out.
type Sequences struct {
	misses [MaxWidth]struct{ low, high [16]uint8 }
	width  int
}

const buckets = 8

// NewSequences takes the first width sets of each sequence.
func NewSequences(width int, sequences ...[MaxWidth]Set) Sequences {
	s := Sequences{width: width}
	for place := range width {
		misses := &s.misses[place]
		for half := range misses.low {
			misses.low[half], misses.high[half] = 0xff, 0xff
		}
		for i := range sequences {
			for c := range sequences[i][place].Members() {
				misses.low[c&15] &^= 1 << (i % buckets)
				misses.high[c>>4] &^= 1 << (i % buckets)
			}
		}
	}
	return s
}

func (s *Sequences) missesAt(place int, c byte) uint8 {
	return s.misses[place].low[c&15] | s.misses[place].high[c>>4]
}

// Share estimates at what share of the places in a text s matches, if each byte has its frequency.
func (s *Sequences) Share(frequency func(byte) float64) (share float64) {
	for bucket := range buckets {
		product := 1.0
		for place := 0; place < s.width && product > 0; place++ {
			product *= min(s.shareAt(place, bucket, frequency), 1)
		}
		share += product
	}
	return share
}

func (s *Sequences) shareAt(place, bucket int, frequency func(byte) float64) (share float64) {
	misses := &s.misses[place]
	for high, highMisses := range misses.high {
		for low := 0; low < len(misses.low) && highMisses>>bucket&1 == 0; low++ {
			if misses.low[low]>>bucket&1 == 0 {
				share += frequency(byte(high<<4 | low))
			}
		}
	}
	return share
}

// findSequencesPortable is findMembersPortable for the places at which a bucket matches.
func findSequencesPortable(s *Sequences, text string) (start, end int, places uint32) {
	for at := 0; at+s.width <= len(text); at++ {
		var misses uint8
		for place := 0; place < s.width && misses != 0xff; place++ {
			misses |= s.missesAt(place, text[at+place])
		}
		if misses != 0xff {
			return at, at + 1, 1
		}
	}
	return len(text), len(text), 0
}
