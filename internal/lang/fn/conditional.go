package fn

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func conditionalFunctions() []*Function {
	return []*Function{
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
			Traits: SeesNulls,
			Scalar: takes(anything, anything, anything).then(func(call Call) (*Scalar, error) {
				t, err := call.unify(types.Common, 1, 1)
				if err != nil {
					return nil, err
				}
				return call.gives(t, eachRow(func(r *row) { r.copyArg(1 + vec.Bit(r.isNull(0))) }))
			}),
		}, {
			Name:   "greatest",
			ID:     Greatest,
			Doc:    "greatest(a, b, ...) is the argument that sorts last, or NULL if any is.",
			Scalar: extremeArgument(1),
		}, {
			Name:   "least",
			ID:     Least,
			Doc:    "least(a, b, ...) is the argument that sorts first, or NULL if any is.",
			Scalar: extremeArgument(-1),
		}, {
			Name:   "field",
			Doc:    "field(a, b, c, ...) is the place of a among the other arguments of its kind, counting from 1, or 0.",
			Traits: SeesNulls,
			Scalar: takes(aPrimitive, aPrimitive).repeated(aPrimitive).returns(types.Int, eachRow(findField)),
		}, {
			Name:   "assert_true",
			Doc:    "assert_true(test) is NULL if the test is true, and else fails the statement.",
			Traits: Volatile | SeesNulls,
			Scalar: takes(aBoolean).returns(types.Void, eachRow(func(r *row) {
				if r.setNull(); r.isNull(0) || !r.bool(0) {
					r.fail("found a row where the test is not true")
				}
			})),
		},
	}
}

// syntax documents what the binder makes into an expression node of its own, so that optimizer rules can reason about it.
func syntax(name, doc string, aliases ...string) *Function {
	return &Function{Name: name, Aliases: aliases, Doc: doc, Traits: SeesNulls, Scalar: func(call Call) (*Scalar, error) {
		return nil, call.errorf("cannot be called in this form")
	}}
}

func truthTest(name, spelling string, truth, result bool) *Function {
	return &Function{
		Name:   name,
		Doc:    name + "(a) is a " + spelling + ", which is never NULL.",
		Traits: SeesNulls,
		Scalar: takes(aBoolean).returns(types.Boolean, eachRow(func(r *row) {
			r.setBool((!r.isNull(0) && r.bool(0) == truth) == result)
		})),
	}
}

func (r *row) copyArg(k int) { r.out.CopyRow(r.i, r.args[k].Vector, r.i) }

func (r *row) compare(a, b int) int { return vec.Compare(r.args[a].Vector, r.i, r.args[b].Vector, r.i) }

func extremeArgument(direction int) binder {
	return takes(aPrimitive, aPrimitive).repeated(aPrimitive).then(func(call Call) (*Scalar, error) {
		t, err := call.unify(types.Comparison, 0, 1)
		if err != nil {
			return nil, err
		}
		return call.gives(t, eachRow(func(r *row) {
			best := 0
			for k := 1; k < len(r.args); k++ {
				if r.compare(k, best)*direction > 0 {
					best = k
				}
			}
			r.copyArg(best)
		}))
	})
}

func findField(r *row) {
	r.setInt(0)
	for k := len(r.args) - 1; k > 0 && !r.isNull(0); k-- {
		if types.Alike(r.args[0].Type, r.args[k].Type) && r.compare(0, k) == 0 {
			r.setCount(k)
		}
	}
}
