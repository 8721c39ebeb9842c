package profile

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	mostNestedFields   = 200 // each takes two scans of its values
	frequentValues     = 10
	leastFrequentShare = 0.005
	histogramBuckets   = 10
)

// leaf is a way from a column to values that are not nested.
type leaf struct {
	name  string
	typ   types.Type
	value string // in SQL
	views string // the lateral views that value needs
	depth int
}

func (l leaf) leaves() []leaf {
	switch l.typ.Kind {
	case types.KindStruct:
		var all []leaf
		for _, member := range l.typ.Fields() {
			inner := l
			inner.name += "." + member.Name
			inner.typ = member.Type
			inner.value += "." + engine.QuoteName(member.Name)
			all = append(all, inner.leaves()...)
		}
		return all
	case types.KindArray:
		return l.elements("[]", l.value, l.typ.Element()).leaves()
	case types.KindMap:
		keys := l.elements("{key}", "map_keys("+l.value+")", l.typ.Key())
		values := l.elements("{value}", "map_values("+l.value+")", l.typ.Element())
		return append(keys.leaves(), values.leaves()...)
	}
	if l.typ.IsNested() {
		return nil
	}
	return []leaf{l}
}

func (l leaf) elements(suffix, array string, t types.Type) leaf {
	alias := fmt.Sprintf("level%d", l.depth)
	view := fmt.Sprintf(" LATERAL VIEW explode(%s) %s AS element", array, alias)
	return leaf{name: l.name + suffix, typ: t, value: alias + ".element", views: l.views + view, depth: l.depth + 1}
}

func (r *profiler) addNestedFields(ctx context.Context, p *Profile) error {
	described := 0
	for _, column := range p.columns {
		if !column.typ.IsNested() {
			continue
		}
		whole := leaf{name: column.name, typ: column.typ, value: "t." + engine.QuoteName(column.name)}
		for _, l := range whole.leaves() {
			if described == mostNestedFields {
				p.omittedFields++
				continue
			}
			inner, err := r.describe(ctx, l)
			if err != nil {
				return err
			}
			column.inner = append(column.inner, inner)
			described++
		}
	}
	return nil
}

// describe finds a leaf's bounds, and then counts each of its values.
func (r *profiler) describe(ctx context.Context, l leaf) (*field, error) {
	values := fmt.Sprintf("(SELECT %s AS v FROM %s t%s) leaf", l.value, r.from, l.views)
	c := &valueCounter{field: &field{name: l.name, typ: l.typ}}
	if err := r.eachRow(ctx, "SELECT min(v), max(v), count(v) FROM "+values, c.setRange); err != nil {
		return nil, err
	}
	err := r.eachRow(ctx, "SELECT v, count(*) FROM "+values+" GROUP BY v", c.add)
	return c.field, err
}

// valueCounter fills in a field.
type valueCounter struct {
	*field
	notNull    int64
	low, width float64 // of the histogram
}

func (c *valueCounter) setRange(row []types.Value) {
	least, greatest := row[0], row[1]
	c.notNull = row[2].Int()
	if c.notNull == 0 {
		return
	}
	c.min = types.Text(c.typ, least)
	c.max = types.Text(c.typ, greatest)
	if c.typ.Layout() == types.Views {
		return
	}
	c.low = meta.Position(c.typ, least)
	c.width = meta.Position(c.typ, greatest) - c.low + meta.Step(c.typ)
	if c.width > 0 && !math.IsInf(c.width, 0) {
		c.histogram = make([]float64, int(min(histogramBuckets, math.Round(c.width/meta.Step(c.typ)))))
	}
}

func (c *valueCounter) add(row []types.Value) {
	value, count := row[0], row[1].Int()
	c.count += count
	if !value.Valid {
		c.nulls = count
		return
	}
	c.distinct++
	part := share(count, c.notNull)
	if buckets := len(c.histogram); buckets > 0 {
		place := (meta.Position(c.typ, value) - c.low + meta.Step(c.typ)/2) / c.width
		c.histogram[min(max(int(place*float64(buckets)), 0), buckets-1)] += part
	}
	isFrequent := len(c.frequent) < frequentValues || part > c.frequent[frequentValues-1].share
	if count > 1 && part >= leastFrequentShare && isFrequent {
		c.frequent = append(c.frequent, frequency{types.Text(c.typ, value), part})
		slices.SortFunc(c.frequent, func(a, b frequency) int { return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(a.value, b.value)) })
		c.frequent = c.frequent[:min(len(c.frequent), frequentValues)]
	}
}
