package regex

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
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
	entries         []entry
	places          map[string]int // of the keys in entries, once those are many
}

// entry has the bounds of a key and its value in the text. The value starts beyond the end if there is none.
type entry struct{ start, keyEnd, valueStart, end int }

func (e *entry) key(text string) string { return text[e.start:e.keyEnd] }
func (e *entry) hasValue() bool         { return e.valueStart <= e.end }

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

// read lists a row's entries, with any repeated keys. As Java does, it drops the empty ones at the end, but for the first.
func (p *mapParser) read(r *fn.Row) {
	p.entries = p.entries[:0]
	if !p.between.prepare(r) || !p.within.prepare(r) || r.IsNull(0) {
		return
	}
	text := r.Text(0)
	kept := 1
	for p.between.start(r, text); p.between.hasMore(); {
		if r.Stopped() || !r.Fits(2*fn.BytesPerElement*int64(len(p.entries))) {
			return
		}
		start, end := p.between.next(r)
		p.within.start(r, text[start:end])
		_, keyLength := p.within.next(r)
		p.entries = append(p.entries, entry{start, start + keyLength, start + p.within.rest, end})
		if end > start {
			kept = len(p.entries)
		}
	}
	p.entries = p.entries[:kept]
}

func (p *mapParser) parse(r *fn.Row) {
	p.read(r)
	entries := p.distinctEntries(r)
	for _, e := range entries {
		r.AppendPart(0, e.start, e.keyEnd)
		if e.hasValue() {
			r.AppendPart(1, e.valueStart, e.end)
		} else {
			r.Out.Child(1).AppendNulls(1)
		}
	}
	r.SetEntries(len(entries))
}

// fewEntries is how many keys are quicker to compare than to hash.
const fewEntries = 16

// distinctEntries gives each key its first place and its last value.
func (p *mapParser) distinctEntries(r *fn.Row) []entry {
	text := r.Text(0)
	distinct := p.entries[:0]
	hashes := len(p.entries) > fewEntries
	if hashes {
		p.resetPlaces()
	}
	for i := 0; i < len(p.entries) && !r.Stopped(); i++ {
		e := p.entries[i]
		key := e.key(text)
		var at int
		if hashes {
			at = p.placeOf(key)
		} else {
			for at < len(distinct) && distinct[at].key(text) != key {
				at++
			}
		}
		if at == len(distinct) {
			distinct = distinct[:at+1]
		}
		distinct[at] = e
	}
	return distinct
}

// resetPlaces keeps the map's memory, unless clearing that would take far longer than this row.
func (p *mapParser) resetPlaces() {
	if p.places == nil || len(p.places) > 2*len(p.entries) {
		p.places = make(map[string]int, len(p.entries))
	}
	clear(p.places)
}

func (p *mapParser) placeOf(key string) int {
	at, found := p.places[key]
	if !found {
		at = len(p.places)
		p.places[key] = at
	}
	return at
}

// lookUp is str_to_map(s)[key].
func (p *mapParser) lookUp(r *fn.Row) {
	p.read(r)
	text, key := r.Text(0), r.Text(len(r.Args)-1)
	at := len(p.entries) - 1
	for at >= 0 && p.entries[at].key(text) != key {
		at--
	}
	if at < 0 || !p.entries[at].hasValue() {
		r.SetNull()
		return
	}
	r.SetPart(p.entries[at].valueStart, p.entries[at].end)
}
