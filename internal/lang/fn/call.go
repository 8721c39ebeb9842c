package fn

import (
	"context"
	"fmt"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
)

// Call is what is known of a call before it runs.
type Call struct {
	Name    string
	Args    []Arg
	Context *Context // nil for a cast, and for the plain arithmetic and aggregates that the optimizer adds
}

// Arg is an argument's type, and its value if that is constant.
type Arg struct {
	Type     types.Type
	Constant *types.Value
}

// Context is what a function may know of the statement that calls it.
type Context struct {
	Now      time.Time
	Zone     func() *time.Location // a function, because loading a zone takes time
	Database string
	Settings conf.Settings
	Warn     func(diag.Warning)
	// Files holds the files that an argument may name. It is nil if the statement may read none.
	Files vfs.FS
	// Reflect binds a call of reflect that needs a JVM.
	Reflect func(Call) (*Scalar, error)
	// Planning ends if the statement is interrupted while it is planned, and then stops the folding of constants.
	Planning context.Context
}

// Settings returns the statement's settings, or the defaults if there is no statement.
func (c Call) Settings() conf.Settings {
	if c.Context == nil {
		return nil
	}
	return c.Context.Settings
}

// Gives binds a checked call of a scalar function.
func (c Call) Gives(result types.Type, code Code) (*Scalar, error) {
	newKernel, err := code(c)
	if err != nil {
		return nil, err
	}
	return &Scalar{Signature: c.Signature(result), NewKernel: newKernel}, nil
}

// Signature is that of a checked call with the given result.
func (c Call) Signature(result types.Type) Signature {
	return Signature{Params: c.Types(), Result: result}
}

// Types lists the types of the arguments.
func (c Call) Types() []types.Type {
	list := make([]types.Type, len(c.Args))
	for i, arg := range c.Args {
		list[i] = arg.Type
	}
	return list
}

// Cast asks for argument i of a checked call in another type.
func (c Call) Cast(i int, to types.Type) {
	arg := &c.Args[i]
	if arg.Constant != nil {
		arg.Constant = new(CastValue(*arg.Constant, arg.Type, to))
	}
	arg.Type = to
}

// CastEach casts the arguments first, first+step, first+2*step and so on.
func (c Call) CastEach(to types.Type, first, step int) {
	for i := first; i < len(c.Args); i += step {
		c.Cast(i, to)
	}
}

// Unify is CastEach to the one type that rule, such as types.Common, finds for those arguments.
func (c Call) Unify(rule func(a, b types.Type) (types.Type, bool), first, step int) (types.Type, error) {
	common := types.Void
	for i := first; i < len(c.Args); i += step {
		wider, ok := rule(common, c.Args[i].Type)
		if !ok {
			return common, c.Errorf("cannot mix %s and %s", common, c.Args[i].Type)
		}
		common = wider
	}
	for i := first; i < len(c.Args); i += step {
		if !types.CanCast(c.Args[i].Type, common) { // which it may have reached by way of a third type
			return common, c.Errorf("cannot mix %s and %s", c.Args[i].Type, common)
		}
	}
	c.CastEach(common, first, step)
	return common, nil
}

// Constant returns argument i, which must be a constant other than NULL.
func (c Call) Constant(i int) (types.Value, error) {
	if value := c.Args[i].Constant; value != nil && value.Valid {
		return *value, nil
	}
	return types.Null, c.Errorf("wants argument %d to be a constant", i+1)
}

// ConstantOr is Constant for an argument that a call may leave out.
func (c Call) ConstantOr(i int, absent types.Value) (types.Value, error) {
	if i >= len(c.Args) {
		return absent, nil
	}
	return c.Constant(i)
}

// Errorf makes an error whose message starts with the function's name.
func (c Call) Errorf(format string, args ...any) error {
	return diag.Errorf("%s %w", c.Name, fmt.Errorf(format, args...)).Hint("see DESCRIBE FUNCTION %s", c.Name)
}

// Warnf tells the user about a call that is likely a mistake. The message starts with the function's name.
func (c Call) Warnf(format string, args ...any) {
	if c.Context != nil && c.Context.Warn != nil {
		c.Context.Warn(diag.Warning{Text: c.Name + " " + fmt.Sprintf(format, args...)})
	}
}

// wrap puts the function's name before an error from elsewhere.
func (c Call) wrap(err error) error { return fmt.Errorf("%s: %w", c.Name, err) }
