package meta

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
)

// DefaultPartition stands for NULL, and for the empty string, in the name of a partition.
const DefaultPartition = "__HIVE_DEFAULT_PARTITION__"

// PartitionName spells the values of the first keys as Hive names their folders.
func PartitionName(keys []Column, values []types.Value) string {
	var name []byte
	for i, value := range values {
		if i > 0 {
			name = append(name, '/')
		}
		name = append(appendEscaped(name, keys[i].Name), '=')
		name = appendEscaped(name, PartitionText(keys[i].Type, value))
	}
	return string(name)
}

// SpeltPartitionName is PartitionName for values that are given as the texts of their folders.
func SpeltPartitionName(keys []Column, texts []string) string {
	textKeys := make([]Column, len(texts))
	values := make([]types.Value, len(texts))
	for i, text := range texts {
		textKeys[i] = Column{Name: keys[i].Name, Type: types.String}
		values[i] = types.StringValue(text)
	}
	return PartitionName(textKeys, values)
}

// PartitionText is a partition value before it is escaped.
func PartitionText(t types.Type, value types.Value) string {
	switch {
	case !value.Valid:
		return DefaultPartition
	case t.Layout() == types.Views:
		return cmp.Or(value.Str, DefaultPartition)
	case t.Kind == types.KindDecimal:
		return string(types.AppendShortDecimal(nil, value.Num, int(t.Scale)))
	default:
		return types.Text(t, value)
	}
}

// PartitionValue is the inverse of PartitionText.
func PartitionValue(key Column, text string) (types.Value, error) {
	if text == DefaultPartition || text == "" {
		return types.Null, nil
	}
	value, ok := types.ParseText(key.Type, []byte(text))
	if !ok {
		return types.Null, fmt.Errorf("%q is not a value for the partition key %s of type %s", text, key.Name, key.Type)
	}
	return value, nil
}

// ParsePartition reads the values in a partition's name. As in Hive, text that is no value of its key's type is NULL.
// A nil slice is never returned without an error.
func ParsePartition(keys []Column, name string) ([]types.Value, error) {
	values := make([]types.Value, 0, len(keys))
	for folder := range strings.SplitSeq(name, "/") {
		key, text, ok := SplitFolder(folder)
		if !ok || len(values) == len(keys) || key != keys[len(values)].Name {
			return nil, fmt.Errorf("%s does not name the partition keys in their order", name)
		}
		value, _ := PartitionValue(keys[len(values)], text)
		values = append(values, value)
	}
	if len(values) < len(keys) {
		return nil, fmt.Errorf("%s lacks the partition key %s", name, keys[len(values)].Name)
	}
	return values, nil
}

// SplitFolder reads a folder's name of the form key=value. It undoes escapes, and gives the key in lower case.
func SplitFolder(name string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(name, "=")
	return strings.ToLower(unescape(key)), unescape(value), ok && key != ""
}

// appendEscaped escapes what Hive does, and also bytes that are not UTF-8.
func appendEscaped(dst []byte, text string) []byte {
	special := "\"#%'*/:=?\\\x7f{[]^"
	if runtime.GOOS == "windows" {
		special += " <>|"
	}
	valid := utf8.ValidString(text)
	for _, c := range []byte(text) {
		if c < ' ' || strings.IndexByte(special, c) >= 0 || c >= utf8.RuneSelf && !valid {
			dst = fmt.Appendf(dst, "%%%02X", c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// unescape decodes every %XX as a byte, so that it also reads the UTF-8 that other engines escape. Any other % stays.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}
