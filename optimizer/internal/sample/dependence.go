package sample

// Rows often come in bunches that agree on several columns, as the lines of an order do on its customer and its day.
// The few rows of a sample that share a rare value of one column show that: they agree on the others too.

// It takes leastTwins such pairs of rows to tell, and maxTwins are plenty.
const leastTwins, maxTwins = 20, 500

// Agreement is the chance, beyond coincidence, that two rows of a scan with the same value of the column x also have the
// same value of the column y. It is 1 if x determines y, and 0 if they are independent or the sample cannot tell.
func (j *Joiner) Agreement(scan *Scan, x, y int) float64 {
	set := scan.drawn
	if set.column(x) == nil {
		return 0
	}
	twins := j.twins(set, x)
	if len(twins) < leastTwins || set.column(y) == nil {
		return 0
	}
	hashes := set.hashesOf(y)
	var agreeing, coincident int
	for i, twin := range twins {
		stranger := twins[(i+len(twins)/2)%len(twins)][1]
		if hashes[twin[0]] == hashes[twin[1]] {
			agreeing++
		}
		if hashes[twin[0]] == hashes[stranger] {
			coincident++
		}
	}
	excess := float64(agreeing - coincident)
	const deviations = 3
	if excess <= 0 || excess*excess < deviations*deviations*float64(agreeing+coincident) {
		return 0
	}
	return excess / float64(len(twins)-coincident)
}

// twins lists the first two rows of values that a column has more than once.
func (j *Joiner) twins(set *rowSet, index int) [][2]int32 {
	if _, counted := set.collisions[index]; !counted {
		j.countKeys(set, index)
	}
	return set.twins[index]
}
