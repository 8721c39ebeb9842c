package fn

import "github.com/minihive/minihive/internal/data/types"

func bitwiseFunctions() []*Function {
	return []*Function{{
		Name:   "&",
		ID:     BitAnd,
		Doc:    "a & b has the bits that are set in both integers.",
		Scalar: bitwise(func(a, b int64) int64 { return a & b }),
	}, {
		Name:   "|",
		ID:     BitOr,
		Doc:    "a | b has the bits that are set in either integer.",
		Scalar: bitwise(func(a, b int64) int64 { return a | b }),
	}, {
		Name:   "^",
		ID:     BitXor,
		Doc:    "a ^ b has the bits that are set in exactly one of two integers.",
		Scalar: bitwise(func(a, b int64) int64 { return a ^ b }),
	}, {
		Name: "~",
		ID:   BitNot,
		Doc:  "~a is an integer with every bit flipped.",
		Scalar: takes(anInteger).then(func(call Call) (*Scalar, error) {
			return call.gives(call.Args[0].Type, unary(func(a int64) int64 { return ^a }))
		}),
	}, {
		Name:   "shiftleft",
		Doc:    "shiftleft(a, n) moves the bits of an integer left. As in Java, n counts modulo 32, or 64 for a BIGINT.",
		Scalar: shifter(func(a int64, by, _ uint) int64 { return a << by }),
	}, {
		Name:   "shiftright",
		ID:     ShiftRight,
		Doc:    "shiftright(a, n) moves the bits of an integer right, keeping its sign.",
		Scalar: shifter(func(a int64, by, _ uint) int64 { return a >> by }),
	}, {
		Name:   "shiftrightunsigned",
		Doc:    "shiftrightunsigned(a, n) moves the bits of an integer right, bringing in zeros.",
		Scalar: shifter(func(a int64, by, width uint) int64 { return int64(uint64(a) & (1<<width - 1) >> by) }),
	}}
}

func bitwise(f func(a, b int64) int64) binder {
	return takes(anInteger, anInteger).then(func(call Call) (*Scalar, error) {
		wider, _ := types.Common(call.Args[0].Type, call.Args[1].Type)
		return call.gives(wider, dyadic(f))
	})
}

func shifter(shift func(a int64, by, width uint) int64) binder {
	return takes(anInteger, anInteger).then(func(call Call) (*Scalar, error) {
		t, _ := types.Common(call.Args[0].Type, types.Int)
		return call.gives(t, dyadic(func(a, by int64) int64 { return t.Wrap(shift(a, uint(by)%t.Bits(), t.Bits())) }))
	})
}
