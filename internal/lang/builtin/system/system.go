// Package system holds the functions that ask about the session, and those that stand in for Java methods.
package system

import (
	"os/user"
	"strings"

	"github.com/google/uuid"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name:    "current_database",
		Aliases: []string{"current_schema"},
		Doc:     "current_database() is the name of the database in use.",
		Scalar:  fn.Takes().Returns(types.String, knownText(func(call fn.Call) string { return call.Context.Database })),
	}, {
		Name:   "current_catalog",
		Doc:    "current_catalog() is 'hive', the one catalog.",
		Scalar: fn.Takes().Returns(types.String, knownText(func(fn.Call) string { return "hive" })),
	}, {
		Name:    "current_user",
		Aliases: []string{"logged_in_user"},
		Doc:     "current_user() is the name of the user who runs minihive, or NULL if the system does not tell.",
		Scalar:  fn.Takes().Returns(types.String, fn.Constantly(userName)),
	}, {
		Name:   "current_groups",
		Doc:    "current_groups() is an array of the names of that user's groups.",
		Scalar: fn.Takes().Returns(types.Array(types.String), fn.Constantly(groupNames)),
	}, {
		Name:    "version",
		Aliases: []string{"buildversion"},
		Doc:     "version() is the release of Hive that minihive follows, and then the word minihive.",
		Scalar:  fn.Takes().Returns(types.String, knownText(func(fn.Call) string { return "4.0.0 minihive" })),
	}, {
		Name:   "typeof",
		Doc:    "typeof(a) is the name of a's type.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.Any).Returns(types.String, knownText(func(call fn.Call) string { return call.Args[0].Type.String() })),
	}, {
		Name:   "uuid",
		ID:     fn.UUID,
		Doc:    "uuid() is a new random UUID.",
		Traits: fn.Volatile,
		Scalar: fn.Takes().Returns(types.String, fn.EachRow(randomUUID)),
	}, {
		Name:    "reflect",
		ID:      fn.Reflect,
		Aliases: []string{"java_method"},
		Doc: "reflect(class, method, a, ...) calls a Java method, and gives its result as a string. It needs a JVM, except for " +
			"java.net.URLDecoder.decode, java.net.URLEncoder.encode and java.util.UUID.randomUUID.",
		Traits: fn.Volatile | fn.SeesNulls,
		Scalar: fn.Takes(param.String, param.String).Repeated(param.Primitive).Then(bindReflect),
	}, {
		Name:   "reflect2",
		Doc:    "reflect2(a, method, b, ...) calls a method of the Java object that stands for a string, a number, a date or a timestamp.",
		Scalar: fn.Takes(param.Primitive, param.String).Repeated(param.Primitive).Then(bindReflect2),
	}, {
		Name:   "in_file",
		Doc:    "in_file(s, path) tests whether s is a line of a local file, or of a file from ADD FILE that has that name.",
		Scalar: fn.Takes(param.String, param.String).Then(bindInFile),
	}, {
		Name:   "split_map_privs",
		Doc:    "split_map_privs(flags) is an array of the names of the privileges that a list such as '1 0 0 1' grants.",
		Scalar: fn.Takes(param.String).Returns(types.Array(types.String), fn.EachRow(grantedPrivileges)),
	}}
}

func randomUUID(r *fn.Row) { r.SetText(uuid.NewString()) }

func knownText(text func(fn.Call) string) fn.Code {
	return fn.Constantly(func(call fn.Call) types.Value { return types.StringValue(text(call)) })
}

func userName(call fn.Call) types.Value {
	if name, isSet := call.Settings()[conf.User.Key]; isSet {
		return types.StringValue(name)
	}
	current, err := user.Current()
	if err != nil {
		return types.Null
	}
	return types.StringValue(current.Username)
}

func groupNames(call fn.Call) types.Value {
	if _, isSet := call.Settings()[conf.User.Key]; isSet {
		return types.NestedValue() // such a user is none of this machine's
	}
	current, err := user.Current()
	if err != nil {
		return types.Null
	}
	ids, err := current.GroupIds()
	if err != nil {
		return types.Null
	}
	var names []types.Value
	for _, id := range ids {
		if group, err := user.LookupGroupId(id); err == nil {
			names = append(names, types.StringValue(group.Name))
		}
	}
	return types.NestedValue(names...)
}

var privileges = [...]string{"SELECT", "UPDATE", "CREATE", "DROP", "ALTER", "INDEX", "LOCK", "READ", "WRITE"}

func grantedPrivileges(r *fn.Row) {
	flags := strings.SplitN(r.Text(0), " ", len(privileges)+1)
	for i, name := range privileges {
		if i < len(flags) && flags[i] == "1" {
			r.AddText(name)
		}
	}
}
