package parquet

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// converter decodes a scalar field into the type that a table gives it. Numbers may round to floating point, and text
// is cut to the length of a CHAR or VARCHAR, as the table asks. Any other change of a value is an error, except that
// an exact number that is not such an integer as the table declares is NULL, as in Hive, with a warning.
type converter struct {
	field      *field
	cast, undo fn.Kernel // nil if not needed
	makesNulls bool
	warn       func(text string) // nil if nobody listens, or once it has been called
	stored     [1]*vec.Vector
	converted  [1]*vec.Vector
	restored   *vec.Vector
}

func isBytes(t types.Type) bool { return t.Layout() == types.Views }

func isTime(t types.Type) bool { return t == types.Date || t == types.Timestamp }

// holdsAsIs reports whether every value of from is one of to, with the same bits.
func holdsAsIs(from, to types.Type) bool {
	if isBytes(from) {
		return to == types.String || to == types.Binary
	}
	return from == types.Void || types.Alike(from, to) && to.Kind >= from.Kind && to.Precision >= from.Precision
}

func converts(from, to types.Type) bool {
	return !from.IsNested() && to.IsText() || from.IsNumeric() && to.IsNumeric() || isTime(from) && isTime(to)
}

func mismatch(f *field, to types.Type) error {
	return diag.Errorf("%s is stored as %s, which cannot be read as %s", f.name, f.natural, to).
		Hint("give the table the file's type, and use CAST in the query")
}

func newConverter(f *field, to types.Type) (*converter, error) {
	c, from := &converter{field: f}, f.natural
	switch {
	case holdsAsIs(from, to):
		return c, nil
	case !converts(from, to):
		return nil, mismatch(f, to)
	case isBytes(from):
		from = types.String
	}
	var err error
	if c.cast, err = castKernel(from, to); err == nil && !to.IsText() && (from.IsFloating() || !to.IsFloating()) {
		c.undo, err = castKernel(to, from)
	}
	c.stored[0], c.restored, c.makesNulls = vec.New(from), vec.New(from), !from.IsFloating() && to.IsInteger()
	return c, err
}

func castKernel(from, to types.Type) (fn.Kernel, error) {
	if from.Kind == types.KindDecimal && to.IsText() {
		return fn.KernelFunc(decimalsAsText), nil
	}
	newKernel, err := fn.Cast(from, to)
	if err != nil {
		return nil, err
	}
	return newKernel(), nil
}

// decimalsAsText differs from CAST as Hive's reader does: it leaves out the zeros that end a fraction.
func decimalsAsText(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
	var text []byte
	for row := range out.Len() {
		text = types.AppendShortDecimal(text[:0], args[0].Value(row).Num, int(args[0].Type.Scale))
		if limit := int(out.Type.Length); limit > 0 {
			text = text[:min(len(text), limit)]
		}
		out.SetBytes(row, text)
	}
	return nil
}

// decode is the field's decoder, in the table's type.
func (c *converter) decode(out *vec.Vector, src *plain, picked picks) error {
	if c.cast == nil {
		c.field.leaf.decode(out, src, picked)
		return nil
	}
	stored := c.stored[0]
	c.field.leaf.decode(stored, src, picked)
	out.Reset(stored.Len())
	if err := c.cast.Eval(context.Background(), c.stored[:], out); err != nil {
		return diag.Errorf("%s: %w", c.field.name, err)
	}
	if c.undo == nil && !out.MayHaveNulls() {
		return nil
	}
	return c.check(stored, out)
}

// check deals with the rows of out that are not the values that were stored.
func (c *converter) check(stored, out *vec.Vector) error {
	if c.converted[0] = out; c.undo != nil {
		c.restored.Reset(out.Len())
		if err := c.undo.Eval(context.Background(), c.converted[:], c.restored); err != nil {
			return diag.Errorf("%s: %w", c.field.name, err)
		}
	}
	for row := range out.Len() {
		if !out.IsNull(row) && (c.undo == nil || vec.Compare(stored, row, c.restored, row) == 0) {
			continue
		}
		if !c.makesNulls {
			return diag.Errorf("%s holds the %s %s, which does not fit the table's %s", c.field.name, stored.Type,
				types.Text(stored.Type, stored.Value(row)), out.Type).Hint("widen the column with ALTER TABLE ... CHANGE COLUMN")
		}
		if out.SetNull(row); c.warn != nil {
			c.warn(fmt.Sprintf("%s is stored as %s, and values that do not fit the table's %s are read as NULL",
				c.field.name, stored.Type, out.Type))
			c.warn = nil
		}
	}
	return nil
}
