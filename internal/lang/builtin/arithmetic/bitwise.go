package arithmetic

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func bitwiseFunctions() []*fn.Function {
	return []*fn.Function{{
		Name:   "&",
		ID:     fn.BitAnd,
		Doc:    "a & b has the bits that are set in both integers.",
		Scalar: bitwise(func(a, b int64) int64 { return a & b }),
	}, {
		Name:   "|",
		ID:     fn.BitOr,
		Doc:    "a | b has the bits that are set in either integer.",
		Scalar: bitwise(func(a, b int64) int64 { return a | b }),
	}, {
		Name:   "^",
		ID:     fn.BitXor,
		Doc:    "a ^ b has the bits that are set in exactly one of two integers.",
		Scalar: bitwise(func(a, b int64) int64 { return a ^ b }),
	}, {
		Name: "~",
		ID:   fn.BitNot,
		Doc:  "~a is an integer with every bit flipped.",
		Scalar: fn.Takes(param.AnyInteger).Then(func(call fn.Call) (*fn.Scalar, error) {
			return call.Gives(call.Args[0].Type, fn.Unary(func(a int64) int64 { return ^a }))
		}),
	}, {
		Name:   "shiftleft",
		Doc:    "shiftleft(a, n) moves the bits of an integer left. As in Java, n counts modulo 32, or 64 for a BIGINT.",
		Scalar: shifter(func(a int64, by, _ uint) int64 { return a << by }),
	}, {
		Name:   "shiftright",
		ID:     fn.ShiftRight,
		Doc:    "shiftright(a, n) moves the bits of an integer right, keeping its sign.",
		Scalar: shifter(func(a int64, by, _ uint) int64 { return a >> by }),
	}, {
		Name:   "shiftrightunsigned",
		Doc:    "shiftrightunsigned(a, n) moves the bits of an integer right, bringing in zeros.",
		Scalar: shifter(shiftRightUnsigned),
	}}
}

func bitwise(f func(a, b int64) int64) fn.Binder {
	return fn.Takes(param.AnyInteger, param.AnyInteger).Then(func(call fn.Call) (*fn.Scalar, error) {
		wider, _ := types.Common(call.Args[0].Type, call.Args[1].Type)
		return call.Gives(wider, fn.Binary(f))
	})
}

func shifter(shift func(a int64, by, width uint) int64) fn.Binder {
	return fn.Takes(param.AnyInteger, param.AnyInteger).Then(func(call fn.Call) (*fn.Scalar, error) {
		t, _ := types.Common(call.Args[0].Type, types.Int)
		width := t.Bits()
		return call.Gives(t, fn.Binary(func(a, by int64) int64 { return t.Wrap(shift(a, uint(by)%width, width)) }))
	})
}

func shiftRightUnsigned(a int64, by, width uint) int64 {
	unsigned := uint64(a) & (1<<width - 1)
	return int64(unsigned >> by)
}
