package fn

import (
	"fmt"

	"github.com/antchfx/xpath"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn/internal/xmltree"
)

func xpathFunctions() []*Function {
	whole := func(name string, t types.Type) *Function {
		return xpathFunction(name, "is the result as a whole number, which is 0 if it is no number", "number", t, func(r *row, n float64) {
			r.setInt(javaInteger(n, t))
		})
	}
	double := xpathFunction("xpath_double", "is the result as a double, or NaN", "number", types.Double, (*row).setFloat)
	double.Aliases = []string{"xpath_number"}
	return []*Function{
		xpathFunction("xpath", "is an array of the texts and attributes that an XPath 1.0 expression finds", "",
			types.Array(types.String), addNodes),
		xpathFunction("xpath_string", "is the text of the first node found, or empty", "string", types.String, (*row).setText),
		xpathFunction("xpath_boolean", "tests whether the result is true, or any node is found", "boolean", types.Boolean, (*row).setBool),
		xpathFunction("xpath_float", "is the result as a float, or NaN", "number", types.Float, func(r *row, n float64) {
			r.setFloat(float64(float32(n)))
		}),
		double, whole("xpath_short", types.SmallInt), whole("xpath_int", types.Int), whole("xpath_long", types.BigInt),
	}
}

// xpathFunction declares a function that passes the result of a path through one of XPath's conversions, and on to set.
func xpathFunction[R any](name, meaning, conversion string, result types.Type, set func(*row, R)) *Function {
	compile := func(path string) (*xpath.Expr, error) {
		if path == "" {
			return nil, nil
		}
		expression, err := xpath.Compile(conversion + "(" + path + ")")
		if err != nil {
			return nil, fmt.Errorf("%q is not valid XPath: %w", path, err)
		}
		return expression, nil
	}
	body := withPattern(1, compile, func(r *row, expression *xpath.Expr) {
		if !r.nullUnless(expression != nil && r.text(0) != "") {
			return
		}
		defer func() {
			if fault := recover(); fault != nil { // the library's way to report operands of the wrong type
				r.fail("cannot evaluate %q: %v", r.text(1), fault)
			}
		}()
		if document, err := xmltree.Parse(r.text(0)); err != nil {
			r.fail("was given text that is not XML: %w", err)
		} else if value, ok := expression.Evaluate(document).(R); ok {
			set(r, value)
		} else {
			r.fail("wants %q to select nodes", r.text(1))
		}
	})
	return &Function{Name: name, Doc: name + "(xml, path) " + meaning + ".", Scalar: takes(aString, aString).returns(result, body)}
}

func addNodes(r *row, nodes *xpath.NodeIterator) {
	for nodes.MoveNext() {
		if kind := nodes.Current().NodeType(); kind != xpath.ElementNode && kind != xpath.RootNode {
			r.addText(nodes.Current().Value())
		}
	}
}
