package javaregex

import (
	"errors"
	"slices"
	"strings"
)

// Replacement is what takes the place of a match: a text, and then groups with a text after each.
type Replacement struct {
	first  string
	groups []groupAndText
}

type groupAndText struct {
	group int
	text  string
}

// ParseReplacement reads a template in which $1 and ${name} are groups, and a backslash quotes.
func (re *Regexp) ParseReplacement(template string) (*Replacement, error) {
	r := &Replacement{}
	var err error
	r.first, template, err = cutText(template)
	for err == nil && template != "" {
		var part groupAndText
		part.group, template = re.cutGroup(template[len("$"):])
		if part.group < 0 {
			return nil, errors.New(`a $ in the replacement names no group; write \\$ for the sign itself`)
		}
		part.text, template, err = cutText(template)
		r.groups = append(r.groups, part)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// cutText reads up to a $ that is not quoted.
func cutText(template string) (text, rest string, err error) {
	var plain []byte
	for template != "" && template[0] != '$' {
		template = strings.TrimPrefix(template, `\`)
		if template == "" {
			return "", "", errors.New("the replacement ends in a backslash")
		}
		plain = append(plain, template[0])
		template = template[1:]
	}
	return string(plain), template, nil
}

// Len is the number of bytes that Append adds for a match.
func (r *Replacement) Len(match Match) int64 {
	length := int64(len(r.first))
	for _, part := range r.groups {
		start, end, _ := match.Bounds(part.group)
		length += int64(end - start + len(part.text))
	}
	return length
}

// Append writes the replacement for one match in text.
func (r *Replacement) Append(dst []byte, text string, match Match) []byte {
	if r.first != "" {
		dst = append(dst, r.first...)
	}
	for _, part := range r.groups {
		group, _ := match.Group(text, part.group)
		dst = append(dst, group...)
		dst = append(dst, part.text...)
	}
	return dst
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
