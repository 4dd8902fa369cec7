package plan

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest ends a message about a mistyped word: it names the nearest known
// word or, if none is near, lists some.
func Suggest(typed string, known []string) string {
	const listed = 20
	switch best := Nearest(typed, known); {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(known) == 0:
		return "there are none to choose from, so remove it"
	case len(known) > listed:
		return fmt.Sprintf("use one of %s, or of %d more", strings.Join(known[:listed], ", "), len(known)-listed)
	}
	return "use one of " + strings.Join(known, ", ")
}

// Nearest gives the known word that a mistyped one is most like, if any is near.
func Nearest(typed string, known []string) string {
	const longest = 200
	best, distance := "", min(len(typed), longest)/3+2
	for _, word := range known {
		if max(len(word)-len(typed), len(typed)-len(word)) >= distance || len(word) > longest {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(word)); d < distance {
			best, distance = word, d
		}
	}
	return best
}
