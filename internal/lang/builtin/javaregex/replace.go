package javaregex

import (
	"errors"
	"slices"
	"strings"
)

// Expand appends a replacement for one match in text. In the template, $1 and ${name} are groups, and a backslash quotes.
// It asks fits about the length of dst before each group, and stops if the answer is no.
func (re *Regexp) Expand(dst []byte, template, text string, match Match, fits func(length int64) bool) ([]byte, error) {
	for {
		at := strings.IndexAny(template, `\$`)
		if at < 0 {
			return append(dst, template...), nil
		}
		dst = append(dst, template[:at]...)
		mark, rest := template[at], template[at+1:]
		if mark == '\\' {
			if rest == "" {
				return nil, errors.New("the replacement ends in a backslash")
			}
			dst = append(dst, rest[0])
			template = rest[1:]
			continue
		}
		var n int
		n, template = re.cutGroup(rest)
		if n < 0 {
			return nil, errors.New(`a $ in the replacement names no group; write \\$ for the sign itself`)
		}
		group, _ := match.Group(text, n)
		if !fits(int64(len(dst) + len(group))) {
			return dst, nil
		}
		dst = append(dst, group...)
	}
}

// cutGroup reads {name}, or as many digits as still number a group. It returns -1 if there is no such group.
func (re *Regexp) cutGroup(template string) (group int, rest string) {
	if braced, found := strings.CutPrefix(template, "{"); found {
		name, rest, closed := strings.Cut(braced, "}")
		if at := slices.Index(re.names, name); at >= 0 && closed && name != "" {
			return at + 1, rest
		}
	}
	for group = -1; startsWithDigit(template); template = template[1:] {
		longer := 10*max(group, 0) + int(template[0]-'0')
		if longer > re.Groups() {
			break
		}
		group = longer
	}
	return group, template
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }
