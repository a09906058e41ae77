// Package spelling finds the word that a misspelt one was meant to be.
package spelling

import "github.com/agext/levenshtein"

// typoEdits is how far a word may be from the one that it is taken for.
const typoEdits = 2

// Meant returns the only choice within two edits of word, if there is exactly one.
func Meant(word string, choices []string) (string, bool) {
	var meant string
	for _, choice := range choices {
		if choice == word || choice == meant || levenshtein.Distance(word, choice, nil) > typoEdits {
			continue
		}
		if meant != "" {
			return "", false
		}
		meant = choice
	}
	return meant, meant != ""
}

// Nearest returns the choice with the fewest edits from word, however many those are.
func Nearest[Word ~string](word Word, choices []Word) Word {
	var nearest Word
	least := -1
	for _, choice := range choices {
		if edits := levenshtein.Distance(string(word), string(choice), nil); least < 0 || edits < least {
			nearest, least = choice, edits
		}
	}
	return nearest
}
