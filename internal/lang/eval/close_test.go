package eval

import (
	"io"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// countedKernel counts how many of its kind are open.
type countedKernel struct {
	fn.KernelFunc
	open *int
}

func (k countedKernel) Close() error {
	*k.open--
	return nil
}

func TestEveryKernelIsClosedOnce(t *testing.T) {
	open := 0
	newKernel := func() fn.Kernel {
		open++
		return countedKernel{open: &open}
	}
	function := &fn.Function{Name: "counted", Scalar: func(call fn.Call) (*fn.Scalar, error) {
		return &fn.Scalar{Signature: call.Signature(types.Boolean), NewKernel: newKernel}, nil
	}}
	call := func(column expr.ColID) *expr.Expr {
		e, err := expr.Call(function, nil, expr.Column(column, types.String))
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	exprs := []*expr.Expr{call(1), expr.Case(call(1), call(2), expr.Or(call(2), expr.Coalesce(call(1), call(2))))}
	layout := []expr.ColID{1, 2}
	closers := []io.Closer{NewProjection(exprs, layout), NewFilter(exprs, layout)}
	if open == 0 {
		t.Fatal("no kernel was made")
	}
	for _, closer := range slices.Concat(closers, closers) {
		if err := closer.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if open != 0 {
		t.Errorf("%d kernels are still open", open)
	}
}
