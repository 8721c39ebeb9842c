package fn

import (
	"fmt"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Binder checks a call of a scalar function, and picks the types and the code for it.
type Binder = func(call Call) (*Scalar, error)

// Code makes the kernels for a call whose arguments already have their parameters' types.
type Code func(call Call) (newKernel func() Kernel, err error)

// Params is a function's list of parameters.
type Params struct {
	list        []param.Param
	least, most int
}

const unlimited = math.MaxInt

// Takes starts a declaration with the parameters that every call must give.
func Takes(required ...param.Param) Params {
	return Params{list: required, least: len(required), most: len(required)}
}

// Optional adds parameters that a call may leave off its end.
func (p Params) Optional(optional ...param.Param) Params {
	p.list = slices.Concat(p.list, optional)
	p.most = len(p.list)
	return p
}

// Repeated adds a parameter that a call may give any number of times.
func (p Params) Repeated(repeated param.Param) Params {
	p = p.Optional(repeated)
	p.most = unlimited
	return p
}

// Returns completes the declaration of a scalar function whose result always has one type.
func (p Params) Returns(result types.Type, code Code) Binder {
	return p.Then(func(call Call) (*Scalar, error) { return call.Gives(result, code) })
}

// Then completes the declaration of a scalar function with a binder that is given the checked call.
func (p Params) Then(bind Binder) Binder { return Checked(p, bind) }

// Checked is Then for a function of any kind. The call that bind gets is as it will be once its arguments are cast.
func Checked[Bound any](p Params, bind func(Call) (*Bound, error)) func(Call) (*Bound, error) {
	return func(call Call) (*Bound, error) {
		call, err := p.check(call)
		if err != nil {
			return nil, err
		}
		return bind(call)
	}
}

func (p Params) check(call Call) (Call, error) {
	if len(call.Args) < p.least || len(call.Args) > p.most {
		return call, call.Errorf("takes %s, not %d", p.arity(), len(call.Args))
	}
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		wanted := p.list[min(i, len(p.list)-1)]
		if arg.Type != types.Void && !wanted.Accepts(arg.Type) {
			return call, call.Errorf("wants argument %d to be %s, not %s", i+1, wanted.Wants, arg.Type)
		}
		if wanted.NeedsCast(arg.Type) {
			call.Cast(i, wanted.To)
		}
	}
	return call, nil
}

func (p Params) arity() string {
	switch p.most {
	case p.least:
		return arguments(p.least)
	case unlimited:
		return "at least " + arguments(p.least)
	default:
		return fmt.Sprintf("%d to %s", p.least, arguments(p.most))
	}
}

func arguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", n)
}

// Overloads tries each binder in turn. The last is the most general, so its error is the one to show.
func Overloads(binders ...Binder) Binder {
	return func(call Call) (bound *Scalar, err error) {
		for _, bind := range binders {
			bound, err = bind(call)
			if err == nil {
				break
			}
		}
		return bound, err
	}
}
