package fn

import (
	"net/url"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
)

func urlFunctions() []*Function {
	return []*Function{{
		Name: "parse_url",
		Doc: "parse_url(url, part[, key]) is a URL's PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF, " +
			"or with 'QUERY' and a key, that key's value. Nothing is decoded.",
		Scalar: takes(aString, aString).optional(aString).returns(types.String, eachRow(func(r *row) {
			part := r.text(1)
			if r.has(2) {
				part += ":" + r.text(2)
			}
			r.setTextOrNull(splitURL(r.text(0)).part(part))
		})),
	}}
}

// urlPieces is a URL cut as java.net.URL does, which unlike net/url neither decodes nor rejects odd characters.
type urlPieces struct {
	protocol, authority, userInfo, host, file, path, query, ref string
	valid, hasAuthority, hasUserInfo, hasQuery, hasRef          bool
}

func splitURL(text string) (u urlPieces) {
	u.protocol, text, u.valid = strings.Cut(strings.TrimSpace(text), ":")
	u.protocol = strings.ToLower(u.protocol)
	u.valid = u.valid && slices.Contains([]string{"http", "https", "ftp", "file", "jar", "mailto"}, u.protocol)
	text, u.ref, u.hasRef = strings.Cut(text, "#")
	if u.file, u.hasAuthority = strings.CutPrefix(text, "//"); u.hasAuthority {
		end := strings.IndexAny(u.file+"/", "/?")
		u.authority, u.file = u.file[:end], u.file[end:]
	}
	u.path, u.query, u.hasQuery = strings.Cut(u.file, "?")
	at := strings.LastIndexByte(u.authority, '@')
	u.userInfo, u.host, u.hasUserInfo = u.authority[:max(at, 0)], u.authority[at+1:], at >= 0
	if colon := strings.LastIndexByte(u.host, ':'); colon > strings.LastIndexByte(u.host, ']') {
		u.host, u.valid = u.host[:colon], u.valid && strings.Trim(u.host[colon+1:], "0123456789") == ""
	}
	return u
}

func urlParts(text string) func(name string) (string, bool) { return splitURL(text).part }

func (u urlPieces) part(name string) (string, bool) {
	switch name {
	case "PROTOCOL":
		return u.protocol, u.valid
	case "AUTHORITY":
		return u.authority, u.valid && u.hasAuthority
	case "USERINFO":
		return u.userInfo, u.valid && u.hasUserInfo
	case "HOST":
		return u.host, u.valid
	case "FILE":
		return u.file, u.valid
	case "PATH":
		return u.path, u.valid
	case "QUERY":
		return u.query, u.valid && u.hasQuery
	case "REF":
		return u.ref, u.valid && u.hasRef
	}
	if wanted, ok := strings.CutPrefix(name, "QUERY:"); ok && u.valid {
		for pair := range strings.SplitSeq(u.query, "&") {
			if key, value, found := strings.Cut(pair, "="); found && key == wanted {
				return value, true
			}
		}
	}
	return "", false
}

// encodeForm is java.net.URLEncoder, which differs from net/url in two characters.
func encodeForm(raw []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(url.QueryEscape(asText(raw)), "~", "%7E"), "%2A", "*")
}
