package generate

import (
	"encoding/json"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// maxLength bounds the text and the arrays that are made to satisfy a condition.
const maxLength = 10_000

// invertCall steers the first argument of a function of text or of collections, and reports whether it knows the function.
func (s *solver) invertCall(call *expr.Expr, want types.Value) bool {
	if len(call.Args) == 0 {
		return true
	}
	args := make([]types.Value, len(call.Args))
	for i, arg := range call.Args {
		args[i] = s.value(arg)
	}
	subject := call.Args[0]
	if call.Fn.ID == fn.Concat {
		s.steerConcat(call.Args, want.Str)
		return true
	}
	if subject.Type.IsNested() {
		value, ok := s.collectionFor(call, args, want)
		if ok {
			s.steer(subject, value)
		}
		return ok
	}
	text, ok := s.textFor(call, args, want)
	if ok && subject.Type.IsText() {
		s.steer(subject, types.StringValue(text))
	}
	return ok && subject.Type.IsText()
}

// textFor returns a first argument with which a call has the wanted result.
func (s *solver) textFor(call *expr.Expr, args []types.Value, want types.Value) (text string, ok bool) {
	switch call.Fn.ID {
	case fn.Like:
		return exampleOfLike(args[1].Str), want.Bool()
	case fn.Rlike:
		return exampleOfRegexp(args[1].Str, -1, ""), want.Bool()
	case fn.RegexpExtract:
		group := 1
		if len(args) > 2 {
			group = int(args[2].Int())
		}
		return exampleOfRegexp(args[1].Str, group, want.Str), true
	case fn.Length, fn.CharacterLength, fn.OctetLength:
		return strings.Repeat("x", clamp(want.Int())), true
	case fn.Instr:
		return strings.Repeat("x", clamp(want.Int()-1)) + args[1].Str, want.Int() > 0
	case fn.Substr:
		return splice(args[0].Str, args[1].Int(), want.Str), true
	case fn.Split:
		var parts []string
		for _, item := range want.Items {
			parts = append(parts, item.Str)
		}
		return strings.Join(parts, exampleOfRegexp(args[1].Str, -1, "")), true
	case fn.GetJSONObject:
		return withJSONPath(args[0].Str, args[1].Str, want.Str), true
	case fn.ParseURL:
		return withURLPart(args, want.Str), true
	}
	return "", false
}

func clamp(n int64) int { return int(min(max(n, 0), maxLength)) }

// splice writes part over text, where substr would start.
func splice(text string, start int64, part string) string {
	if start < 0 {
		return text + part
	}
	runes, from := []rune(text), clamp(start-1)
	for len(runes) < from {
		runes = append(runes, '0')
	}
	return string(runes[:from]) + part + string(runes[min(len(runes), from+len([]rune(part))):])
}

// steerConcat gives each variable part the text up to the next constant one.
func (s *solver) steerConcat(parts []*expr.Expr, want string) {
	for i, part := range parts {
		own := want
		switch {
		case !isVariable(part):
			want = strings.TrimPrefix(want, s.value(part).Str)
			continue
		case i == len(parts)-1:
		case isVariable(parts[i+1]):
			own = string([]rune(want)[:len([]rune(want))/2])
		default:
			own, _, _ = strings.Cut(want, s.value(parts[i+1]).Str)
		}
		s.steer(part, types.StringValue(own))
		want = strings.TrimPrefix(want, own)
	}
}

func (s *solver) collectionFor(call *expr.Expr, args []types.Value, want types.Value) (types.Value, bool) {
	t := call.Args[0].Type
	items := slices.Clone(args[0].Items)
	grow := func(size int) {
		for len(items) < size {
			items = append(items, s.fresh(column{Type: t.Element()}))
		}
	}
	switch {
	case call.Fn.ID == fn.Index && t.Kind == types.KindMap:
		for i := 0; i < len(items); i += 2 {
			if types.Compare(items[i], args[1]) == 0 {
				items = slices.Delete(items, i, i+2)
			}
		}
		return types.NestedValue(append(items, args[1], want)...), args[1].Valid
	case t.Kind != types.KindArray:
		return types.Null, false
	case call.Fn.ID == fn.Index:
		grow(clamp(args[1].Int()) + 1)
		items[clamp(args[1].Int())] = want
	case call.Fn.ID == fn.Size:
		grow(clamp(want.Int()))
		items = items[:clamp(want.Int())]
	case call.Fn.ID == fn.ArrayContains && want.Bool():
		items = append(items, args[1])
	default:
		return types.Null, false
	}
	return types.NestedValue(items...), true
}

func exampleOfLike(pattern string) string {
	return strings.NewReplacer(`\%`, "%", `\_`, "_", "%", "", "_", "x").Replace(pattern)
}

// exampleOfRegexp returns text that a pattern matches, with the given text in one group if that fits there.
func exampleOfRegexp(pattern string, group int, text string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return pattern
	}
	var example func(*syntax.Regexp) string
	example = func(re *syntax.Regexp) string {
		switch re.Op {
		case syntax.OpLiteral:
			return string(re.Rune)
		case syntax.OpCharClass:
			return memberOf(re.Rune)
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			return "x"
		case syntax.OpRepeat:
			return strings.Repeat(example(re.Sub[0]), max(re.Min, 1))
		case syntax.OpAlternate:
			return example(re.Sub[0])
		case syntax.OpCapture:
			if fits, _ := regexp.MatchString("^(?:"+re.String()+")$", text); fits && re.Cap == group {
				return text
			}
		}
		var joined strings.Builder
		for _, sub := range re.Sub {
			joined.WriteString(example(sub))
		}
		return joined.String()
	}
	return example(parsed)
}

