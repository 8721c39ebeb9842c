package parquet

import (
	"context"
	"fmt"
	"math"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/storage/internal/format"
)

// converter decodes a leaf into the type that a table gives it, as Hive does. Numbers are rounded to a DECIMAL or to
// floating point, and text is cut to its declared length. Any other number that does not fit is NULL, with a warning.
type converter struct {
	field *field
	to    types.Type
	meaning
	warn func(text string) // nil if nobody listens, or once it has been called

	// The steps after decoding, in their order. Most columns need none.
	hasHybridDates bool
	clock          *clock
	limits         *integerRange
	roundsToFloat  bool
	cast           *cast

	makesNulls bool
}

type integerRange struct{ least, greatest int64 }

func (t tableFile) newConverter(f *field, to types.Type) (*converter, error) {
	if f.leaf == nil || to == types.Void {
		return nil, mismatch(f, to)
	}
	c := &converter{field: f, to: to, meaning: f.meaningAs(to), warn: t.warn}
	if f.leaf.isUnsigned && t.isDeclared && to.IsNumeric() && to != unsigned64 {
		// Hive has no unsigned types, and drops the values that are negative as signed ones.
		c.meaning = f.leaf.signedMeaning()
		c.limits = &integerRange{0, math.MaxInt64}
	}
	if err := c.addTimeSteps(t); err != nil {
		return nil, err
	}
	if err := c.addTypeSteps(); err != nil {
		return nil, err
	}
	c.makesNulls = c.limits != nil || c.roundsToFloat || c.cast != nil && mayNotFit(c.from, to)
	return c, nil
}

// meaningAs drops the annotation of a leaf, or gives it one, where that lets Hive read it as a type.
func (f *field) meaningAs(to types.Type) meaning {
	switch physical := f.leaf.physical; {
	case physical == spec.Int96 && to == types.BigInt:
		return meaning{from: to, decode: decodeNanosOfDay, isUnordered: true}
	case physical == spec.Int64 && f.natural == types.Timestamp && !to.IsTemporal(), f.natural == types.Date && to.IsNumeric():
		return f.leaf.signedMeaning()
	case physical == spec.Int32 && f.natural == types.Int && to == types.Date:
		return meaning{from: to, decode: f.leaf.decode}
	case physical >= spec.ByteArray && to == types.Binary:
		return meaning{from: to, decode: decodeStrings, isUnordered: !isBytes(f.natural)}
	case f.natural == types.Float && to.Kind == types.KindDecimal: // Hive takes all the digits of the binary fraction
		return meaning{from: types.Double, decode: f.leaf.decode}
	default:
		return f.leaf.meaning
	}
}

func (c *converter) addTimeSteps(t tableFile) (err error) {
	switch c.from {
	case types.Date:
		c.hasHybridDates = t.hasHybridDates()
	case types.Timestamp:
		c.clock, err = t.clockOf(c.field.leaf)
	}
	return err
}

func (c *converter) addTypeSteps() (err error) {
	from, to := c.from, c.to
	switch {
	case holdsAsIs(from, to):
	case from.IsInteger() && to.IsInteger():
		greatest := int64(1)<<(to.Bits()-1) - 1
		if c.limits == nil {
			c.limits = &integerRange{least: -greatest - 1}
		}
		c.limits.greatest = greatest
	case from == types.Double && to == types.Float:
		c.roundsToFloat = true
	case to.IsText(), from.IsNumeric() && to.IsNumeric(), from.IsTemporal() && to.IsTemporal():
		c.cast, err = newCast(from, to)
	default:
		err = mismatch(c.field, to)
	}
	return err
}

func isBytes(t types.Type) bool { return t.Layout() == types.Views }

// holdsAsIs reports whether every value of from is one of to, with the same bits.
func holdsAsIs(from, to types.Type) bool {
	if isBytes(from) {
		return to == types.String || to == types.Binary
	}
	return types.Alike(from, to) && to.Kind >= from.Kind && to.Precision >= from.Precision
}

// mayNotFit reports whether converting some number of one type to another gives NULL.
func mayNotFit(from, to types.Type) bool {
	switch {
	case !from.IsNumeric() || !to.IsNumeric() || to.IsFloating():
		return false
	case from.IsFloating() || to.IsInteger():
		return true
	}
	from = from.AsDecimal()
	wholeDigits := int(from.Precision-from.Scale) + vec.Bit(from.Scale > to.Scale) // rounding may add one
	return wholeDigits > int(to.Precision-to.Scale)
}

