package json

import (
	"slices"

	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/vec"
)

// setFound makes a row of out what a path finds. No value is visited more than a few times, however long the path is.
func (d *document) setFound(out *vec.Vector, row int, p *path) {
	n := d.root
	kind := d.Kind(n)
	if p.steps == nil || !kind.IsNested() || p.root != anyRoot && (kind == jsonscan.Array) != (p.root == arrayRoot) {
		n = jsonscan.None
	}
	for i := 0; i < len(p.steps) && n != jsonscan.None; i++ {
		s := &p.steps[i]
		if s.takesEvery || s.key.Text != "" && d.Kind(n) == jsonscan.Array {
			d.setSeveral(out, row, n, p.steps[i:])
			return
		}
		if s.key.Text != "" {
			n = d.Member(n, &s.key)
		}
		for _, index := range s.subscripts {
			n = d.Element(n, index)
		}
	}
	d.set(out, row, n)
}

// setSeveral follows steps that may find several values, which then count as an array.
func (d *document) setSeveral(out *vec.Vector, row int, n jsonscan.Node, steps []step) {
	d.found = append(d.found[:0], n)
	isArray := false
	for i := 0; i < len(steps) && len(d.found) > 0; i++ {
		if key := &steps[i].key; key.Text != "" {
			isArray = d.descend(key, isArray)
		}
		if subscripts := steps[i].subscripts; subscripts != nil {
			d.subscript(subscripts, isArray)
			isArray = len(d.found) > 1
		}
	}
	switch {
	case len(d.found) == 0:
		out.SetNull(row)
	case isArray:
		d.setArray(out, row, d.found)
	default:
		d.set(out, row, d.found[0])
	}
}

// descend takes a key from an object, or from each object of an array, which gives one flat array.
func (d *document) descend(key *jsonscan.Name, isArray bool) (givesArray bool) {
	if !isArray {
		if d.Kind(d.found[0]) != jsonscan.Array {
			d.found[0] = d.Member(d.found[0], key)
			return false
		}
		d.takeElements(everyElement)
	}
	next := d.spare[:0]
	for _, element := range d.found {
		switch member := d.Member(element, key); d.Kind(member) {
		case jsonscan.Null:
		case jsonscan.Array:
			next = slices.AppendSeq(next, d.Children(member))
		default:
			next = append(next, member)
		}
	}
	d.found, d.spare = next, d.found
	return true
}

func (d *document) subscript(subscripts []int, isArray bool) {
	if isArray {
		if index := subscripts[0]; index >= len(d.found) {
			d.found = d.found[:0]
		} else if index != everyElement {
			d.found = append(d.found[:0], d.found[index])
		}
		subscripts = subscripts[1:]
	}
	for _, index := range subscripts {
		d.takeElements(index)
	}
}

// takeElements replaces each array that has been found by the elements that a subscript picks, and drops all other values.
func (d *document) takeElements(index int) {
	next := d.spare[:0]
	for _, n := range d.found {
		if d.Kind(n) != jsonscan.Array {
			continue
		}
		if index == everyElement {
			next = slices.AppendSeq(next, d.Children(n))
		} else if element := d.Element(n, index); element != jsonscan.None {
			next = append(next, element)
		}
	}
	d.found, d.spare = next, d.found
}
