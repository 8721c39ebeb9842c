package fn

import (
	"cmp"
	"net/url"
	"os/user"

	"github.com/google/uuid"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

func systemFunctions() []*Function {
	return []*Function{{
		Name:    "current_database",
		Aliases: []string{"current_schema"},
		Doc:     "current_database() is the name of the database in use.",
		Scalar:  takes().returns(types.String, knownText(func(call Call) string { return call.Context.Database })),
	}, {
		Name:   "current_catalog",
		Doc:    "current_catalog() is 'hive', the one catalog.",
		Scalar: takes().returns(types.String, knownText(func(Call) string { return "hive" })),
	}, {
		Name:    "current_user",
		Aliases: []string{"logged_in_user"},
		Doc:     "current_user() is the name of the user who runs minihive, or NULL if the system does not tell.",
		Scalar:  takes().returns(types.String, constantly(userName)),
	}, {
		Name:   "version",
		Doc:    "version() is the release of Hive that minihive follows, and then the word minihive.",
		Scalar: takes().returns(types.String, knownText(func(Call) string { return "4.0.0 minihive" })),
	}, {
		Name:   "typeof",
		Doc:    "typeof(a) is the name of a's type.",
		Traits: SeesNulls,
		Scalar: takes(anything).returns(types.String, knownText(func(call Call) string { return call.Args[0].Type.String() })),
	}, {
		Name:   "uuid",
		Doc:    "uuid() is a new random UUID.",
		Traits: Volatile,
		Scalar: takes().returns(types.String, randomUUID),
	}, {
		Name:    "reflect",
		Aliases: []string{"java_method"},
		Doc: "reflect(class, method, a, ...) stands in for three Java methods: java.net.URLDecoder.decode, " +
			"java.net.URLEncoder.encode and java.util.UUID.randomUUID.",
		Traits: Volatile,
		Scalar: takes(aString, aString).repeated(aString).then(bindReflect),
	}}
}

var randomUUID = eachRow(func(r *row) { r.setText(uuid.NewString()) })

func knownText(text func(Call) string) code {
	return constantly(func(call Call) types.Value { return types.StringValue(text(call)) })
}

func userName(Call) types.Value {
	current, err := user.Current()
	if err != nil {
		return types.Null
	}
	return types.StringValue(current.Username)
}

func bindReflect(call Call) (*Scalar, error) {
	class, err1 := call.constant(0)
	method, err2 := call.constant(1)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	switch name := class.Str + "." + method.Str; name {
	case "java.util.UUID.randomUUID":
		return takes(aString, aString).returns(types.String, randomUUID)(call)
	case "java.net.URLEncoder.encode":
		return formCoder(func(r *row, c charset) { r.setText(encodeForm(c.encode(r.buffer(), r.text(2)))) })(call)
	case "java.net.URLDecoder.decode":
		return formCoder(func(r *row, c charset) {
			raw, err := url.QueryUnescape(r.text(2))
			r.setTextOrNull(c.decode(asBytes(raw)), err == nil)
		})(call)
	default:
		return nil, diag.Errorf("%s needs a JVM to call %s", call.Name, name).
			Hint("minihive has only URLDecoder.decode, URLEncoder.encode and UUID.randomUUID")
	}
}

// formCoder binds a method of a text and, optionally, the name of a character set.
func formCoder(f func(*row, charset)) binder {
	return takes(aString, aString, aString).optional(aString).returns(types.String, withPatternOr(3, "UTF-8", findCharset, f))
}