// read makes out the picked values of src.
func (c *converter) read(out *vec.Vector, src *plain, picked picks) error {
	stored := out
	if c.cast != nil {
		stored = c.cast.stored
	}
	c.decode(stored, src, picked)
	switch {
	case c.hasHybridDates:
		datesFromHybrid(stored.Int64s())
	case c.clock != nil:
		c.clock.convert(stored.Int128s())
	case c.limits != nil:
		c.limits.dropOthers(stored)
	case c.roundsToFloat:
		roundToFloat(stored)
	}
	if c.cast != nil {
		if err := c.cast.run(out); err != nil {
			return diag.Errorf("%s: %w", c.field.name, err)
		}
	}
	if !out.MayHaveNulls() {
		return nil
	}
	return c.reportNulls(stored, out)
}

func datesFromHybrid(dates []int64) {
	for i, days := range dates {
		if days < format.FirstGregorianDay {
			dates[i] = format.DateFromHybrid(days)
		}
	}
}

func (r *integerRange) dropOthers(v *vec.Vector) {
	for i, x := range v.Int64s() {
		if x < r.least || x > r.greatest {
			v.SetNull(i)
		}
	}
}

// roundToFloat drops what is neither zero nor a FLOAT of full precision.
func roundToFloat(v *vec.Vector) {
	const leastNormal = 0x1p-126
	values := v.Float64s()
	for i, x := range values {
		magnitude := math.Abs(x)
		values[i] = float64(float32(x))
		fits := magnitude == 0 || magnitude >= leastNormal && magnitude <= math.MaxFloat32
		if !fits {
			v.SetNull(i)
		}
	}
}

// reportNulls deals with the values that did not fit: numbers draw a warning, and any other an error.
func (c *converter) reportNulls(stored, out *vec.Vector) error {
	for row := range out.Len() {
		switch {
		case !out.IsNull(row):
		case c.makesNulls:
			c.warnOfNulls()
			return nil
		default:
			value := types.Text(stored.Type, stored.Value(row))
			return diag.Errorf("%s holds the %s %s, which does not fit the table's %s", c.field.name, stored.Type, value, c.to).
				Hint("widen the column with ALTER TABLE ... CHANGE COLUMN")
		}
	}
	return nil
}

func (c *converter) warnOfNulls() {
	switch {
	case c.warn == nil:
	case c.limits != nil && c.field.leaf.isUnsigned:
		c.warn(fmt.Sprintf("%s is stored unsigned, and as in Hive, values that do not fit both a signed %s and the table's %s "+
			"are read as NULL; parquet.`path` reads them all", c.field.name, c.from, c.to))
	default:
		c.warn(fmt.Sprintf("%s is stored as %s, and values that do not fit the table's %s are read as NULL",
			c.field.name, c.field.natural, c.to))
	}
	c.warn = nil
}

// cast converts between kinds of type. To an integer or a DATE, a value that would change becomes NULL.
type cast struct {
	forth, back      fn.Kernel // back is nil if values may change
	stored, restored *vec.Vector
}

func newCast(from, to types.Type) (c *cast, err error) {
	if isBytes(from) {
		from = types.String
	}
	c = &cast{stored: vec.New(from), restored: vec.New(from)}
	c.forth, err = castKernel(from, to)
	if err == nil && (to.IsInteger() || to == types.Date) {
		c.back, err = castKernel(to, from)
	}
	return c, err
}

func castKernel(from, to types.Type) (fn.Kernel, error) {
	if to.IsText() && (from.Kind == types.KindDecimal || from == types.Boolean) {
		return fn.KernelFunc(asText), nil
	}
	newKernel, err := fn.Cast(from, to)
	if err != nil {
		return nil, err
	}
	return newKernel(), nil
}

// asText differs from CAST as Hive's reader does: booleans are in lower case, and a fraction has no zeros at its end.
func asText(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
	from := args[0].Type
	var text []byte
	for row := range out.Len() {
		value := args[0].Value(row)
		if from == types.Boolean {
			text = types.AppendText(text[:0], from, value)
		} else {
			text = types.AppendShortDecimal(text[:0], value.Num, int(from.Scale))
		}
		if limit := int(out.Type.Length); limit > 0 {
			text = text[:min(len(text), limit)]
		}
		out.SetBytes(row, text)
	}
	return nil
}

func (c *cast) run(out *vec.Vector) error {
	n := c.stored.Len()
	out.Reset(n)
	if err := c.forth.Eval(context.Background(), []*vec.Vector{c.stored}, out); err != nil {
		return err
	}
	out.AddNulls(c.stored)
	if c.back == nil {
		return nil
	}
	c.restored.Reset(n)
	if err := c.back.Eval(context.Background(), []*vec.Vector{out}, c.restored); err != nil {
		return err
	}
	for row := range n {
		if vec.Compare(c.stored, row, c.restored, row) != 0 {
			out.SetNull(row)
		}
	}
	return nil
}
