package serde

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/text/infer"
)

// jsonMembers finds, in objects, the values of a table's columns or of a struct's members.
//
// Objects mostly have the same keys as the one before. Failing that, a key mostly follows the same key as it last did.
type jsonMembers struct {
	*jsonReader
	wanted []bool            // by field
	nodes  [][]jsonscan.Node // by wanted field, its value in each object

	byKey  map[string][]int // the fields that are stored under a key
	byName map[string]int
	known  map[string]*jsonKey // as they are spelt
	start  jsonKey             // what the first key follows
	last   jsonShape
}

// jsonShape is the keys of an object.
type jsonShape struct {
	names   []jsonscan.Name
	members []jsonscan.Node // in the object at hand
	keys    []*jsonKey
	used    []int // the places of those that are wanted or refused
}

// jsonKey is a key that has been seen.
type jsonKey struct {
	name   jsonscan.Name
	fields []int // that take its value
	// standIn is a field that takes its value if the object lacks the field's own key, or else -1.
	standIn int
	isExtra bool
	next    *jsonKey
}

func (r *jsonReader) newMembers(fields []types.Field, areColumns bool) *jsonMembers {
	m := &jsonMembers{
		jsonReader: r,
		wanted:     make([]bool, len(fields)),
		nodes:      make([][]jsonscan.Node, len(fields)),
		byKey:      map[string][]int{},
		byName:     map[string]int{},
		known:      map[string]*jsonKey{},
	}
	for i, field := range fields {
		key := r.fold([]byte(r.keyOf(field.Name, areColumns)))
		m.byKey[key] = append(m.byKey[key], i)
		m.byName[field.Name] = i
	}
	return m
}

// fold is a key as it is compared.
func (r *jsonRules) fold(key []byte) string {
	if r.caseSensitive {
		return string(key)
	}
	return infer.Name(key)
}

// find fills m.nodes. A value that is no object has no members.
func (m *jsonMembers) find(objects []jsonscan.Node) {
	for field, wanted := range m.wanted {
		if wanted {
			m.nodes[field] = vec.Resize(m.nodes[field], len(objects))
			clear(m.nodes[field])
		}
	}
	for row, n := range objects {
		switch m.tape.Kind(n) {
		case jsonscan.Object:
			m.findByKey(row, n)
		case jsonscan.Array:
			m.findByPosition(row, n)
		}
	}
}

func (m *jsonMembers) findByKey(row int, object jsonscan.Node) {
	if !m.tape.MatchKeys(object, m.last.names, m.last.members) {
		m.learnShape(object)
	}
	for _, place := range m.last.used {
		key, member := m.last.keys[place], m.last.members[place]
		for _, field := range key.fields {
			m.nodes[field][row] = member
		}
		if key.standIn >= 0 && m.nodes[key.standIn][row] == jsonscan.None {
			m.nodes[key.standIn][row] = member
		}
		if key.isExtra && m.refuseExtraKeys {
			m.reportExtra(member)
		}
	}
}

func (m *jsonMembers) learnShape(object jsonscan.Node) {
	shape := &m.last
	*shape = jsonShape{shape.names[:0], shape.members[:0], shape.keys[:0], shape.used[:0]}
	previous := &m.start
	for member := range m.tape.Children(object) {
		key := previous.next
		if key == nil || !m.tape.HasKey(member, &key.name) {
			key = m.learn(m.tape.Key(member))
			previous.next = key
		}
		previous = key
		if len(key.fields) > 0 || key.standIn >= 0 || key.isExtra && m.refuseExtraKeys {
			shape.used = append(shape.used, len(shape.keys))
		}
		shape.names = append(shape.names, key.name)
		shape.members = append(shape.members, member)
		shape.keys = append(shape.keys, key)
	}
}

func (m *jsonMembers) findByPosition(row int, array jsonscan.Node) {
	if m.flavour != openXJSON {
		return
	}
	field := 0
	for element := range m.tape.Children(array) {
		if field < len(m.wanted) && m.wanted[field] {
			m.nodes[field][row] = element
		}
		field++
	}
}

func (m *jsonMembers) reportExtra(member jsonscan.Node) {
	cause := "text.ignore.extra.fields is false"
	if m.inferred {
		cause = "the start of the file, by which the columns were chosen, lacks it; " + SampleAdvice
	}
	m.fault(Fault{Kind: Fatal, Detail: "has the key " + Excerpt(m.tape.Key(member)) + ", and " + cause}, member)
}

// SampleAdvice is for a value that does not fit what was inferred.
const SampleAdvice = "SET minihive.schema.sample to a larger size, such as 10GB, or declare a table"

// learn works out which wanted fields take a key.
func (m *jsonMembers) learn(text []byte) *jsonKey {
	const mostKnown = 1 << 14 // keys may be data, such as ids
	if key := m.known[string(text)]; key != nil {
		return key
	}
	if len(m.known) == mostKnown {
		clear(m.known)
		m.start.next = nil
	}
	folded := m.fold(text)
	fields := m.byKey[folded]
	if position, ok := m.position(folded); ok && fields == nil {
		fields = []int{position}
	}
	key := &jsonKey{name: jsonscan.NameOf(string(text)), standIn: -1, isExtra: fields == nil}
	key.fields = slices.DeleteFunc(slices.Clone(fields), func(field int) bool { return !m.wanted[field] })
	if m.dotsInKeys && strings.Contains(folded, ".") {
		if field, found := m.byName[strings.ReplaceAll(folded, ".", "_")]; found && m.wanted[field] {
			key.standIn = field
		}
	}
	m.known[key.name.Text] = key
	return key
}

// position reads a key such as _col2, which Hive itself has written for columns.
func (m *jsonMembers) position(key string) (int, bool) {
	digits, found := strings.CutPrefix(key, "_col")
	position, err := strconv.ParseUint(digits, 10, 31)
	return int(position), m.flavour == hiveJSON && found && err == nil && int(position) < len(m.wanted)
}
