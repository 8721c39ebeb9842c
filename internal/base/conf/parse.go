package conf

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/resource"
)

func boolean(s string) (bool, error) {
	if strings.EqualFold(s, "true") || strings.EqualFold(s, "false") {
		return strings.EqualFold(s, "true"), nil
	}
	return false, errors.New("use true or false")
}

func text(s string) (string, error) { return s, nil }

func commaList(s string) ([]string, error) {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ',' }), nil
}

func between(least, most int) func(string) (int, error) {
	return func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("use a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func number(s string) (float64, error) {
	f, err := strconv.ParseFloat(strings.TrimRight(s, "fF"), 64)
	if err != nil {
		return 0, errors.New("use a number")
	}
	return f, nil
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(s string) (string, error) {
		if s = strings.ToLower(s); !slices.Contains(choices, s) {
			return "", fmt.Errorf("use one of %s", strings.Join(choices, ", "))
		}
		return s, nil
	}
}

func threads(s string) (int, error) {
	if s == "all" {
		return runtime.GOMAXPROCS(0), nil
	}
	return between(1, 1024)(s)
}

// memorySize reads a size such as 256MB, or a share of the machine such as 70%.
func memorySize(s string) (int64, error) {
	s = strings.ToUpper(strings.TrimSpace(s))
	digits := strings.TrimRight(s, "KMGTIB% ")
	amount, err := strconv.ParseFloat(digits, 64)
	unit := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(s[len(digits):]), "B"), "I")
	if power := slices.Index([]string{"", "K", "M", "G", "T"}, unit); power >= 0 {
		amount *= float64(int64(1) << (10 * power))
	} else if unit == "%" {
		amount *= float64(resource.Machine()) / 100
	} else {
		amount = 0
	}
	if err != nil || !(amount >= 1 && amount < 1<<62) {
		return 0, errors.New("use a size such as 256MB or 4GB, or a share such as 50%")
	}
	return int64(amount), nil
}
