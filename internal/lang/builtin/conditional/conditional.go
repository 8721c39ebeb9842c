// Package conditional holds the comparisons, and the functions that choose among their arguments.
package conditional

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{
		syntax("=", "a = b tests for equality, and is NULL if either is.", "=="),
		syntax("<>", "a <> b tests for inequality, and is NULL if either is.", "!="),
		syntax("<=>", "a <=> b is a = b, except that NULL equals NULL and nothing else."),
		syntax("<", "a < b tests whether a sorts before b."),
		syntax("<=", "a <= b tests whether a sorts before b or equals it."),
		syntax(">", "a > b tests whether a sorts after b."),
		syntax(">=", "a >= b tests whether a sorts after b or equals it."),
		syntax("and", "a AND b is false if either is, else NULL if either is, else true."),
		syntax("or", "a OR b is true if either is, else NULL if either is, else false."),
		syntax("not", "NOT a is the opposite of a, or NULL if a is.", "!"),
		syntax("between", "a BETWEEN low AND high is low <= a AND a <= high."),
		syntax("in", "a IN (b, c, ...) is a = b OR a = c OR ..."),
		syntax("isnull", "isnull(a) is a IS NULL."),
		syntax("isnotnull", "isnotnull(a) is a IS NOT NULL."),
		syntax("if", "if(test, a, b) is a if the test is true, and b if it is false or NULL."),
		syntax("case", "CASE a WHEN b THEN c ... [ELSE d] END is the result after the first value that equals a."),
		syntax("when", "CASE WHEN test THEN a ... [ELSE b] END is the result after the first test that is true."),
		syntax("coalesce", "coalesce(a, b, ...) is the first argument that is not NULL."),
		syntax("nvl", "nvl(a, b) is a, or b if a is NULL."),
		syntax("nullif", "nullif(a, b) is NULL if a equals b, else a."),
		syntax("grouping", "grouping(key, ...) has a bit for each key, which is 1 where the row's grouping set leaves that key out."),
		truthTest("istrue", "IS TRUE", true, true),
		truthTest("isnottrue", "IS NOT TRUE", true, false),
		truthTest("isfalse", "IS FALSE", false, true),
		truthTest("isnotfalse", "IS NOT FALSE", false, false),
		{
			Name:   "nvl2",
			Doc:    "nvl2(a, b, c) is b, or c if a is NULL.",
			Traits: fn.SeesNulls,
			Scalar: fn.Takes(param.Any, param.Any, param.Any).Then(bindNvl2),
		}, {
			Name:   "is_not_distinct_from",
			Doc:    "is_not_distinct_from(a, b) is a <=> b.",
			Traits: fn.SeesNulls,
			Scalar: fn.Takes(param.Any, param.Any).Then(bindNotDistinct),
		}, {
			Name:   "greatest",
			ID:     fn.Greatest,
			Doc:    "greatest(a, b, ...) is the argument that sorts last, or NULL if any is.",
			Scalar: extremeArgument(1),
		}, {
			Name:   "least",
			ID:     fn.Least,
			Doc:    "least(a, b, ...) is the argument that sorts first, or NULL if any is.",
			Scalar: extremeArgument(-1),
		}, {
			Name:   "field",
			Doc:    "field(a, b, c, ...) is the place of a among the other arguments of its kind, counting from 1, or 0.",
			Traits: fn.SeesNulls,
			Scalar: fn.Takes(param.Primitive, param.Primitive).Repeated(param.Primitive).Returns(types.Int, fn.EachRow(findField)),
		}, {
			Name:   "assert_true",
			Doc:    "assert_true(test) is NULL if the test is true, and else fails the statement.",
			Traits: fn.Volatile | fn.SeesNulls,
			Scalar: fn.Takes(param.Boolean).Returns(types.Void, assertion((*fn.Row).SetNull)),
		}, {
			Name:   "enforce_constraint",
			Doc:    "enforce_constraint(test) is true if the test is, and else fails the statement.",
			Traits: fn.Volatile | fn.SeesNulls,
			Scalar: fn.Takes(param.Boolean).Returns(types.Boolean, assertion(func(r *fn.Row) { r.SetBool(true) })),
		},
	}
}

