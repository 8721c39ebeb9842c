package orc

import (
	"encoding/binary"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// place is that of the i-th picked value.
func (p picks) place(i int) int {
	if p == nil {
		return i
	}
	return int(p[i])
}

type booleanReader struct{ data *rle.BitReader }

func (r *booleanReader) read(out *vec.Vector, n int, picked picks) error {
	bits, _, err := r.data.Next(n)
	if err != nil {
		return err
	}
	out.ResetDirty(picked.count(n))
	values := out.Bools()
	for i := range values {
		values[i] = bits.Bit(picked.place(i)) != 0
	}
	return nil
}

func (r *booleanReader) skip(n int) error {
	_, err := r.data.Skip(n)
	return err
}

type integerReader struct{ data *rle.IntReader }

func (r *integerReader) read(out *vec.Vector, n int, picked picks) error {
	values, err := r.data.Next(n)
	if err != nil {
		return err
	}
	take(out.ResetNarrow(picked.count(n)), values, picked)
	return nil
}

func (r *integerReader) skip(n int) error { return r.data.Skip(n) }

type floatReader struct {
	data *stream.Reader
	size int // of a value
}

func (r *floatReader) read(out *vec.Vector, n int, picked picks) error {
	data, err := r.data.Take(n * r.size)
	if err != nil {
		return err
	}
	out.ResetDirty(picked.count(n))
	values := out.Float64s()
	if r.size == 4 {
		for i := range values {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*picked.place(i):])))
		}
		return nil
	}
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*picked.place(i):]))
	}
	return nil
}

func (r *floatReader) skip(n int) error {
	r.data.Skip(int64(n * r.size))
	return nil
}

// decimalReader reads digits and a scale for each value. As in Hive, a value that does not fit its type is NULL.
type decimalReader struct {
	digits   *stream.Reader
	scales   *rle.IntReader
	to       types.Type
	unscaled []int64
	all      *vec.Vector
}

func (t *tree) newDecimalReader(column *node, to types.Type) columnReader {
	if t.stripe.file.isPreview && column.Precision <= types.MaxNarrowPrecision {
		return &integerReader{t.openEncoded(column, message.Data, rle.Version2, true)}
	}
	digits := t.openData(column)
	return &decimalReader{digits: digits, scales: t.openSigned(column, message.Secondary), to: to, all: vec.New(to)}
}

func (r *decimalReader) read(out *vec.Vector, n int, picked picks) error {
	scales, err := r.scales.Next(n)
	if err != nil {
		return err
	}
	r.unscaled = vec.Resize(r.unscaled, n)
	narrow, err := rle.ReadNarrowVarints(r.unscaled, r.digits)
	if err != nil {
		return err
	}
	if narrow == n && r.rescaleNarrow(out.ResetNarrow(picked.count(n)), scales, picked) {
		return nil
	}
	if picked == nil {
		return r.readAny(out, narrow, scales)
	}
	if err := r.readAny(r.all, narrow, scales); err != nil {
		return err
	}
	out.Gather(r.all, picked)
	return nil
}

// rescaleNarrow brings the picked values to the type's scale, and reports whether all of them fit it and 18 digits.
func (r *decimalReader) rescaleNarrow(out, scales []int64, picked picks) bool {
	digits := uint64(min(r.to.Precision, types.MaxNarrowPrecision))
	scale := int64(r.to.Scale)
	for i := range out {
		place := picked.place(i)
		value := r.unscaled[place]
		shift := uint64(scale - scales[place])
		if shift > digits {
			return false
		}
		if limit := types.NarrowPow10[digits-shift]; value >= limit || value <= -limit {
			return false
		}
		out[i] = value * types.NarrowPow10[shift]
	}
	return true
}

// readAny makes out all values, of which the first few are already in r.unscaled.
func (r *decimalReader) readAny(out *vec.Vector, narrow int, scales []int64) (err error) {
	out.ResetDirty(len(scales))
	for i, scale := range scales {
		value := types.Widen(r.unscaled[i])
		fits := true
		if i >= narrow {
			value, fits, err = rle.ReadWideVarint(r.digits)
			if err != nil {
				return err
			}
		}
		if fits {
			value, fits = rescale(value, scale, r.to)
		}
		if !fits {
			value = types.Int128{}
			out.SetNull(i)
		}
		if out.Layout() == types.Int64s {
			out.Int64s()[i] = int64(value.Lo)
		} else {
			out.Int128s()[i] = value
		}
	}
	return nil
}

func rescale(value types.Int128, scale int64, to types.Type) (types.Int128, bool) {
	shift := int64(to.Scale) - scale
	switch {
	case value.Sign() == 0 || shift < -types.MaxPrecision:
		return types.Int128{}, true
	case shift > types.MaxPrecision || !value.Fits(types.MaxPrecision):
		return value, false
	}
	value, fits := value.Rescale(int(scale), int(to.Scale))
	return value, fits && value.Fits(int(to.Precision))
}

func (r *decimalReader) skip(n int) error {
	if err := r.scales.Skip(n); err != nil {
		return err
	}
	return rle.SkipVarints(r.digits, n)
}
