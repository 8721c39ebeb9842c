package window

// The types here serve IGNORE NULLS. They are asked about each row in turn and only move forward, so they read a row at
// most twice however many NULLs there are.

// nullFinder reads a column at two places that may be far apart.
type nullFinder struct {
	column      int
	front, back *cursor
}

// trimmer cuts the NULLs off both ends of frames.
type trimmer struct {
	nullFinder
	first int64 // rows from the frame's start up to this one are NULL
	seen  int64
	end   int64 // of the rows before seen, the last that is not NULL is just before this one
}

func (t *trimmer) trim(f frame) frame {
	t.first = max(t.first, f.start)
	for t.first < f.end && t.front.isNull(t.first, t.column) {
		t.first++
	}
	for ; t.seen < f.end; t.seen++ {
		if !t.back.isNull(t.seen, t.column) {
			t.end = t.seen + 1
		}
	}
	return frame{t.first, t.end}
}

// valueCounter finds the row that is a distance away, counting only rows that are not NULL.
type valueCounter struct {
	nullFinder
	distance int64
	edge     int64
	values   int64 // between the edge and the current row
}

// before keeps edge at or before the current row, and counts the values from there up to that row.
func (c *valueCounter) before(at *place) int64 {
	row := at.base + at.Row
	if at.Row == 0 {
		c.edge = row
		c.values = 0
	} else if !c.back.isNull(row-1, c.column) {
		c.values++
	}
	if c.values < c.distance {
		return noRow
	}
	for ; ; c.edge++ {
		if c.front.isNull(c.edge, c.column) {
			continue
		}
		if c.values == c.distance {
			return c.edge - at.base
		}
		c.values--
	}
}

// after keeps edge at or after the current row, and counts the values after that row, up to and including the edge.
func (c *valueCounter) after(at *place) int64 {
	row := at.base + at.Row
	if at.Row == 0 || c.edge < row {
		c.edge = row
		c.values = 0
	} else if !c.front.isNull(row, c.column) {
		c.values--
	}
	for c.values < c.distance && c.edge+1 < at.base+at.Rows {
		c.edge++
		if !c.back.isNull(c.edge, c.column) {
			c.values++
		}
	}
	if c.values < c.distance {
		return noRow
	}
	return c.edge - at.base
}
