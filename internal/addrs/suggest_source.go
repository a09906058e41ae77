package addrs

import (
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
