package diag

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest hints at the known name nearest to a misspelt one, if any is near enough to be meant.
func (e *Error) Suggest(name string, known []string) *Error {
	name = strings.ToLower(name)
	best, bestDistance := "", len(name)/3+3
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if distance >= max(len(name), len(candidate)) {
			continue // nothing in common
		}
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return e
	}
	return e.Hint("did you mean %s?", best)
}
