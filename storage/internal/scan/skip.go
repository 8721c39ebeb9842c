package scan

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format"
)

// smallDictionary is the most entries, as a share of a row group's rows, of a dictionary that is tested before any row.
const smallDictionary = 16

// chooseStages makes active the stages that the facts do not prove true.
func (r *reader) chooseStages() {
	r.active = r.active[:0]
	for _, s := range r.stages {
		if (s.keys == nil || !r.isConstant(s.slots[0])) && s.prove(&r.known) != mayBeTrue {
			r.active = append(r.active, s)
		}
	}
}

// narrow returns the rows of a split that its Bloom filters, page index and dictionaries do not rule out.
func (r *reader) narrow(ctx context.Context, cursor format.Indexed, split *format.Split) ([]format.RowRange, error) {
	r.known.mayHold = func(slot int, value types.Value) bool { return r.isConstant(slot) || cursor.MayHold(slot, value) }
	if !r.stagesAdmit() {
		return nil, nil
	}
	r.known.mayHold = nil
	ranges := r.admittedPages(cursor, format.RowRange{From: split.From, To: split.To})
	if len(ranges) == 0 {
		return nil, nil
	}
	if r.file.IsRemote() && isSparse(ranges, split) {
		cursor.ExpectRows(ranges)
	}
	r.learn(&r.known, &r.file.File, split.Index)
	if admitted, err := r.testDictionaries(ctx, cursor, int(split.To-split.From)/smallDictionary); !admitted {
		return nil, err
	}
	return ranges, nil
}

func (r *reader) stagesAdmit() bool {
	return !slices.ContainsFunc(r.active, func(s *stage) bool { return s.prove(&r.known)&mayBeTrue == 0 })
}

// testDictionaries reports whether any row may pass, and drops the stages that all will.
func (r *reader) testDictionaries(ctx context.Context, cursor format.Indexed, limit int) (bool, error) {
	for i := 0; i < len(r.active); i++ {
		s := r.active[i]
		if !s.readsOneValue || r.isConstant(s.slots[0]) {
			continue
		}
		dict, err := cursor.Dictionary(s.slots[0], max(limit, smallDictionary))
		if err != nil {
			return false, err
		}
		if dict == nil || !s.testDictionary(ctx, dict) {
			continue
		}
		noNulls := r.known.zones[s.slots[0]].NoNulls
		switch {
		case s.accepted == 0 && (noNulls || !s.passesNull):
			return false, nil
		case s.accepted == dict.Values.Len() && (noNulls || s.passesNull || s.keys != nil):
			r.active = slices.Delete(r.active, i, i+1)
			i--
		}
	}
	return true, nil
}

// admittedPages sweeps over the rows in steps within which no filtered column changes its page. It changes r.known.
func (r *reader) admittedPages(cursor format.Indexed, all format.RowRange) (ranges []format.RowRange) {
	pages := make([][]format.Page, r.request.Filtered)
	for slot := range pages {
		if slices.ContainsFunc(r.active, func(s *stage) bool { return slices.Contains(s.slots, slot) }) {
			pages[slot] = cursor.Pages(slot)
		}
	}
	bloomFilters := make([]func(types.Value) bool, len(r.known.zones))
	r.known.mayHold = func(slot int, value types.Value) bool { return bloomFilters[slot] == nil || bloomFilters[slot](value) }
	for from := all.From; from < all.To; {
		to := all.To
		for slot, rest := range pages {
			for ; len(rest) > 0 && rest[0].FirstRow <= from; rest = rest[1:] {
				r.known.zones[slot] = rest[0].Zone
				bloomFilters[slot] = rest[0].MayHold
			}
			pages[slot] = rest
			if len(rest) > 0 {
				to = min(to, rest[0].FirstRow)
			}
		}
		switch last := len(ranges) - 1; {
		case !r.stagesAdmit():
		case last >= 0 && ranges[last].To == from:
			ranges[last].To = to
		default:
			ranges = append(ranges, format.RowRange{From: from, To: to})
		}
		from = to
	}
	return ranges
}
