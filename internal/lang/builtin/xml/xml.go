// Package xml holds the functions that evaluate XPath.
package xml

import (
	"fmt"

	"github.com/antchfx/xpath"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/internal/xmltree"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name:   "xpath",
		Doc:    "xpath(xml, path) is an array of the texts and attributes that an XPath 1.0 expression finds.",
		Scalar: evaluating("", types.Array(types.String), addNodes),
	}, {
		Name:   "xpath_string",
		Doc:    "xpath_string(xml, path) is the text of the first node found, or empty.",
		Scalar: evaluating("string", types.String, (*fn.Row).SetText),
	}, {
		Name:   "xpath_boolean",
		Doc:    "xpath_boolean(xml, path) tests whether the result is true, or any node is found.",
		Scalar: evaluating("boolean", types.Boolean, (*fn.Row).SetBool),
	}, {
		Name:   "xpath_float",
		Doc:    "xpath_float(xml, path) is the result as a float, or NaN.",
		Scalar: evaluating("number", types.Float, func(r *fn.Row, n float64) { r.SetFloat(float64(float32(n))) }),
	}, {
		Name:    "xpath_double",
		Aliases: []string{"xpath_number"},
		Doc:     "xpath_double(xml, path) is the result as a double, or NaN.",
		Scalar:  evaluating("number", types.Double, (*fn.Row).SetFloat),
	},
		wholeNumber("xpath_short", types.SmallInt),
		wholeNumber("xpath_int", types.Int),
		wholeNumber("xpath_long", types.BigInt),
	}
}

func wholeNumber(name string, t types.Type) *fn.Function {
	return &fn.Function{
		Name:   name,
		Doc:    name + "(xml, path) is the result as a whole number, which is 0 if it is no number.",
		Scalar: evaluating("number", t, func(r *fn.Row, n float64) { r.SetInt(fn.JavaInteger(n, t)) }),
	}
}

// evaluating binds a function that passes the result of a path through one of XPath's conversions, and on to set.
func evaluating[R any](conversion string, result types.Type, set func(*fn.Row, R)) fn.Binder {
	compile := func(path string) (*xpath.Expr, error) { return compilePath(conversion, path) }
	evaluate := func(r *fn.Row, expression *xpath.Expr) {
		if expression == nil || r.Text(0) == "" {
			r.SetNull()
			return
		}
		defer reportPanic(r)
		document, err := xmltree.Parse(r.Text(0), r.Stopped)
		if err != nil {
			r.Failf("was given text that is not XML: %w", err)
			return
		}
		value, ok := expression.Evaluate(document).(R)
		if !ok {
			r.Failf("wants %q to select nodes", r.Text(1))
			return
		}
		set(r, value)
	}
	return fn.Takes(param.String, param.String).Returns(result, fn.WithPattern(1, compile, evaluate))
}

// compilePath returns nil for an empty path.
func compilePath(conversion, path string) (*xpath.Expr, error) {
	if path == "" {
		return nil, nil
	}
	expression, err := xpath.Compile(conversion + "(" + path + ")")
	if err != nil {
		return nil, fmt.Errorf("%q is not valid XPath: %w", path, err)
	}
	return expression, nil
}

// reportPanic catches the library's way to report operands of the wrong type.
func reportPanic(r *fn.Row) {
	if fault := recover(); fault != nil {
		r.Failf("cannot evaluate %q: %v", r.Text(1), fault)
	}
}

func addNodes(r *fn.Row, nodes *xpath.NodeIterator) {
	for nodes.MoveNext() {
		if kind := nodes.Current().NodeType(); kind != xpath.ElementNode && kind != xpath.RootNode {
			r.AddText(nodes.Current().Value())
		}
	}
}
