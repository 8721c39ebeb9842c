// Package url holds the functions that take URLs apart.
package url

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/generator"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name: "parse_url",
		ID:   fn.ParseURL,
		Doc: "parse_url(url, part[, key]) is a URL's PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF, " +
			"or with 'QUERY' and a key, that key's value. Nothing is decoded.",
		Scalar: fn.Takes(param.String, param.String).Optional(param.String).Returns(types.String, fn.EachRowWith(newParser)),
	}, {
		Name: "parse_url_tuple",
		Doc: "parse_url_tuple(url, part, ...) is a table function that makes one row of the parts that parse_url knows, " +
			"or 'QUERY:key' (c0, c1, ...).",
		Table: generator.Tuple(func() generator.Splitter { return &pieces{} }),
	}}
}

func newParser() func(*fn.Row) {
	var u pieces
	return func(r *fn.Row) {
		u.split(r.Text(0))
		switch {
		case !r.Has(2):
			r.SetTextOrNull(u.part(r.Text(1)))
		case r.Text(1) == "QUERY":
			r.SetTextOrNull(u.queryValue(r.Text(2)))
		default:
			r.SetNull()
		}
	}
}

// pieces is a URL cut as java.net.URL does, which unlike net/url neither decodes nor rejects odd characters.
type pieces struct {
	valid, hasAuthority bool
	protocol, authority string
	rest                string // which is cut only on demand
	isPlainHost         bool   // the authority has no user and no port
}

// cutProtocol returns an empty one for text that is no URL.
func cutProtocol(text string) (protocol, rest string) {
	switch {
	case strings.HasPrefix(text, "https:"):
		return "https", text[len("https:"):]
	case strings.HasPrefix(text, "http:"):
		return "http", text[len("http:"):]
	}
	protocol, rest, found := strings.Cut(text, ":")
	protocol = strings.ToLower(protocol)
	if !found || !slices.Contains([]string{"http", "https", "ftp", "file", "jar", "mailto"}, protocol) {
		return "", ""
	}
	return protocol, rest
}

var (
	authorityEnds = byteset.Of("/?#")
	hostEnds      = byteset.Of("/?#@:")
)

func (u *pieces) split(text string) {
	u.protocol, u.rest = cutProtocol(strings.TrimSpace(text))
	u.valid = u.protocol != ""
	u.rest, u.hasAuthority = strings.CutPrefix(u.rest, "//")
	end := 0
	u.isPlainHost = true
	if u.hasAuthority {
		end = hostEnds.Index(u.rest)
		u.isPlainHost = end == len(u.rest) || authorityEnds.Has(u.rest[end])
	}
	if !u.isPlainHost {
		end = authorityEnds.Index(u.rest)
	}
	u.authority, u.rest = u.rest[:end], u.rest[end:]
	if _, port := u.address(); port != "" && strings.Trim(port, "0123456789") != "" {
		*u = pieces{}
	}
}

func (u *pieces) address() (host, port string) {
	if u.isPlainHost {
		return u.authority, ""
	}
	return cutPort(u.authority[strings.LastIndexByte(u.authority, '@')+1:])
}

func (u *pieces) userInfo() (string, bool) {
	at := strings.LastIndexByte(u.authority, '@')
	return u.authority[:max(at, 0)], at >= 0
}

func (u *pieces) file() string {
	file, _, _ := cutByte(u.rest, '#')
	return file
}

func (u *pieces) query() (string, bool) {
	_, query, found := cutByte(u.file(), '?')
	return query, found
}

// cutByte is strings.Cut, with less work on a short text.
func cutByte(text string, separator byte) (before, after string, found bool) {
	if at := strings.IndexByte(text, separator); at >= 0 {
		return text[:at], text[at+1:], true
	}
	return text, "", false
}

func cutPort(address string) (host, port string) {
	// The colons of an IPv6 address are inside brackets.
	if colon := strings.LastIndexByte(address, ':'); colon > strings.LastIndexByte(address, ']') {
		return address[:colon], address[colon+1:]
	}
	return address, ""
}

func (u *pieces) Split(text []byte) { u.split(fn.AsText(text)) }

func (u *pieces) SetPart(out *vec.Vector, row int, name string) {
	if part, found := u.part(name); found {
		out.SetString(row, part)
	} else {
		out.SetNull(row)
	}
}

func (u *pieces) part(name string) (string, bool) {
	switch name {
	case "PROTOCOL":
		return u.protocol, u.valid
	case "AUTHORITY":
		return u.authority, u.hasAuthority
	case "USERINFO":
		return u.userInfo()
	case "HOST":
		host, _ := u.address()
		return host, u.valid
	case "FILE":
		return u.file(), u.valid
	case "PATH":
		path, _, _ := cutByte(u.file(), '?')
		return path, u.valid
	case "QUERY":
		return u.query()
	case "REF":
		_, ref, found := cutByte(u.rest, '#')
		return ref, found
	}
	if key, found := strings.CutPrefix(name, "QUERY:"); found {
		return u.queryValue(key)
	}
	return "", false
}

func (u *pieces) queryValue(wanted string) (string, bool) {
	rest, more := u.query()
	for more {
		var pair string
		pair, rest, more = cutByte(rest, '&')
		if len(pair) > len(wanted) && pair[len(wanted)] == '=' && pair[:len(wanted)] == wanted {
			return pair[len(wanted)+1:], strings.IndexByte(wanted, '=') < 0
		}
	}
	return "", false
}
