package addrs

import (
	"regexp"
	"strings"
)

var looseTerm = regexp.MustCompile(`^\s*(\^|~>?|==?|!=|[<>]=?|=[<>])?\s*v?(\d+)(\.\d+)?(\.\d+)?(\.[x*])?(-[0-9A-Za-z.-]+)?\s*$`)

// SuggestConstraint returns the valid constraint that a malformed one clearly means.
// It is exact unless an operator of another package manager, or a misspelt one, had to be read.
func SuggestConstraint(written string) (corrected string, exact, ok bool) {
	var terms []string
	exact = true
	for term := range strings.SplitSeq(strings.TrimRight(written, ", "), ",") {
		match := looseTerm.FindStringSubmatch(term)
		if match == nil {
			return "", false, false
		}
		operator, major, minor, patch, wildcard, prerelease := match[1], match[2], match[3], match[4], match[5], match[6]
		number := major + minor + patch + prerelease
		switch {
		case wildcard != "" && (operator != "" && operator != "~>" || patch != "" || prerelease != ""):
			return "", false, false
		case wildcard != "":
			operator, number, exact = "~>", number+".0", false
		case operator == "^" || operator == "~":
			operator, number = pessimistic(operator, major, minor, patch, prerelease)
			exact = false
		case operator == "=>" || operator == "=<":
			operator, exact = operator[1:]+"=", false
		case operator == "==":
			operator = "="
		}
		terms = append(terms, strings.TrimSpace(operator+" "+number))
	}
	corrected = strings.Join(terms, ", ")
	_, err := ParseConstraint(corrected)
	return corrected, exact, err == nil
}

// pessimistic translates ^ and ~, which keep the first number that is not zero and the minor version.
func pessimistic(operator, major, minor, patch, prerelease string) (string, string) {
	switch {
	case minor == "":
		return "~>", major + ".0"
	case operator == "~" || major == "0":
		if patch == "" {
			patch = ".0"
		}
		return "~>", major + minor + patch + prerelease
	case patch == "" || patch == ".0":
		return "~>", major + minor + prerelease
	default:
		return "~> " + major + minor + ", >=", major + minor + patch + prerelease
	}
}
