package randquery

import "slices"

// longestCut is the most choices that one step of shrinking removes from the middle of a query.
const longestCut = 20

// Shrink returns the simplest query that it can find for which fails is still true, asking at most tries times.
func (q Query) Shrink(tries int, fails func(Query) bool) Query {
	s := &shrinker{best: q, fails: fails, tries: tries, tried: map[string]bool{}}
	for {
		before := len(s.best.Hive())
		s.cutEnds()
		s.cutMiddles()
		if len(s.best.Hive()) == before {
			return s.best
		}
	}
}

type shrinker struct {
	best  Query
	fails func(Query) bool
	tries int
	tried map[string]bool
}

// cutEnds drops the last choices, which then count as 0.
func (s *shrinker) cutEnds() {
	for at := 0; at < len(s.best); at++ {
		s.try(s.best[:at])
	}
}

// cutMiddles drops a run of choices, or puts a single 0 in its place.
func (s *shrinker) cutMiddles() {
	for at := 0; at < len(s.best); at++ {
		for n := min(len(s.best)-at, longestCut); n > 0 && at+n <= len(s.best); n-- {
			head := s.best[:at]
			tail := s.best[at+n:]
			s.try(slices.Concat(head, tail))
			s.try(slices.Concat(head, Query{0}, tail))
		}
	}
}

// try keeps a candidate that is shorter than the best and still fails.
func (s *shrinker) try(candidate Query) {
	text := candidate.Hive()
	if len(s.tried) == s.tries || s.tried[text] || len(text) >= len(s.best.Hive()) {
		return
	}
	s.tried[text] = true
	if s.fails(candidate) {
		s.best = candidate
	}
}
