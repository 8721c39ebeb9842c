// Package regex holds the functions that take a regular expression.
package regex

import (
	"fmt"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name:    "rlike",
		ID:      fn.Rlike,
		Aliases: []string{"regexp"},
		Doc:     "s RLIKE pattern tests whether a Java regular expression matches anywhere in s. As in Hive, an empty one never does.",
		Scalar:  fn.Takes(param.String, param.String).Returns(types.Boolean, rlike),
	}, {
		Name: "regexp_extract",
		Doc:  "regexp_extract(s, pattern[, group]) is a group, by default 1, of the first match in s, or else empty.",
		Scalar: fn.Takes(param.String, param.String).Optional(param.Int).
			Returns(types.String, fn.WithPattern(1, javaregex.Compile, extractGroup)),
	}, {
		Name: "regexp_replace",
		Doc:  "regexp_replace(s, pattern, replacement) replaces every match in s. In the replacement, $1 is the first group.",
		Scalar: fn.Takes(param.String, param.String, param.String).
			Returns(types.String, fn.WithPattern(1, javaregex.Compile, replaceMatches)),
	}, {
		Name:   "split",
		Doc:    "split(s, pattern) is an array of the parts of s between the matches of a regular expression.",
		Scalar: fn.Takes(param.String, param.String).Returns(types.Array(types.String), fn.WithPattern(1, newSplitter, split)),
	}, {
		Name: "str_to_map",
		Doc: "str_to_map(s[, between, within]) splits s into entries, and each into a key and a value, " +
			"by regular expressions that default to ',' and ':'. It is empty if s is NULL.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.String).Optional(param.String, param.String).
			Returns(types.Map(types.String, types.String), fn.EachRowWith(newMapParser)),
	}}
}

func rlike(call fn.Call) (func() fn.Kernel, error) {
	if conf.GoogleRegexEngine.Get(call.Settings()) {
		return fn.WithPattern(1, javaregex.CompileRE2, matches)(call)
	}
	return fn.WithPattern(1, javaregex.Compile, matches)(call)
}

func matches(r *fn.Row, re *javaregex.Regexp) {
	found, err := re.Matches(r.Context(), r.Text(0))
	if r.Check(err) {
		r.SetBool(found && r.Text(1) != "")
	}
}

func extractGroup(r *fn.Row, re *javaregex.Regexp) {
	match, err := re.First(r.Context(), r.Text(0))
	if !r.Check(err) || match == nil {
		return
	}
	group := r.IntOr(2, 1)
	if group < 0 || group > int64(re.Groups()) {
		r.Check(fmt.Errorf("the pattern %q has no group %d; group 0 is the whole match", r.Text(1), group))
		return
	}
	r.SetTextOrNull(match.Group(r.Text(0), int(group)))
}

func replaceMatches(r *fn.Row, re *javaregex.Regexp) {
	text := r.Text(0)
	result := r.Buffer()
	done := 0
	err := re.Each(r.Context(), text, func(match javaregex.Match) bool {
		var err error
		result = append(result, text[done:match.Start()]...)
		result, err = re.Expand(result, r.Text(2), text, match, r.Fits)
		done = match.End()
		return r.Check(err) && r.Fits(int64(len(result))) && !r.Stopped()
	})
	if r.Check(err) {
		r.SetBuffer(append(result, text[done:]...))
	}
}