// memberOf picks a readable character from ranges, which are pairs of the first and the last.
func memberOf(ranges []rune) string {
	for _, r := range "a1A " {
		for pair := range slices.Chunk(ranges, 2) {
			if pair[0] <= r && r <= pair[1] {
				return string(r)
			}
		}
	}
	return string(ranges[:min(len(ranges), 1)])
}

// withJSONPath returns a document, or a new one if it is not JSON, with a value at a path such as $.a[0].b.
func withJSONPath(document, path, value string) string {
	var root, leaf any
	_ = json.Unmarshal([]byte(document), &root)
	isNested := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")
	if !isNested || json.Unmarshal([]byte(value), &leaf) != nil {
		leaf = value
	}
	steps := strings.FieldsFunc(strings.ReplaceAll(strings.TrimPrefix(path, "$"), "[", ".["), func(r rune) bool { return r == '.' })
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(withMember(root, steps, leaf)) // it holds nothing but JSON's own types
	return strings.TrimSpace(text.String())
}

func withMember(parent any, steps []string, leaf any) any {
	if len(steps) == 0 {
		return leaf
	}
	if strings.HasPrefix(steps[0], "[") {
		written, _ := strconv.ParseInt(strings.Trim(steps[0], "[]"), 10, 64) // [*] gives 0
		index := clamp(written)
		array, _ := parent.([]any)
		array = append(array, make([]any, max(0, index+1-len(array)))...)
		array[index] = withMember(array[index], steps[1:], leaf)
		return array
	}
	object, isObject := parent.(map[string]any)
	if !isObject {
		object = map[string]any{}
	}
	object[steps[0]] = withMember(object[steps[0]], steps[1:], leaf)
	return object
}

// withURLPart takes the arguments of parse_url.
func withURLPart(args []types.Value, value string) string {
	address, err := url.Parse(args[0].Str)
	if err != nil || address.Host == "" {
		address = &url.URL{Scheme: "https", Host: "example.com", Path: "/"}
	}
	switch part := args[1].Str; {
	case part == "HOST" || part == "AUTHORITY":
		address.Host = value
	case part == "PATH" || part == "FILE":
		address.Path = value
	case part == "PROTOCOL":
		address.Scheme = value
	case part == "REF":
		address.Fragment = value
	case len(args) > 2:
		query := address.Query()
		query.Set(args[2].Str, value)
		address.RawQuery = query.Encode()
	default:
		address.RawQuery = value
	}
	return address.String()
}
