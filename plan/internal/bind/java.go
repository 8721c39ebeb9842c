package bind

import (
	"fmt"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/jvm"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan/internal/ddl"
)

// javaFunction loads a function's class, which starts the statement's JVM.
func (b *binder) javaFunction(declared *meta.Function, call *ast.Node) *fn.Function {
	if b.failed() {
		return nil
	}
	class := b.session.JavaClass(declared.Class, declared.Jars())
	function, err := b.java.Function(b.ctx, declared.Name, class)
	if err != nil && !b.failed() {
		b.fail(diag.At(call.Pos, "function %s is the Java class %s, but %s", declared.Name, declared.Class, err.Error()).
			Hint("or CREATE MACRO %s(…) can stand in for it", declared.Name))
	}
	return function
}

func (b *binder) bindReflect(call fn.Call) (*fn.Scalar, error) {
	if err := jvm.Check(b.env.Settings); err != nil {
		return nil, fmt.Errorf("%s needs a JVM for this method, but %w", call.Name, err)
	}
	return b.java.Reflect(call, b.session.JavaClass("", nil).Jars)
}

// warnIfUncallable tells of a new Java function whose class cannot be loaded, unless a macro will be called in its place.
func (b *binder) warnIfUncallable(function *meta.Function, create *ast.Node) {
	if b.hasStandIn(function) {
		return
	}
	if err := jvm.CheckClass(b.env.Settings, b.session.JavaClass(function.Class, function.Jars())); err != nil {
		b.env.Warn(diag.Warning{Pos: create.Pos, Text: fmt.Sprintf("calling %s will fail unless a macro stands in for it: %v", function.Name, err)})
	}
}

func (b *binder) hasStandIn(function *meta.Function) bool {
	lasting, _ := ddl.FindFunctions(b.ctx, b.env, function.Database, function.Name) // only for a warning
	for _, other := range lasting {
		if len(other.StandIns) > 0 {
			return true
		}
	}
	return b.session.Macros[function.Name] != nil
}
