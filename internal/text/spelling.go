package text

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// typoEdits is how far a word may be from the one that it is taken for.
const typoEdits = 2

// MeantWord returns the only choice within two edits of word, if there is exactly one.
func MeantWord(word string, choices []string) (string, bool) {
	var meant string
	for _, choice := range choices {
		if choice == word || choice == meant || !isTypo(word, choice) {
			continue
		}
		if meant != "" {
			return "", false
		}
		meant = choice
	}
	return meant, meant != ""
}

// isTypo reports whether two words differ as by a typing error. Names that differ only in a number,
// or as east from west, are close in spelling but mean different regions.
func isTypo(word, other string) bool {
	edits := levenshtein.Distance(word, other, nil)
	otherRegion := numbers.ReplaceAllString(word, "0") == numbers.ReplaceAllString(other, "0") ||
		compass.Replace(word) == compass.Replace(other)
	return edits <= typoEdits && edits < min(len(word), len(other)) && !otherRegion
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

// ChooseWord returns word if it is one of the choices. Otherwise the error names the nearest one,
// and all of them if they are few. What says what kind of word it is, such as "preset".
func ChooseWord[Word ~string](what, word string, choices []Word) (Word, error) {
	const mostListed = 6
	if slices.Contains(choices, Word(word)) {
		return Word(word), nil
	}
	message := fmt.Sprintf("unknown %s %.80q; did you mean %q?", what, word, SuggestWord(word, choices))
	if len(choices) > 1 && len(choices) <= mostListed {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		message += " (one of: " + strings.Join(names, ", ") + ")"
	}
	return "", errors.New(message)
}

// SuggestWord returns the choice that a person most likely meant.
// It prefers one that contains the whole word, since people shorten long names.
func SuggestWord[Word ~string](word string, choices []Word) Word {
	word = strings.ToLower(fmt.Sprintf("%.80s", word))
	containing := slices.DeleteFunc(slices.Clone(choices), func(choice Word) bool { return !strings.Contains(string(choice), word) })
	if len(containing) > 0 {
		choices = containing
	}
	return NearestWord(Word(word), choices)
}
