package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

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

// SuggestWord returns the choice that a person most likely meant. It prefers one that holds
// the whole word, since people shorten long names.
func SuggestWord[Word ~string](word string, choices []Word) Word {
	word = strings.ToLower(fmt.Sprintf("%.80s", word))
	holding := slices.DeleteFunc(slices.Clone(choices), func(choice Word) bool { return !strings.Contains(string(choice), word) })
	if len(holding) > 0 {
		choices = holding
	}
	return NearestWord(Word(word), choices)
}
