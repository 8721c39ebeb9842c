package conf

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/resource"
)

var errNotBoolean = errors.New("use true or false")

// boolean reads true or false. For Hive's keys any other text stands for the default, as it does in Hive.
func boolean(s string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	default:
		return false, errNotBoolean
	}
}

// exactBoolean is boolean for the switches that people flip to compare two runs, where a slip must not go unnoticed.
func exactBoolean(s string) (bool, error) {
	value, err := boolean(s)
	if err != nil {
		return false, errors.New("use true or false") // not errNotBoolean, which Set forgives
	}
	return value, nil
}

func text(s string) (string, error) { return s, nil }

func commaList(s string) ([]string, error) {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ',' }), nil
}

// count reads any number that Hive takes for an int, which may be negative.
var count = between(math.MinInt32, math.MaxInt32)

// between reads a whole number in a range. As in Hadoop, it may be hexadecimal.
func between(least, most int) func(string) (int, error) {
	return func(s string) (int, error) {
		s = strings.ToLower(strings.TrimSpace(s))
		base := 10
		if strings.Contains(s, "0x") {
			base = 0 // taken from the prefix
		}
		n, err := strconv.ParseInt(s, base, 64)
		if err != nil || n < int64(least) || n > int64(most) {
			return 0, fmt.Errorf("use a whole number from %d to %d", least, most)
		}
		return int(n), nil
	}
}

// number reads a number that may have Java's suffix for a float or a double.
func number(s string) (float64, error) {
	f, err := strconv.ParseFloat(strings.TrimRight(strings.TrimSpace(s), "fFdD"), 64)
	if err != nil {
		return 0, errors.New("use a number")
	}
	return f, nil
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(s string) (string, error) {
		choice := strings.ToLower(strings.TrimSpace(s))
		if !slices.Contains(choices, choice) {
			return "", fmt.Errorf("use one of %s", strings.Join(choices, ", "))
		}
		return choice, nil
	}
}

// strictness reads one of Hive's modes, in which all but strict is nonstrict.
func strictness(s string) (string, error) {
	if strings.EqualFold(strings.TrimSpace(s), "strict") {
		return "strict", nil
	}
	return "nonstrict", nil
}

// wallClock reads a date and time that have no zone. The empty text gives the zero Time.
func wallClock(s string) (time.Time, error) {
	if s == "" {
		return time.Time{}, nil
	}
	moment, err := time.Parse(time.DateTime, strings.TrimSpace(s))
	if err != nil {
		return moment, errors.New("use a timestamp such as 2024-03-01 12:00:00")
	}
	return moment, nil
}

const maxThreads = 1024

func threads(s string) (int, error) {
	if s == "all" {
		return runtime.GOMAXPROCS(0), nil
	}
	return between(1, maxThreads)(s)
}

// memorySize reads a size such as 256MB, or a share of the machine such as 70%.
func memorySize(s string) (int64, error) {
	const maxBytes = 1 << 62
	s = strings.ToUpper(strings.TrimSpace(s))
	digits := strings.TrimRight(s, "KMGTIB% ")
	amount, err := strconv.ParseFloat(digits, 64)
	bytes := amount * unitBytes(strings.TrimSpace(s[len(digits):]))
	if err == nil && bytes >= 1 && bytes < maxBytes {
		return int64(bytes), nil
	}
	return 0, errors.New("use a size such as 256MB or 4GB, or a share such as 50%")
}

// unitBytes is the size of a unit such as M, MB, MIB or %. It is 0 for an unknown one.
func unitBytes(unit string) float64 {
	if unit == "%" {
		return float64(resource.Machine()) / 100
	}
	prefix := strings.TrimSuffix(strings.TrimSuffix(unit, "B"), "I")
	power := slices.Index([]string{"", "K", "M", "G", "T"}, prefix)
	if power < 0 {
		return 0
	}
	return math.Pow(1024, float64(power))
}
