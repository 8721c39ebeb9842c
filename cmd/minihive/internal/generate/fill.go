package generate

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

const (
	// Witnesses take up to this share of a table's rows.
	witnessShare = 0.7
	// An output is given up after so many failures in a row.
	maxFailures = 40
	// maxWitnesses bounds the search for each output. Further rows repeat the keys of these.
	maxWitnesses = 200
	// maxSteps bounds the work on one witness. Once all have taken that much, each output is left with those that it has.
	maxSteps = 50_000
	// One in so many cells of the other rows is NULL.
	nullsOneIn = 5
)

// dataset is rows for the empty inputs.
type dataset struct {
	values
	size int // of each table
	// aloof keeps the other rows from taking after the witnesses, whose maximums and averages they may upset.
	aloof  bool
	rows   map[*input][][]types.Value
	models map[*input][][]types.Value // the witnesses' rows that may be repeated
	keys   map[string]bool            // the columns that witnesses join by
	known  answers
}

// makeDataset first adds witnesses for the outputs in turn, and then rows that need not get anywhere.
func makeDataset(ctx context.Context, s *script, size int, random *rand.Rand, aloof bool) *dataset {
	d := &dataset{
		values: values{random: random}, size: size, aloof: aloof,
		rows: map[*input][][]types.Value{}, models: map[*input][][]types.Value{}, keys: map[string]bool{}, known: answers{},
	}
	open := slices.Clone(s.outputs)
	slices.Reverse(open) // a witness of a late output serves the earlier ones that it passes
	for round := 0; round < maxWitnesses && len(open) > 0 && d.steps < maxSteps; round++ {
		open = slices.DeleteFunc(open, func(o *output) bool { return !d.addWitness(ctx, o, round == 0) })
	}
	for _, source := range s.order {
		for source.isEmpty && len(d.rows[source]) < size {
			d.rows[source] = append(d.rows[source], d.bystander(source))
		}
	}
	return d
}

// addWitness reports whether it has found one that there is room for. An output's first may take all the room.
func (d *dataset) addWitness(ctx context.Context, o *output, isFirst bool) bool {
	room := int(witnessShare * float64(d.size))
	if isFirst {
		room = d.size
	}
	limit := d.steps + maxSteps
	for failures := 0; failures < maxFailures && d.steps < limit; failures++ {
		w := &witness{solver: &solver{values: &d.values, ctx: ctx}, scalars: answers{}, known: d.known, ample: d.random.IntN(2) == 0}
		w.written(o)
		if len(w.rows) > 0 && d.hasRoom(w, room) && w.solve() {
			d.take(w)
			return true
		}
	}
	return false
}

func (d *dataset) hasRoom(w *witness, room int) bool {
	added := map[*input]int{}
	for _, row := range w.rows {
		added[row.input] += row.copies
		if len(d.rows[row.input])+added[row.input] > room {
			return false
		}
	}
	return true
}

func (d *dataset) take(w *witness) {
	for _, row := range w.rows {
		cells := make([]types.Value, len(row.cells))
		for i, cell := range row.cells {
			_, v := w.root(cell.Col)
			cells[i] = v.value
			if v.isKey {
				d.keys[row.input.columns[i].id] = true
			}
		}
		d.rows[row.input] = append(d.rows[row.input], slices.Repeat([][]types.Value{cells}, row.copies)...)
		if !row.isOnly {
			d.models[row.input] = append(d.models[row.input], cells)
		}
	}
	for signature, cells := range w.scalars {
		for _, term := range cells {
			if term != nil {
				term = expr.Literal(term.Type, w.value(term))
			}
			d.known[signature] = append(d.known[signature], term)
		}
	}
}

// bystander makes a row with some NULLs. It lies in a partition that the script reads, and may repeat a witness's keys.
func (d *dataset) bystander(source *input) []types.Value {
	var model []types.Value
	if models := d.models[source]; len(models) > 0 {
		model = pick(d.random, models)
	}
	repeatsKeys := d.random.IntN(4) == 0
	row := make([]types.Value, len(source.columns))
	for i, c := range source.columns {
		c.isKey = d.keys[c.id] && !c.isPartitionKey
		resembles := c.isKey && repeatsKeys || !c.isKey && d.random.IntN(2) == 0
		keeps := c.isPartitionKey && d.random.IntN(4) > 0 || resembles && !d.aloof
		switch {
		case !c.isPartitionKey && !c.NotNull && d.random.IntN(nullsOneIn) == 0:
		case model != nil && keeps:
			row[i] = model[i]
		default:
			row[i] = d.fresh(c)
		}
	}
	return row
}
