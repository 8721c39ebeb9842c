package format

import "github.com/minihive/minihive/internal/data/types"

// Zone is what is certain of a column's values in some rows. The zero Zone claims nothing.
type Zone struct {
	// Min and Max bound the values that are not NULL, and need not be among them. A NULL bound is no bound.
	Min, Max           types.Value
	NoNulls, OnlyNulls bool
}

// ZoneOf is the Zone of a single value.
func ZoneOf(value types.Value) Zone {
	return Zone{Min: value, Max: value, NoNulls: value.Valid, OnlyNulls: !value.Valid}
}

// Union covers the rows of both zones.
func (z Zone) Union(other Zone) Zone {
	switch {
	case z.OnlyNulls:
		z.Min, z.Max = other.Min, other.Max
	case !other.OnlyNulls:
		if types.Compare(other.Min, z.Min) < 0 {
			z.Min = other.Min
		}
		if !other.Max.Valid || z.Max.Valid && types.Compare(other.Max, z.Max) > 0 {
			z.Max = other.Max
		}
	}
	z.NoNulls = z.NoNulls && other.NoNulls
	z.OnlyNulls = z.OnlyNulls && other.OnlyNulls
	return z
}

// Gap compares the least value of z with the greatest of other. It is negative if either is unknown.
func (z *Zone) Gap(other *Zone) int {
	if !z.Min.Valid || !other.Max.Valid {
		return -1
	}
	return types.Compare(z.Min, other.Max)
}

// Overlaps reports whether the zones may have a value in common.
func (z *Zone) Overlaps(other *Zone) bool { return z.Gap(other) <= 0 && other.Gap(z) <= 0 }

// PastPrefix returns a string above all that start with prefix, or NULL if there is none.
func PastPrefix(prefix string) types.Value {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] < 0xff {
			return types.StringValue(prefix[:i] + string([]byte{prefix[i] + 1}))
		}
	}
	return types.Null
}
