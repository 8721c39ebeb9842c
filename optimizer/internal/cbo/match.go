package cbo

import "math"

// keyPair is the two columns of a join key.
type keyPair [2]column

// reach is the number of values among which side i's must find their matches.
//
// Usually that is its domain. But if only part of the domain lies in the other side's range, as with a calendar of two
// centuries and five years of sales, then a few chosen values are taken to lie in that part: people ask for data that exists.
func (k *keyPair) reach(i int) float64 {
	c, other := &k[i], &k[1-i]
	if !c.bounded || !other.bounded {
		return c.domain
	}
	overlap := max(1, c.domain*c.span(other.low, other.high))
	if c.distinct > 2*overlap {
		return c.domain
	}
	return max(overlap, c.distinct)
}

// values is the number of values over which the rows of both sides are spread. Different tables are taken to have been
// thinned independently. Two readings of one column may well have kept the same values, so there it splits the difference.
func (k *keyPair) values() float64 {
	reach := max(k.reach(0), k.reach(1))
	a, b := k[0].source, k[1].source
	differentColumns := a != nil && b != nil && (a.stats.ColName != b.stats.ColName || a.scan.rows != b.scan.rows)
	if differentColumns {
		return reach
	}
	return math.Sqrt(reach * min(reach, max(k[0].distinct, k[1].distinct)))
}

// span is the share of the column's range that lies from low to high.
func (c *column) span(low, high float64) float64 {
	gap := (c.high - c.low) / max(c.domain-1, 1)
	if gap <= 0 {
		return 1
	}
	return min(max((min(high, c.high)-max(low, c.low)+gap)/(c.high-c.low+gap), 0), 1)
}

// narrowGuessedDomain lowers a guessed domain to the other side's, where one is likely a foreign key to the other.
func (k *keyPair) narrowGuessedDomain() {
	for i := range k {
		c, other := &k[i], &k[1-i]
		if !c.guessed || other.source == nil || other.guessed && !other.source.stats.IsPrimaryKey || c.isKey() {
			continue
		}
		values := float64(other.source.stats.CountDistinct)
		if c.bounded && other.bounded {
			values /= max(c.span(other.low, other.high), 1/c.domain) / (other.domain / max(values, 1))
		}
		values = max(values, 1)
		if values < c.domain {
			c.distinct = min(c.distinct, values)
			c.domain = values
		}
	}
}

func (c *column) isKey() bool { return c.source != nil && c.source.stats.IsPrimaryKey && !c.guessed }

// merged describes both columns in the rows that match. It keeps the source of the larger table.
func (k *keyPair) merged() column {
	c, other := k[0], k[1]
	if other.tableRows() > c.tableRows() {
		c, other = other, c
	}
	c.distinct = max(1, min(k[0].distinct*k[1].distinct/k.values(), c.distinct, other.distinct))
	if c.bounded && other.bounded {
		c.domain = max(c.distinct, min(c.domain*c.span(other.low, other.high), other.domain*other.span(c.low, c.high)))
		low := min(max(c.low, other.low), c.high)
		c.high = max(min(c.high, other.high), c.low)
		c.low = low
	} else {
		c.domain = min(c.domain, other.domain)
	}
	c.nulls = 0
	c.guessed = c.guessed && other.guessed
	return c
}

func (c *column) tableRows() float64 {
	if c.source == nil {
		return 0
	}
	return c.source.scan.rows
}

// domainLeft is the share of its table's values that the column's domain still holds.
func (c *column) domainLeft() float64 {
	if c.source == nil {
		return 1
	}
	return min(1, c.domain/max(float64(c.source.stats.CountDistinct), 1))
}

func (c *column) scan() *scanned {
	if c.source == nil {
		return nil
	}
	return c.source.scan
}

// matchChance is the chance that a row of each side agree on all keys. It narrows the keys' guessed domains first.
func matchChance(keys []keyPair) float64 {
	for i := range keys {
		keys[i].narrowGuessedDomain()
	}
	chance := 1.0
	counted := make([]bool, len(keys))
	for i := range keys {
		extreme := max(keys[i][0].extreme, keys[i][1].extreme)
		switch {
		case counted[i]:
		case extreme > 0 && len(keys) > 1:
			chance *= extreme // rows are being compared with the min or max of their own group
		default:
			chance *= compositeChance(keys[i:], counted[i:])
		}
	}
	return chance
}

// compositeChance is matchChance for the first key and the others between the same two tables, which it marks as counted.
//
// They are one composite key, which has no more values than a table has rows. That is the smaller table if it holds all
// values of each column, as a parent does, and otherwise the larger.
func compositeChance(keys []keyPair, counted []bool) float64 {
	notNull := 1.0
	combinations := 1.0
	mostOfOneKey := 1.0
	leftRows := keys[0][0].tableRows()
	rightRows := keys[0][1].tableRows()
	holdSameValues := true
	for i := range keys {
		k := &keys[i]
		if i > 0 && !sameTables(k, &keys[0]) {
			continue
		}
		counted[i] = true
		values := k.values()
		combinations *= values
		mostOfOneKey = max(mostOfOneKey, values)
		holdSameValues = holdSameValues && k.sameValues()
		notNull *= (1 - k[0].nulls) * (1 - k[1].nulls)
		leftRows *= k[0].domainLeft()
		rightRows *= k[1].domainLeft()
	}
	if holdSameValues {
		return notNull / min(combinations, max(mostOfOneKey, min(leftRows, rightRows)))
	}
	return notNull / min(combinations, max(mostOfOneKey, leftRows, rightRows))
}

func sameTables(a, b *keyPair) bool {
	return a[0].scan() != nil && a[1].scan() != nil && a[0].scan() == b[0].scan() && a[1].scan() == b[1].scan()
}

func (k *keyPair) sameValues() bool {
	if k[0].source == nil || k[1].source == nil {
		return false
	}
	a := float64(k[0].source.stats.CountDistinct)
	b := float64(k[1].source.stats.CountDistinct)
	const tolerance = 0.1
	return math.Abs(a-b) <= tolerance*max(a, b)
}

// found is the share of side i's rows whose value of this key occurs on the other side.
func (k *keyPair) found(i int) float64 {
	return (1 - k[i].nulls) * min(1, k[1-i].distinct/k.values())
}

// matched is the share of side i's rows that have a match, if each has perRow matches on average by the keys and each of
// those passes the rest of the condition with the given chance.
func matched(keys []keyPair, i int, perRow, rest float64) float64 {
	share := 1.0
	for k := range keys {
		if keys[k][0].extreme+keys[k][1].extreme == 0 || len(keys) == 1 {
			share = min(share, keys[k].found(i))
		}
	}
	if len(keys) > 1 {
		const evenness = 1.5 // the matches of a composite key fall almost at random, but a little more evenly
		share = min(share, -math.Expm1(-perRow)*evenness)
	}
	share = min(share, perRow)
	if rest < 1 && share > 0 {
		share *= -math.Expm1(max(perRow/share, 1) * math.Log1p(-rest))
	}
	return share
}
