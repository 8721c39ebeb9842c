package system

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/format"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// method is one of Java's that reflect2 has. Its object is argument 0, and its own arguments start at firstArg.
type method struct {
	name   string
	params []param.Param
	result types.Type
	code   fn.Code
}

const firstArg = 2

func bindReflect2(call fn.Call) (*fn.Scalar, error) {
	name, err := call.Constant(1)
	if err != nil {
		return nil, err
	}
	var known []string
	for _, m := range methodsOf(call.Args[0].Type) {
		if m.name == name.Str && len(m.params) == len(call.Args)-firstArg {
			params := append([]param.Param{param.Primitive, param.String}, m.params...)
			return fn.Takes(params...).Returns(m.result, m.code)(call)
		}
		known = append(known, m.name)
	}
	return nil, diag.Errorf("%s has no method %s of %s that takes those arguments", call.Name, name.Str, call.Args[0].Type).
		Hint("it has %s", strings.Join(slices.Compact(known), ", "))
}

func methodsOf(t types.Type) []method {
	toString := method{"toString", nil, types.String, fn.EachRow(func(r *fn.Row) { r.SetText(format.JavaString(t, r.Value(0))) })}
	switch {
	case t.IsText():
		return append(stringMethods(), toString)
	case t.IsNumeric():
		return append(numberMethods(t), toString)
	case t.IsTemporal():
		return append(timeMethods(t), toString)
	default:
		return []method{toString}
	}
}

func numberMethods(t types.Type) []method {
	value := func(name string, to types.Type) method { return method{name, nil, to, fn.Conversion(t, to)} }
	return []method{
		value("byteValue", types.TinyInt), value("shortValue", types.SmallInt), value("intValue", types.Int),
		value("longValue", types.BigInt), value("floatValue", types.Float), value("doubleValue", types.Double),
	}
}

// timeMethods are those of Hive's own Date and Timestamp.
func timeMethods(t types.Type) []method {
	getter := func(name string, result types.Type, get func(time.Time) int64) method {
		return method{name, nil, result, fn.EachRow(func(r *fn.Row) {
			if t == types.Date {
				r.SetInt(get(types.Midnight(r.Int(0)).Time()))
			} else {
				r.SetInt(get(r.Wide(0).Time()))
			}
		})}
	}
	part := func(name string, get func(time.Time) int) method {
		return getter(name, types.Int, func(t time.Time) int64 { return int64(get(t)) })
	}
	return []method{
		part("getYear", time.Time.Year),
		part("getMonth", func(t time.Time) int { return int(t.Month()) }),
		part("getDay", time.Time.Day),
		part("getDayOfWeek", func(t time.Time) int { return int(t.Weekday()) + 1 }),
		part("getHours", time.Time.Hour),
		part("getMinutes", time.Time.Minute),
		part("getSeconds", time.Time.Second),
		part("getNanos", time.Time.Nanosecond),
		getter("toEpochSecond", types.BigInt, time.Time.Unix),
		getter("toEpochMilli", types.BigInt, time.Time.UnixMilli),
	}
}

func stringMethods() []method {
	oneText := []param.Param{param.String}
	test := func(name string, holds func(s, other string) bool) method {
		return method{name, oneText, types.Boolean, fn.EachRow(func(r *fn.Row) { r.SetBool(holds(r.Text(0), r.Text(firstArg))) })}
	}
	search := func(name string, index func(s, part string) int) method {
		return method{name, oneText, types.Int, fn.EachRow(func(r *fn.Row) {
			if at := index(r.Text(0), r.Text(firstArg)); at >= 0 {
				r.SetInt(javaLength(r.Text(0)[:at]))
			} else {
				r.SetInt(-1)
			}
		})}
	}
	return []method{
		test("contains", strings.Contains),
		test("startsWith", strings.HasPrefix),
		test("endsWith", strings.HasSuffix),
		test("equals", func(s, other string) bool { return s == other }),
		test("equalsIgnoreCase", strings.EqualFold),
		search("indexOf", strings.Index),
		search("lastIndexOf", strings.LastIndex),
		{"length", nil, types.Int, fn.EachRow(func(r *fn.Row) { r.SetInt(javaLength(r.Text(0))) })},
		{"isEmpty", nil, types.Boolean, fn.EachRow(func(r *fn.Row) { r.SetBool(r.Text(0) == "") })},
		{"getBytes", nil, types.Binary, fn.PassOn},
		{"concat", oneText, types.String, fn.EachRow(func(r *fn.Row) { r.SetText(r.Text(0) + r.Text(firstArg)) })},
		{"replace", []param.Param{param.String, param.String}, types.String, fn.EachRow(replaceAll)},
		{"substring", []param.Param{param.AnyInteger}, types.String, fn.EachRow(substring)},
		{"substring", []param.Param{param.AnyInteger, param.AnyInteger}, types.String, fn.EachRow(substring)},
		{"toUpperCase", nil, types.String, fn.MapText(chars.ToUpper)},
		{"toLowerCase", nil, types.String, fn.MapText(strings.ToLower)},
		{"trim", nil, types.String, fn.MapText(trimControls)},
	}
}

func javaLength(s string) int64 { return int64(len(chars.AppendUTF16(nil, s))) }

func trimControls(s string) string { return strings.TrimFunc(s, func(c rune) bool { return c <= ' ' }) }

func replaceAll(r *fn.Row) {
	s := r.Text(0)
	old := r.Text(firstArg)
	replacement := r.Text(firstArg + 1)
	if r.Fits(int64(strings.Count(s, old)) * int64(len(replacement))) {
		r.SetText(strings.ReplaceAll(s, old, replacement))
	}
}

func substring(r *fn.Row) {
	units := chars.AppendUTF16(nil, r.Text(0))
	begin := r.Int(firstArg)
	end := r.IntOr(firstArg+1, int64(len(units)))
	if begin < 0 || begin > end || end > int64(len(units)) {
		r.Failf("cannot take the characters from %d to %d of a string of %d", begin, end, len(units))
		return
	}
	r.SetText(string(utf16.Decode(units[begin:end])))
}
