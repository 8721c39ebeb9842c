package regex

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

func bindStrToMap(call fn.Call) (*fn.Scalar, error) {
	parse := fn.EachRowWith(func() func(*fn.Row) { return newMapParser(call).parse })
	bound, err := call.Gives(types.Map(types.String, types.String), parse)
	mayBeNull := func(arg fn.Arg) bool { return arg.Constant == nil || !arg.Constant.Valid }
	if err != nil || slices.ContainsFunc(call.Args[1:], mayBeNull) { // a NULL pattern stands for the default
		return bound, err
	}
	bound.NewLookup, err = fn.EachRowWith(func() func(*fn.Row) { return newMapParser(call).lookUp })(call)
	return bound, err
}

// mapParser is a worker's str_to_map.
type mapParser struct {
	between, within delimiter
	keys, values    []vec.Span     // of a row's entries
	places          map[string]int // of the keys, once those are many
}

// noValue is the length of the value of an entry that has only a key.
const noValue = -1

func textOf(text string, part vec.Span) string { return text[part.Off : part.Off+part.Len] }

// delimiter is one of the two patterns.
type delimiter struct {
	*splitter
	arg      int
	absent   string
	constant bool
	cache    *fn.PatternCache[*splitter]
}

func newDelimiter(call fn.Call, arg int, absent string) delimiter {
	d := delimiter{arg: arg, absent: absent, cache: fn.NewPatternCache(newSplitter)}
	d.constant = arg >= len(call.Args) || call.Args[arg].Constant != nil
	return d
}

// prepare reports whether the row's pattern is valid.
func (d *delimiter) prepare(r *fn.Row) bool {
	if d.constant && d.splitter != nil {
		return true
	}
	source := d.absent
	if d.arg < len(r.Call.Args) {
		source = r.TextOr(d.arg, d.absent)
	}
	var err error
	d.splitter, err = d.cache.Get(source)
	return r.Check(err)
}

func newMapParser(call fn.Call) *mapParser {
	return &mapParser{between: newDelimiter(call, 1, ","), within: newDelimiter(call, 2, ":")}
}

// entries lends those of a row. As Java does, it drops the empty ones at the end, but for the first.
func (p *mapParser) entries(r *fn.Row) []vec.Span {
	if !p.between.prepare(r) || !p.within.prepare(r) || r.IsNull(0) {
		return nil
	}
	entries := p.between.split(r, r.Text(0), allCuts)
	for len(entries) > 1 && entries[len(entries)-1].Len == 0 {
		entries = entries[:len(entries)-1]
	}
	return entries
}

func (p *mapParser) cutEntry(r *fn.Row, text string, entry vec.Span) (key, value vec.Span) {
	var keyLength, valueStart int32
	if p.within.isBytes {
		keyLength = int32(p.within.bytes.Index(textOf(text, entry)))
		valueStart = keyLength + 1
	} else {
		pair := p.within.split(r, textOf(text, entry), 1)
		keyLength = pair[0].Len
		valueStart = entry.Len - noValue
		if len(pair) == 2 {
			valueStart = pair[1].Off
		}
	}
	return vec.Span{Off: entry.Off, Len: keyLength}, vec.Span{Off: entry.Off + valueStart, Len: entry.Len - valueStart}
}

// fewEntries is how many keys are quicker to compare than to hash.
const fewEntries = 16

// parse gives each key its first place and its last value.
func (p *mapParser) parse(r *fn.Row) {
	text, entries := r.Text(0), p.entries(r)
	p.keys, p.values = p.keys[:0], p.values[:0]
	find := p.compareKeys
	if len(entries) > fewEntries {
		p.resetPlaces(len(entries))
		find = p.hashKey
	}
	for i := 0; i < len(entries) && !r.Stopped(); i++ {
		key, value := p.cutEntry(r, text, entries[i])
		if at := find(text, textOf(text, key)); at < len(p.keys) {
			p.values[at] = value
		} else {
			p.keys = append(p.keys, key)
			p.values = append(p.values, value)
		}
	}
	p.write(r)
}

// compareKeys and hashKey return the place of a key, which for a new one is after all others.
func (p *mapParser) compareKeys(text, key string) (at int) {
	for at < len(p.keys) && textOf(text, p.keys[at]) != key {
		at++
	}
	return at
}

func (p *mapParser) hashKey(_, key string) int {
	at, found := p.places[key]
	if !found {
		at = len(p.places)
		p.places[key] = at
	}
	return at
}

// resetPlaces keeps the map's memory, unless clearing that would take far longer than this row.
func (p *mapParser) resetPlaces(entries int) {
	if p.places == nil || len(p.places) > 2*entries {
		p.places = make(map[string]int, entries)
	}
	clear(p.places)
}

func (p *mapParser) write(r *fn.Row) {
	r.AppendParts(0, p.keys)
	for values := p.values; len(values) > 0; {
		present := slices.IndexFunc(values, func(value vec.Span) bool { return value.Len == noValue })
		if present < 0 {
			r.AppendParts(1, values)
			break
		}
		r.AppendParts(1, values[:present])
		r.Out.Child(1).AppendNulls(1)
		values = values[present+1:]
	}
	r.SetEntries(len(p.keys))
}

// lookUp is str_to_map(s)[key].
func (p *mapParser) lookUp(r *fn.Row) {
	text := r.Text(0)
	wanted := r.Text(len(r.Args) - 1)
	for _, entry := range slices.Backward(p.entries(r)) {
		if !strings.HasPrefix(textOf(text, entry), wanted) {
			continue
		}
		key, value := p.cutEntry(r, text, entry)
		if int(key.Len) == len(wanted) && value.Len != noValue {
			setSpan(r, value)
			return
		}
		if int(key.Len) == len(wanted) || r.Stopped() {
			break
		}
	}
	r.SetNull()
}
