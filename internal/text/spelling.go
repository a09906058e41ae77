package text

import (
	"regexp"
	"strings"

	"github.com/agext/levenshtein"
)

// typoEdits is how far a word may be from the one that it is taken for.
const typoEdits = 2

// MeantWord returns the only choice within two edits of word, if there is exactly one.
func MeantWord(word string, choices []string) (string, bool) {
	var meant string
	for _, choice := range choices {
		if choice == word || choice == meant || !slip(word, choice) {
			continue
		}
		if meant != "" {
			return "", false
		}
		meant = choice
	}
	return meant, meant != ""
}

// slip reports whether two words differ as a typo does. Names that differ in a number or
// in a point of the compass are close in spelling, but stand for different places.
func slip(word, other string) bool {
	edits := levenshtein.Distance(word, other, nil)
	otherPlace := numbers.ReplaceAllString(word, "0") == numbers.ReplaceAllString(other, "0") || compass.Replace(word) == compass.Replace(other)
	return edits <= typoEdits && edits < min(len(word), len(other)) && !otherPlace
}

var (
	numbers = regexp.MustCompile(`[0-9]+`)
	compass = strings.NewReplacer("east", "west", "north", "south")
)

// NearestWord returns the choice with the fewest edits from word, however many those are.
func NearestWord[Word ~string](word Word, choices []Word) Word {
	var nearest Word
	least := -1
	for _, choice := range choices {
		if edits := levenshtein.Distance(string(word), string(choice), nil); least < 0 || edits < least {
			nearest, least = choice, edits
		}
	}
	return nearest
}
