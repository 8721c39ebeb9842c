package jsonscan

import (
	"bytes"
	"math"

	"github.com/minihive/minihive/internal/data/types"
)

// Numbers says how to print a number.
type Numbers bool

const (
	// AsJava prints what Java makes of it: 1.50 is the double 1.5, and -0 the integer 0.
	AsJava Numbers = false
	// AsWritten keeps every digit.
	AsWritten Numbers = true
)

// AppendText writes the characters of a string, and any other value as AppendJSON does.
func (t *Tape) AppendText(dst []byte, n Node, numbers Numbers) []byte {
	switch kind := t.Kind(n); {
	case kind.IsNested():
		return t.AppendJSON(dst, n, numbers)
	case kind == Float && numbers == AsJava:
		if plain, ok := plainDouble(t.Text(n)); ok {
			return append(dst, plain...)
		}
		return types.AppendFloat(dst, types.Double, t.Double(n))
	case kind == Integer && numbers == AsJava && string(t.Text(n)) == "-0":
		return append(dst, '0')
	default:
		return append(dst, t.Text(n)...)
	}
}

// plainDouble drops the zeros that end a fraction, and reports whether Java prints the number just so. It does if a double
// keeps all the digits, and the number lies from 0.001 up to ten million.
func plainDouble(number []byte) (plain []byte, ok bool) {
	const exactDigits, wholeDigits = 15, 7
	digits := bytes.TrimPrefix(number, []byte("-"))
	point := 0
	for at, c := range digits {
		if c == '.' {
			point = at
		} else if c-'0' > 9 {
			return nil, false
		}
	}
	end := len(number)
	for number[end-1] == '0' && number[end-2] != '.' {
		end--
	}
	return number[:end], len(digits) <= exactDigits && point <= wholeDigits && !bytes.HasPrefix(digits, []byte("0.000"))
}

// Double is the value of a number.
func (t *Tape) Double(n Node) float64 {
	f, _ := types.ParseFloat(types.Double, t.Text(n))
	return f
}

// AppendJSON writes a value anew, without white space.
func (t *Tape) AppendJSON(dst []byte, n Node, numbers Numbers) []byte {
	if t.Kind(n).IsNested() && t.isAsPrinted(n, numbers) {
		return append(dst, t.entries[n].text.In(t.text)...)
	}
	return t.appendRewritten(dst, n, numbers)
}

// isAsPrinted is true of most objects and arrays that have no space or escape, and then need only be copied.
func (t *Tape) isAsPrinted(root Node, numbers Numbers) bool {
	text := t.entries[root].text.In(t.text)
	for _, c := range text {
		if c <= ' ' || c == '\\' {
			return false
		}
	}
	for n := root; n < t.entries[root].end; n++ {
		switch kind := t.Kind(n); {
		case kind == Object && t.mayRepeatKey(n):
			return false
		case numbers == AsJava && (kind == Float || kind == Integer && string(t.Text(n)) == "-0"):
			return false
		}
	}
	return len(text) > 0
}

func (t *Tape) appendRewritten(dst []byte, n Node, numbers Numbers) []byte {
	switch kind := t.Kind(n); {
	case kind == String:
		return AppendQuoted(dst, t.Text(n))
	case kind == Array:
		dst = append(dst, '[')
		for element := range t.Children(n) {
			dst = append(t.appendRewritten(dst, element, numbers), ',')
		}
		return Close(dst, ']')
	case kind == Object:
		var few [8]Node
		dst = append(dst, '{')
		for _, member := range t.AppendMembers(few[:0], n) {
			dst = append(AppendQuoted(dst, t.Key(member)), ':')
			dst = append(t.appendRewritten(dst, member, numbers), ',')
		}
		return Close(dst, '}')
	case kind == Float && numbers == AsJava && math.IsInf(t.Double(n), 0):
		return AppendQuoted(dst, t.AppendText(nil, n, numbers))
	default:
		return t.AppendText(dst, n, numbers)
	}
}

// Close ends a list in which a comma follows every item.
func Close(list []byte, bracket byte) []byte {
	if list[len(list)-1] == ',' {
		list = list[:len(list)-1]
	}
	return append(list, bracket)
}

// AppendMembers lists the members of an object as a Java map holds them: a key that comes twice has the first one's place
// and the last one's value.
func (t *Tape) AppendMembers(members []Node, object Node) []Node {
	if !t.mayRepeatKey(object) {
		for member := range t.Children(object) {
			members = append(members, member)
		}
		return members
	}
	places := map[string]int{}
	for member := range t.Children(object) {
		if place, seen := places[string(t.Key(member))]; seen {
			members[place] = member
			continue
		}
		places[string(t.Key(member))] = len(members)
		members = append(members, member)
	}
	return members
}

// RepeatedKey finds a member, at any depth of root, whose key an earlier member of its object has. Otherwise it returns None.
func (t *Tape) RepeatedKey(root Node, ignoreCase bool) Node {
	for n := root; n < t.entries[root].end; n++ {
		if t.Kind(n) != Object || !t.mayRepeatKey(n) {
			continue
		}
		seen := map[string]bool{}
		for member := range t.Children(n) {
			key := t.Key(member)
			if ignoreCase {
				key = bytes.ToLower(key)
			}
			if seen[string(key)] {
				return member
			}
			seen[string(key)] = true
		}
	}
	return None
}

// mayRepeatKey is false for most objects in which no two keys are alike, apart from case. It allocates nothing.
func (t *Tape) mayRepeatKey(object Node) bool {
	if t.keysLookDifferent(object) {
		return false
	}
	const slotBits, mostKeys = 7, 96
	var slots [1 << slotBits]uint32
	keys := 0
	for member := range t.Children(object) {
		hash := foldedHash(t.Key(member))
		slot := hash >> (32 - slotBits)
		for slots[slot] != 0 && slots[slot] != hash {
			slot = (slot + 1) % uint32(len(slots))
		}
		keys++
		if slots[slot] == hash || keys > mostKeys {
			return true
		}
		slots[slot] = hash
	}
	return false
}

// keysLookDifferent goes only by their lengths and their first and last letters, which settles most small objects.
func (t *Tape) keysLookDifferent(object Node) bool {
	var seen uint64
	for member := range t.Children(object) {
		e := &t.entries[member]
		key := e.key.In(t.text)
		if e.keyEscapes != noEscapes || len(key) == 0 || key[0]|key[len(key)-1] >= 0x80 {
			return false
		}
		bit := uint64(1) << ((uint(lower(key[0]))*7 + uint(lower(key[len(key)-1]))*3 + uint(len(key))*13) % 64)
		if seen&bit != 0 {
			return false
		}
		seen |= bit
	}
	return true
}

// foldedHash is never 0. It leaves out the case of ASCII letters, and all characters that are not ASCII.
func foldedHash(key []byte) uint32 {
	const multiplier = 0x9e3779b1
	var hash uint32
	for _, c := range key {
		if c < 0x80 {
			hash = hash<<5 + hash + uint32(lower(c))
		}
	}
	return hash*multiplier | 1
}
