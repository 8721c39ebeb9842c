package javaregex

import (
	"unicode/utf8"

	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
)

// class is a set of characters in the forms that a search needs.
type class struct {
	set        charSet
	firstBytes byteset.Set
	ascii      *byteset.Table // the members that are one byte
	// stops has the bytes at which a run ends, or at which a character must be decoded to tell.
	stops byteset.Set
}

func newClass(set charSet) *class {
	c := &class{set: set, firstBytes: set.firstBytes()}
	c.stops = c.firstBytes.Complement()
	c.ascii = c.stops.Union(byteset.NonASCII()).Complement().Table()
	if !set.hasAllNonASCII() {
		c.stops = c.stops.Union(byteset.NonASCII())
	}
	return c
}

// width returns the length of the character at a place if that is a member, and else 0.
func (c *class) width(text string, at int) int {
	if at < len(text) && c.ascii[text[at]] {
		return 1
	}
	return c.wideWidth(text, at)
}

// wideWidth is width for a place that has no member of one byte.
func (c *class) wideWidth(text string, at int) int {
	if at >= len(text) || text[at] < utf8.RuneSelf {
		return 0
	}
	char, size := utf8.DecodeRuneInString(text[at:])
	if c.set.has(char) {
		return size
	}
	return 0
}

// skipAll returns the end of the members that start at a place.
func (c *class) skipAll(text string, at int) int {
	if at < len(text) && text[at] < utf8.RuneSelf && !c.ascii[text[at]] { // which is known without a call
		return at
	}
	for {
		at += c.stops.Index(text[at:])
		if at == len(text) || text[at] < utf8.RuneSelf {
			return at
		}
		for at < len(text) && text[at] >= utf8.RuneSelf {
			size := c.width(text, at)
			if size == 0 {
				return at
			}
			at += size
		}
	}
}

// skip is skipAll for at most so many members. It also returns how many it has left to skip.
func (c *class) skip(text string, at, count int) (end, missing int) {
	ascii := c.ascii
	for ; count > 0 && at < len(text); count-- {
		if ascii[text[at]] {
			at++
			continue
		}
		size := c.wideWidth(text, at)
		if size == 0 {
			break
		}
		at += size
	}
	return at, count
}