// syntax documents what the binder makes into an expression node of its own, so that optimizer rules can reason about it.
func syntax(name, doc string, aliases ...string) *fn.Function {
	refuse := func(call fn.Call) (*fn.Scalar, error) { return nil, call.Errorf("cannot be called in this form") }
	return &fn.Function{Name: name, Aliases: aliases, Doc: doc, Traits: fn.SeesNulls, Scalar: refuse}
}

func truthTest(name, spelling string, truth, result bool) *fn.Function {
	return &fn.Function{
		Name:   name,
		Doc:    name + "(a) is a " + spelling + ", which is never NULL.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.Boolean).Returns(types.Boolean, fn.EachRow(func(r *fn.Row) {
			holds := !r.IsNull(0) && r.Bool(0) == truth
			r.SetBool(holds == result)
		})),
	}
}

func assertion(setResult func(*fn.Row)) fn.Code {
	return fn.EachRow(func(r *fn.Row) {
		if r.IsNull(0) || !r.Bool(0) {
			r.Failf("found a row where the test is not true")
			return
		}
		setResult(r)
	})
}

func copyArg(r *fn.Row, k int) { r.SetRow(r.Args[k].Vector, r.Index) }

func compareArgs(r *fn.Row, a, b int) int {
	return vec.Compare(r.Args[a].Vector, r.Index, r.Args[b].Vector, r.Index)
}

func bindNvl2(call fn.Call) (*fn.Scalar, error) {
	t, err := call.Unify(types.Common, 1, 1)
	if err != nil {
		return nil, err
	}
	return call.Gives(t, fn.EachRow(func(r *fn.Row) {
		if r.IsNull(0) {
			copyArg(r, 2)
		} else {
			copyArg(r, 1)
		}
	}))
}

func bindNotDistinct(call fn.Call) (*fn.Scalar, error) {
	if _, err := call.Unify(types.Comparison, 0, 1); err != nil {
		return nil, err
	}
	return call.Gives(types.Boolean, fn.EachRow(func(r *fn.Row) { r.SetBool(compareArgs(r, 0, 1) == 0) }))
}

// extremeArgument binds greatest, whose better values compare as 1, or least.
func extremeArgument(better int) fn.Binder {
	params := fn.Takes(param.Primitive, param.Primitive).Repeated(param.Primitive)
	return params.Then(func(call fn.Call) (*fn.Scalar, error) {
		t, err := call.Unify(commonOfMixed, 0, 1)
		if err != nil {
			return nil, err
		}
		return call.Gives(t, fn.EachRow(func(r *fn.Row) {
			best := 0
			for k := 1; k < len(r.Args); k++ {
				if compareArgs(r, k, best)*better > 0 {
					best = k
				}
			}
			copyArg(r, best)
		}))
	})
}

// commonOfMixed has Hive's fallbacks for types that cannot be compared: STRING for a number and a date, and else DOUBLE.
func commonOfMixed(a, b types.Type) (types.Type, bool) {
	if t, ok := types.Comparison(a, b); ok {
		return t, true
	}
	if a.IsNumeric() && b == types.Date || a == types.Date && b.IsNumeric() {
		return types.String, true
	}
	return types.Double, types.CanCast(a, types.Double) && types.CanCast(b, types.Double)
}

func findField(r *fn.Row) {
	for k := 1; k < len(r.Args) && !r.IsNull(0); k++ {
		if types.Alike(r.Args[0].Type, r.Args[k].Type) && compareArgs(r, 0, k) == 0 {
			r.SetInt(int64(k))
			return
		}
	}
	r.SetInt(0)
}
