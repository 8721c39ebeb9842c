package jvm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Class is a function's class, and where to look for it besides Hive's jars.
type Class struct {
	Name string
	Jars []string // local files
	// MissingJars were named too, but are not on this machine.
	MissingJars []string
}

func (c Class) notFound() error {
	if len(c.MissingJars) > 0 {
		return diag.Errorf("its class was not found, and %s is not a local file", strings.Join(c.MissingJars, " or "))
	}
	return diag.Errorf("its class is in none of the jars").Hint("use ADD JAR")
}

// Function loads a class, and declares it as the kind of function that it is.
func (l *Lease) Function(ctx context.Context, name string, class Class) (*fn.Function, error) {
	var r request
	r.begin(opDescribe)
	r.writeClass(class)
	answer, err := l.ask(ctx, &r)
	if failure, ok := errors.AsType[*thrown](err); ok && failure.row == noClass {
		return nil, class.notFound()
	}
	if err != nil {
		return nil, err
	}
	function := &fn.Function{Name: name, Traits: fn.SeesNulls | fn.UserDefined | fn.Remote}
	loaded := loadedClass{l, class}
	switch answer.readInt() {
	case scalarKind:
		function.Scalar = loaded.bindScalar
	case tableKind:
		function.Table = loaded.bindTable
	case aggregateKind:
		function.Aggregate = loaded.bindAggregate
	}
	if isVolatile := answer.readInt() != 0; isVolatile {
		function.Traits |= fn.Volatile
	}
	return function, nil
}

// Reflect binds a call of reflect, whose class may be in Hive's jars or in those given.
func (l *Lease) Reflect(call fn.Call, jars []string) (*fn.Scalar, error) {
	return loadedClass{l, Class{Name: "org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect", Jars: jars}}.bindScalar(call)
}

type loadedClass struct {
	lease *Lease
	class Class
}

// instance is a Java object of a function's class, made for one call and one worker.
type instance struct {
	loadedClass
	call   fn.Call
	handle int // 0 until it is open
	request
}

func (c loadedClass) newInstance(call fn.Call) *instance {
	return &instance{loadedClass: c, call: call}
}

// resultOf initializes an instance only to learn the type that it makes. The reply holds whatever follows that type.
func (c loadedClass) resultOf(call fn.Call) (types.Type, *reply, error) {
	answer, err := c.newInstance(call).open(call.Context.Planning)
	if err != nil {
		return types.Void, nil, err
	}
	result, err := readType(answer, call)
	return result, answer, err
}

func readType(answer *reply, call fn.Call) (types.Type, error) {
	text := answer.readText()
	t, err := types.Parse(text)
	if err != nil || strings.Contains(text, "uniontype<") {
		return t, fmt.Errorf("function %s makes the type %s, which minihive cannot take from Java", call.Name, text)
	}
	return t, nil
}

func (i *instance) open(ctx context.Context) (*reply, error) {
	handle := int(i.lease.lastHandle.Add(1))
	i.begin(opOpen)
	i.writeInt(handle)
	i.writeClass(i.class)
	i.writeInt(len(i.call.Args))
	for _, arg := range i.call.Args {
		i.writeText(arg.Type.String())
		isConstant := arg.Constant != nil && arg.Type != types.Void
		i.writeBool(isConstant)
		if isConstant {
			i.writeColumn(vec.Of(arg.Type, *arg.Constant), 1)
		}
	}
	answer, err := i.finishCall(ctx, nil)
	if err == nil {
		i.handle = handle
	}
	return answer, err
}

// beginCall starts a request to the instance, to which the caller adds the rows.
func (i *instance) beginCall(ctx context.Context) error {
	if i.handle == 0 {
		if _, err := i.open(ctx); err != nil {
			return err
		}
	}
	i.begin(opCall)
	i.writeInt(i.handle)
	return nil
}

// finishCall sends the request. A failure shows the row of args on which the function has thrown.
func (i *instance) finishCall(ctx context.Context, args []*vec.Vector) (*reply, error) {
	answer, err := i.lease.ask(ctx, &i.request)
	if failure, ok := errors.AsType[*thrown](err); ok && failure.row >= 0 {
		return nil, fmt.Errorf("function %s failed on (%s): %w", i.call.Name, describeRow(args, failure.row), err)
	}
	if err != nil {
		return nil, fmt.Errorf("function %s: %w", i.call.Name, err)
	}
	return answer, nil
}

func describeRow(args []*vec.Vector, row int) string {
	const longest = 200
	values := make([]string, len(args))
	for k, arg := range args {
		values[k] = string(types.AppendJSON(nil, arg.Type, arg.Value(row)))
		if len(values[k]) > longest {
			values[k] = strings.ToValidUTF8(values[k][:longest], "") + "…"
		}
	}
	return strings.Join(values, ", ")
}

// callOn sends a batch to a scalar or table function.
func (i *instance) callOn(ctx context.Context, args []*vec.Vector, rows int) (*reply, error) {
	if err := i.beginCall(ctx); err != nil {
		return nil, err
	}
	i.writeInt(rows)
	for _, arg := range args {
		i.writeColumn(arg, rows)
	}
	return i.finishCall(ctx, args)
}

func (c loadedClass) bindScalar(call fn.Call) (*fn.Scalar, error) {
	result, _, err := c.resultOf(call)
	if err != nil {
		return nil, err
	}
	newKernel := func() fn.Kernel { return fn.KernelFunc(c.newInstance(call).evaluate) }
	return &fn.Scalar{Signature: call.Signature(result), NewKernel: newKernel}, nil
}

func (i *instance) evaluate(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	answer, err := i.callOn(ctx, args, out.Len())
	if err != nil {
		return err
	}
	answer.readColumn(out, out.Len())
	return nil
}

func (c loadedClass) bindTable(call fn.Call) (*fn.Table, error) {
	row, _, err := c.resultOf(call)
	if err != nil {
		return nil, err
	}
	newKernel := func() fn.TableKernel { return c.newInstance(call).generate }
	return &fn.Table{Params: call.Types(), Columns: row.Fields(), NewKernel: newKernel, Finishes: true}, nil
}

// generate reads how many rows there were after each row of args, how many in all, and a STRUCT of them.
func (i *instance) generate(ctx context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
	answer, err := i.callOn(ctx, args, rows)
	if err != nil {
		return nil, err
	}
	made := 0
	for row := range rows + 1 {
		end := answer.readInt()
		for ; made < end; made++ {
			sources = append(sources, int32(row))
		}
	}
	answer.take(answer.readInt()) // the struct's validity, which its members repeat
	for _, column := range out {
		answer.readColumn(column, made)
	}
	return sources, nil
}
