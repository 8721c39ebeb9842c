// Package url holds the functions that take URLs apart.
package url

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"

	"github.com/minihive/minihive/internal/lang/builtin/generator"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name: "parse_url",
		Doc: "parse_url(url, part[, key]) is a URL's PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF, " +
			"or with 'QUERY' and a key, that key's value. Nothing is decoded.",
		Scalar: fn.Takes(param.String, param.String).Optional(param.String).Returns(types.String, fn.EachRow(parseURL)),
	}, {
		Name: "parse_url_tuple",
		Doc: "parse_url_tuple(url, part, ...) is a table function that makes one row of the parts that parse_url knows, " +
			"or 'QUERY:key' (c0, c1, ...).",
		Table: generator.Tuple(func(text string) generator.Lookup { return new(split(text)).part }),
	}}
}

func parseURL(r *fn.Row) {
	u := split(r.Text(0))
	switch {
	case !r.Has(2):
		r.SetTextOrNull(u.part(r.Text(1)))
	case r.Text(1) == "QUERY":
		r.SetTextOrNull(u.queryValue(r.Text(2)))
	default:
		r.SetNull()
	}
}

// pieces is a URL cut as java.net.URL does, which unlike net/url neither decodes nor rejects odd characters.
// The zero value stands for text that is no URL.
type pieces struct {
	protocol, authority, userInfo, host, file, path, query, ref string
	valid, hasAuthority, hasUserInfo, hasQuery, hasRef          bool
}

var protocols = []string{"http", "https", "ftp", "file", "jar", "mailto"}

func split(text string) pieces {
	protocol, rest, found := strings.Cut(strings.TrimSpace(text), ":")
	u := pieces{protocol: strings.ToLower(protocol), valid: true}
	if !found || !slices.Contains(protocols, u.protocol) {
		return pieces{}
	}
	rest, u.ref, u.hasRef = strings.Cut(rest, "#")
	rest, u.hasAuthority = strings.CutPrefix(rest, "//")
	if u.hasAuthority {
		u.authority, rest = cutAuthority(rest)
	}
	u.file = rest
	u.path, u.query, u.hasQuery = strings.Cut(u.file, "?")
	at := strings.LastIndexByte(u.authority, '@')
	if at >= 0 {
		u.userInfo = u.authority[:at]
		u.hasUserInfo = true
	}
	host, port := cutPort(u.authority[at+1:])
	if strings.Trim(port, "0123456789") != "" {
		return pieces{}
	}
	u.host = host
	return u
}

func cutAuthority(text string) (authority, rest string) {
	if end := strings.IndexAny(text, "/?"); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

func cutPort(address string) (host, port string) {
	// The colons of an IPv6 address are inside brackets.
	if colon := strings.LastIndexByte(address, ':'); colon > strings.LastIndexByte(address, ']') {
		return address[:colon], address[colon+1:]
	}
	return address, ""
}

func (u *pieces) part(name string) (string, bool) {
	switch name {
	case "PROTOCOL":
		return u.protocol, u.valid
	case "AUTHORITY":
		return u.authority, u.hasAuthority
	case "USERINFO":
		return u.userInfo, u.hasUserInfo
	case "HOST":
		return u.host, u.valid
	case "FILE":
		return u.file, u.valid
	case "PATH":
		return u.path, u.valid
	case "QUERY":
		return u.query, u.hasQuery
	case "REF":
		return u.ref, u.hasRef
	}
	if key, found := strings.CutPrefix(name, "QUERY:"); found {
		return u.queryValue(key)
	}
	return "", false
}

func (u *pieces) queryValue(wanted string) (string, bool) {
	for pair := range strings.SplitSeq(u.query, "&") {
		if key, value, found := strings.Cut(pair, "="); found && key == wanted {
			return value, true
		}
	}
	return "", false
}
