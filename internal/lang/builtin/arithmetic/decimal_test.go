package arithmetic

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

func randomDecimalType(random *rand.Rand) types.Type {
	precision := 1 + random.IntN(types.MaxPrecision)
	if random.IntN(4) == 0 {
		precision = []int{18, 19, 38}[random.IntN(3)]
	}
	return types.Decimal(precision, random.IntN(precision+1)>>random.IntN(3))
}

// randomDecimals favours the digits that make carries and ties, and takes each form that a vector can.
func randomDecimals(random *rand.Rand, t types.Type, rows int) *vec.Vector {
	most := 1 + random.IntN(int(t.Precision))
	narrow := true
	alphabet := []string{"0123456789", "9", "05", "0123456789"}[random.IntN(4)]
	values := make([]types.Value, rows)
	for i := range values {
		var x types.Int128
		for range most - random.IntN(2)*random.IntN(most+1) {
			x = x.Mul(types.Widen(10)).Add(types.Widen(int64(alphabet[random.IntN(len(alphabet))] - '0')))
		}
		_, fits := x.Narrow()
		narrow = narrow && fits
		values[i] = types.WideValue(x.NegIf(random.IntN(4) == 0))
	}
	v := vec.Of(t, values...)
	if form := random.IntN(5); form == 0 {
		v.Fill(values[0], rows)
	} else if form > 1 && narrow {
		slots := v.ResetNarrow(rows)
		for i, value := range values {
			slots[i] = value.Int()
		}
	}
	return v
}

func exactAt(v *vec.Vector, i int) *big.Rat {
	return new(big.Rat).SetFrac(v.Value(i).Num.Big(), types.BigPow10(int(v.Type.Scale)))
}

// checkRounded wants row i of got to be exact rounded HALF_UP, or NULL if exact is nil or too large.
func checkRounded(t *testing.T, what string, got *vec.Vector, i int, exact *big.Rat, args ...*vec.Vector) {
	want := "NULL"
	if exact != nil {
		rounded, _ := new(big.Rat).SetString(exact.FloatString(int(got.Type.Scale)))
		limit := new(big.Rat).SetInt(types.BigPow10(int(got.Type.Precision - got.Type.Scale)))
		if new(big.Rat).Abs(rounded).Cmp(limit) < 0 {
			want = rounded.FloatString(int(got.Type.Scale))
		}
	}
	if text := types.Text(got.Type, got.Value(i)); text != want {
		for _, arg := range args {
			t.Logf("argument %s of %s", types.Text(arg.Type, arg.Value(i)), arg.Type)
		}
		t.Fatalf("%s as %s gives %s, not %s", what, got.Type, text, want)
	}
}

func exactRemainder(a, b *big.Rat, divide func(z, x, y *big.Int) *big.Int) *big.Rat {
	quotient := new(big.Rat).Quo(a, b)
	quotient.SetInt(divide(new(big.Int), quotient.Num(), quotient.Denom()))
	return quotient.Sub(a, quotient.Mul(quotient, b))
}

func TestDecimalOperatorsAgreeWithFractions(t *testing.T) {
	operators := []struct {
		name    string
		divides bool
		exact   func(a, b *big.Rat) *big.Rat
	}{
		{"+", false, new(big.Rat).Add},
		{"-", false, new(big.Rat).Sub},
		{"*", false, new(big.Rat).Mul},
		{"/", true, new(big.Rat).Quo},
		{"%", true, func(a, b *big.Rat) *big.Rat { return exactRemainder(a, b, (*big.Int).Quo) }},
		{"pmod", true, func(a, b *big.Rat) *big.Rat { return exactRemainder(a, b, (*big.Int).Div) }},
	}
	random := rand.New(rand.NewPCG(1, 2))
	family := Functions()
	for range 1500 {
		const rows = 9
		x := randomDecimals(random, randomDecimalType(random), rows)
		y := randomDecimals(random, randomDecimalType(random), rows)
		for _, op := range operators {
			got := fntest.Apply(t, fntest.Find(family, op.name), x, y)
			for i := range rows {
				var exact *big.Rat
				if b := exactAt(y, i); !op.divides || b.Sign() != 0 {
					exact = op.exact(exactAt(x, i), b)
				}
				checkRounded(t, op.name, got, i, exact, x, y)
			}
		}
	}
}

func TestDecimalCastsAgreeWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	cast := func(v *vec.Vector, to types.Type) *vec.Vector {
		newKernel, err := fn.Cast(v.Type, to)
		fntest.Must(t, err)
		return fntest.Run(t, newKernel(), vec.New(to), v)
	}
	negative := fntest.Find(Functions(), "negative")
	for range 2000 {
		x := randomDecimals(random, randomDecimalType(random), 9)
		to := randomDecimalType(random)
		direct := cast(x, to)
		throughText := cast(cast(x, types.String), to)
		doubles := cast(x, types.Double)
		fromDoubles := cast(doubles, to)
		negated := fntest.Apply(t, negative, x)
		for i := range x.Len() {
			checkRounded(t, "a cast", direct, i, exactAt(x, i), x)
			checkRounded(t, "a cast through text", throughText, i, exactAt(x, i), x)
			checkRounded(t, "negative", negated, i, new(big.Rat).Neg(exactAt(x, i)), x)
			if want, _ := exactAt(x, i).Float64(); doubles.Float64s()[i] != want {
				t.Fatalf("%s became the double %v, not %v", types.Text(x.Type, x.Value(i)), doubles.Float64s()[i], want)
			}
			printed, _ := new(big.Rat).SetString(types.Text(types.Double, doubles.Value(i)))
			checkRounded(t, "a cast from a double", fromDoubles, i, printed, doubles)
		}
	}
}

func TestRoundingDoublesRoundsTheirDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20000 {
		f := float64(random.Int64N(1<<random.IntN(60))-1000) / float64(types.NarrowPow10[random.IntN(10)])
		digits := random.IntN(9)
		printed, _ := new(big.Rat).SetString(types.Text(types.Double, types.FloatValue(f)))
		printed.SetString(printed.FloatString(digits))
		want, _ := printed.Float64()
		if got := decimal.HalfUp.Float(f, digits); got != want {
			t.Fatalf("round(%v, %d) is %v, not %v", f, digits, got, want)
		}
	}
}
