package conf

import (
	"errors"
	"fmt"
	"strings"
)

// Warning says how minihive will behave otherwise than a value asks, once Set has taken it. It is empty if all is well.
func Warning(key, value string) string {
	key = canonical(key)
	if declaration, known := declarations[key]; known {
		return declaration.warning(value)
	}
	for _, entry := range ignored {
		if entry.Key == key && !strings.EqualFold(strings.TrimSpace(value), entry.Default) {
			return noEffect(key, value, entry.Instead)
		}
	}
	return ""
}

func (d Declaration) warning(value string) string {
	if errors.Is(d.check(value), errNotBoolean) {
		return fmt.Sprintf("%q is neither true nor false, so %s has its default, %s", value, d.Key, d.Default)
	}
	if d.Key == QuotedIdentifiers.Key && strings.EqualFold(value, "standard") {
		return noEffect(d.Key, value, "double quotes make a string, and backticks a name")
	}
	return ""
}

func noEffect(key, value, instead string) string {
	return fmt.Sprintf("%s=%s has no effect: %s", key, value, instead)
}
