package text

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// typoEdits is how far a word may be from the one that it is taken for.
const typoEdits = 2

// MeantWord returns the only choice within two edits of word, if there is exactly one.
func MeantWord(word string, choices []string) (string, bool) {
	return MeantAmong(word, slices.Values(choices))
}

// MeantAmong is MeantWord for choices that are not in a slice.
func MeantAmong(word string, choices iter.Seq[string]) (string, bool) {
	var meant string
	for choice := range choices {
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
	if !withinEdits(word, other, min(typoEdits, len(word)-1, len(other)-1)) {
		return false
	}
	return numbers.ReplaceAllString(word, "0") != numbers.ReplaceAllString(other, "0") && compass.Replace(word) != compass.Replace(other)
}

// withinEdits reports whether a few edits of one byte each turn one word into the other. It gives up early,
// and so is far quicker than working out the distance of words that have nothing to do with each other.
func withinEdits(word, other string, edits int) bool {
	for word != "" && other != "" && word[0] == other[0] {
		word, other = word[1:], other[1:]
	}
	if word == "" || other == "" {
		return len(word)+len(other) <= edits
	}
	return edits > 0 &&
		(withinEdits(word[1:], other[1:], edits-1) || withinEdits(word[1:], other, edits-1) || withinEdits(word, other[1:], edits-1))
}

var (
	numbers = regexp.MustCompile(`[0-9]+`)
	compass = strings.NewReplacer("east", "west", "north", "south")
)

// NearestWord returns the choice with the fewest edits from word, however many those are.
// It is for choices that are all likely; SuggestWord finds out whether any is.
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

// ChooseWord returns word if it is one of the choices. Otherwise the error names the one that is likely meant,
// and all of them if they are few or none is likely. What says what kind of word it is, such as "preset".
func ChooseWord[Word ~string](what, word string, choices []Word) (Word, error) {
	const few = 8
	if slices.Contains(choices, Word(word)) {
		return Word(word), nil
	}
	meant := SuggestWord(word, choices)
	message := fmt.Sprintf("unknown %s %.80q%s", what, word, DidYouMean(meant))
	if meant == "" || len(choices) > 1 && len(choices) <= few {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		message += " (one of: " + strings.Join(names, ", ") + ")"
	}
	return "", errors.New(message)
}

// DidYouMean returns the end of a message that offers a word, or "" if the word is empty.
func DidYouMean[Word ~string](meant Word) string {
	if meant == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", meant)
}

// SuggestWord returns the choice that a person has likely mistyped, shortened or lengthened, or "" if there is none.
func SuggestWord[Word ~string](word string, choices []Word) Word {
	word = plainSpelling(word)
	for _, isLike := range []func(word, choice string) bool{isMistyped, isShortened, isLengthened} {
		var meant Word
		least := 0
		for _, choice := range choices {
			plain := plainSpelling(string(choice))
			if !isLike(word, plain) {
				continue
			}
			// Of two that are as near, take the longer: a letter is more often left out than added.
			edits := slips(word, plain)
			if meant == "" || edits < least || edits == least && len(choice) > len(meant) {
				meant, least = choice, edits
			}
		}
		if meant != "" {
			return meant
		}
	}
	return ""
}

func plainSpelling(word string) string { return strings.ReplaceAll(strings.ToLower(word), "-", "_") }

// slips counts the edits between two words. A swap of two neighbouring letters counts as one.
func slips(word, other string) int {
	for i := 0; len(word) == len(other) && i+1 < len(word); i++ {
		if word[i] != other[i] {
			if word[i] == other[i+1] && word[i+1] == other[i] {
				return 1 + levenshtein.Distance(word[i+2:], other[i+2:], nil)
			}
			break
		}
	}
	return levenshtein.Distance(word, other, nil)
}

// isMistyped allows one slip in a short word, and two in a long one.
func isMistyped(word, choice string) bool {
	const shortest, long = 3, 7
	longer, shorter := max(len(word), len(choice)), min(len(word), len(choice))
	allowed := 1
	switch {
	case longer < shortest:
		allowed = 0
	case shorter >= long:
		allowed = typoEdits
	}
	return longer-shorter <= allowed && slips(word, choice) <= allowed
}

// isShortened reports whether the word starts a part of the choice, as "warn" does, or ends it, as "tofu" does.
func isShortened(word, choice string) bool {
	startsPart := strings.Contains("_"+separators.Replace(choice), "_"+separators.Replace(word))
	return len(word) >= 3 && startsPart || len(word) >= 4 && strings.HasSuffix(choice, word)
}

var separators = strings.NewReplacer("/", "_", ".", "_")

// isLengthened reports whether the choice starts the word, and is at least half of it.
func isLengthened(word, choice string) bool {
	return len(choice) >= 4 && len(word) <= 2*len(choice) && strings.HasPrefix(word, choice)
}
