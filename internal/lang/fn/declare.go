package fn

import (
	"fmt"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// A binder checks a call of a scalar function, and picks the types and the code for it.
type binder = func(call Call) (*Scalar, error)

// code makes the kernels for a call whose arguments already have their parameters' types.
type code func(call Call) (newKernel func() Kernel, err error)

// param is what a function accepts in one place.
type param struct {
	wants   string
	accepts func(types.Type) bool // a bare NULL is accepted everywhere
	// Arguments are cast to `to`, unless they are Alike it or `keeps` them as they are.
	to    types.Type
	keeps func(types.Type) bool
}

// The parameters that most functions are made of. As in Hive, text converts to anything and anything to text.
var (
	aString    = param{wants: "a string", accepts: isPrimitive, to: types.String}
	anInt      = param{wants: "an integer", accepts: isNumberOrText, to: types.Int}
	aBigInt    = param{wants: "an integer", accepts: isNumberOrText, to: types.BigInt}
	aDouble    = param{wants: "a number", accepts: isNumberOrText, to: types.Double}
	aNumber    = param{wants: "a number", accepts: isNumberOrText, to: types.Double, keeps: types.Type.IsNumeric}
	aBoolean   = exactly("a boolean", types.Boolean)
	aBinary    = param{wants: "a string or binary", accepts: isPrimitive, to: types.String, keeps: ofKind(types.KindBinary)}
	aDate      = param{wants: "a date", accepts: isTemporalOrText, to: types.Date}
	aTimestamp = param{wants: "a timestamp", accepts: isTemporalOrText, to: types.Timestamp}
	aPrimitive = param{wants: "of a primitive type", accepts: isPrimitive, to: types.Void, keeps: isPrimitive}
	anything   = param{accepts: isAnything, to: types.Void, keeps: isAnything}
	anArray    = only("an array", ofKind(types.KindArray), types.Array(types.String))
	aMap       = only("a map", ofKind(types.KindMap), types.Map(types.String, types.String))
	anInteger  = only("an integer", types.Type.IsInteger, types.Int)
)

// only accepts some types and keeps them. A bare NULL becomes ofNull.
func only(wants string, accepts func(types.Type) bool, ofNull types.Type) param {
	return param{wants: wants, accepts: accepts, to: ofNull, keeps: accepts}
}

func exactly(wants string, t types.Type) param { return only(wants, ofKind(t.Kind), t) }

// castTo accepts whatever converts to t.
func castTo(t types.Type) param {
	return param{wants: "convertible to " + t.String(), accepts: func(from types.Type) bool { return types.CanCast(from, t) }, to: t}
}

func ofKind(kind types.Kind) func(types.Type) bool {
	return func(t types.Type) bool { return t.Kind == kind }
}

func isAnything(types.Type) bool         { return true }
func isPrimitive(t types.Type) bool      { return !t.IsNested() }
func isNumberOrText(t types.Type) bool   { return t.IsNumeric() || t.IsText() }
func isTemporalOrText(t types.Type) bool { return t.IsTemporal() || t.IsText() }

// shape is a function's list of parameters.
type shape struct {
	params      []param
	least, most int
}

func takes(params ...param) shape { return shape{params, len(params), len(params)} }

// optional adds parameters that a call may leave off its end.
func (s shape) optional(params ...param) shape {
	return shape{slices.Concat(s.params, params), s.least, s.most + len(params)}
}

// repeated adds a parameter that a call may give any number of times.
func (s shape) repeated(p param) shape { return shape{s.optional(p).params, s.least, math.MaxInt} }

// check returns the call as it will be once its arguments are cast.
func (s shape) check(call Call) (Call, error) {
	if len(call.Args) < s.least || len(call.Args) > s.most {
		return call, call.errorf("takes %s, not %d", s.arity(), len(call.Args))
	}
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		p := s.params[min(i, len(s.params)-1)]
		if arg.Type != types.Void && !p.accepts(arg.Type) {
			return call, call.errorf("wants argument %d to be %s, not %s", i+1, p.wants, arg.Type)
		}
		if !types.Alike(arg.Type, p.to) && (p.keeps == nil || !p.keeps(arg.Type)) {
			call.Args[i] = arg.cast(p.to)
		}
	}
	return call, nil
}

func (s shape) arity() string {
	noun := "arguments"
	if s.most == 1 || s.least == 1 && s.most == math.MaxInt {
		noun = "argument"
	}
	switch s.most {
	case s.least:
		return fmt.Sprintf("%d %s", s.least, noun)
	case math.MaxInt:
		return fmt.Sprintf("at least %d %s", s.least, noun)
	default:
		return fmt.Sprintf("%d to %d %s", s.least, s.most, noun)
	}
}

// returns completes the declaration of a function whose result always has one type.
func (s shape) returns(result types.Type, body code) binder {
	return s.then(func(call Call) (*Scalar, error) { return call.gives(result, body) })
}

// then completes a declaration with a binder that is given the checked call.
func (s shape) then(bind binder) binder { return checked(s, bind) }

func checked[Bound any](s shape, bind func(Call) (*Bound, error)) func(Call) (*Bound, error) {
	return func(call Call) (*Bound, error) {
		call, err := s.check(call)
		if err != nil {
			return nil, err
		}
		return bind(call)
	}
}

// overloads tries each binder in turn. The last is the most general, so its error is the one to show.
func overloads(binders ...binder) binder {
	return func(call Call) (bound *Scalar, err error) {
		for _, bind := range binders {
			if bound, err = bind(call); err == nil {
				break
			}
		}
		return bound, err
	}
}

// gives binds a checked call.
func (c Call) gives(result types.Type, body code) (*Scalar, error) {
	newKernel, err := body(c)
	if err != nil {
		return nil, err
	}
	return &Scalar{Signature{c.types(), result}, newKernel}, nil
}

func (c Call) types() []types.Type {
	list := make([]types.Type, len(c.Args))
	for i, arg := range c.Args {
		list[i] = arg.Type
	}
	return list
}

// castEach casts every stepth argument of a checked call, from the given one on.
func (c Call) castEach(t types.Type, from, step int) {
	for i := from; i < len(c.Args); i += step {
		c.Args[i] = c.Args[i].cast(t)
	}
}

// unify is castEach to the one type that rule finds for those arguments.
func (c Call) unify(rule func(a, b types.Type) (types.Type, bool), from, step int) (types.Type, error) {
	common := types.Void
	for i := from; i < len(c.Args); i += step {
		wider, ok := rule(common, c.Args[i].Type)
		if !ok {
			return common, c.errorf("cannot mix %s and %s", common, c.Args[i].Type)
		}
		common = wider
	}
	c.castEach(common, from, step)
	return common, nil
}

// constant returns argument i, which must be a constant other than NULL.
func (c Call) constant(i int) (types.Value, error) {
	if value := c.Args[i].Constant; value != nil && value.Valid {
		return *value, nil
	}
	return types.Null, c.errorf("wants argument %d to be a constant", i+1)
}

// errorf makes an error whose message starts with the function's name.
func (c Call) errorf(format string, args ...any) error {
	return diag.Errorf("%s "+format, append([]any{c.Name}, args...)...).Hint("see DESCRIBE FUNCTION %s", c.Name)
}

func (a Arg) cast(to types.Type) Arg {
	if a.Constant == nil {
		return Arg{Type: to}
	}
	return Arg{to, new(CastValue(*a.Constant, a.Type, to))}
}
