package addrs

import (
	"regexp"
	"strings"
)

// SuggestSource returns the source that a malformed one clearly means: it may be a registry's web page,
// a repository's address or name, or have stray blanks and slashes.
func SuggestSource(source string, e Engine) (string, bool) {
	source = strings.TrimSpace(source)
	_, rest, isURL := strings.Cut(source, "://")
	if isURL {
		source = rest
	}
	parts := strings.Split(strings.Trim(strings.TrimSuffix(source, ".git"), "/"), "/")
	isPublic := Provider{Host: parts[0]}.IsPublic() || parts[0] == "search.opentofu.org"
	switch {
	case isPublic && len(parts) >= 4 && (parts[1] == "providers" || parts[1] == "provider"):
		parts = parts[2:4]
	case len(parts) == 3 && (isPublic && isURL || parts[0] == "github.com"):
		parts = parts[1:]
	case len(parts) < 2:
		return "", false
	}
	parts[len(parts)-1] = strings.TrimPrefix(parts[len(parts)-1], "terraform-provider-")
	corrected := strings.Join(parts, "/")
	_, err := ParseProvider(corrected, e)
	return corrected, err == nil
}

var looseTerm = regexp.MustCompile(`^\s*(\^|~>?|==?|!=|[<>]=?|=[<>])?\s*v?(\d+)(\.\d+)?(\.\d+)?(\.[x*])?(-[0-9A-Za-z.-]+)?\s*$`)

// SuggestConstraint returns the valid constraint that a malformed one clearly means.
// The result is exact unless it interprets a wildcard, a misspelt operator or one of another package manager.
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

// pessimistic translates npm's operators to ~>: ^ fixes the first number that is not zero, and ~ the minor version.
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
