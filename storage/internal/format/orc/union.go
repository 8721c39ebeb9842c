package orc

import (
	"errors"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
)

// A union is a stream of tags, and a column for each alternative with values only for the rows that have its tag.

type unionReader struct {
	tags         *rle.IntReader
	alternatives []columnReader
	chosen       vec.Bitmap
	spreader
}

// each takes n tags, and visits each alternative with the rows that have it. It lends the tags.
func (r *unionReader) each(n int, visit func(tag int, present presence) error) ([]int64, error) {
	tags, err := r.tags.Next(n)
	if err != nil {
		return nil, err
	}
	unvisited := n
	for tag := range r.alternatives {
		present := r.rowsOf(tags, int64(tag))
		unvisited -= present.values
		if err := visit(tag, present); err != nil {
			return nil, err
		}
	}
	if unvisited > 0 {
		return nil, errors.New("a union's tag names no alternative")
	}
	return tags, nil
}

func (r *unionReader) rowsOf(tags []int64, wanted int64) presence {
	r.chosen = vec.Resize(r.chosen, len(tags)/64+1)
	clear(r.chosen)
	present := presence{bits: r.chosen, rows: len(tags)}
	for i, tag := range tags {
		if tag == wanted {
			r.chosen[i/64] |= 1 << (i % 64)
			present.values++
		}
	}
	return present
}

func (r *unionReader) read(out *vec.Vector, n int, picked picks) error {
	out.ResetDirty(picked.count(n))
	tags, err := r.each(n, func(tag int, present presence) error {
		return r.spread(out.Child(1+tag), r.alternatives[tag], present, picked)
	})
	if err != nil {
		return err
	}
	take(out.Child(0).Int64s(), tags, picked)
	return nil
}

func (r *unionReader) skip(n int) error {
	_, err := r.each(n, func(tag int, present presence) error { return r.alternatives[tag].skip(present.values) })
	return err
}

func (r *unionReader) addSizes(sizes []int64) error {
	_, err := r.each(len(sizes), func(tag int, present presence) error { return addSizesWhere(r.alternatives[tag], sizes, present) })
	return err
}

type unionWriter struct {
	column *columnWriter
	tags   *outStream
	chosen []int32
}

func (w *unionWriter) write(v *vec.Vector, rows []int32) error {
	tags := v.Child(0).Int64s()
	for _, row := range rows {
		w.tags.add(tags[row])
	}
	for tag, alternative := range w.column.children {
		w.chosen = w.chosen[:0]
		for _, row := range rows {
			if tags[row] == int64(tag) {
				w.chosen = append(w.chosen, row)
			}
		}
		if err := alternative.write(v.Child(1+tag), w.chosen); err != nil {
			return err
		}
	}
	return nil
}
