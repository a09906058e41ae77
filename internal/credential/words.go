package credential

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A lazyPattern is compiled on first use, since most runs show nothing from the files.
type lazyPattern func() *regexp.Regexp

func lazyRegexp(pattern string) lazyPattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// stems has a part of every secretName. Looking for these first is much quicker than the pattern.
	stems = []string{"pass", "secret", "token", "cred", "key", "auth", "pw", "pat", "psk", "pem", "jwt", "cert", "conn"}

	secretName = lazyRegexp(`(pass(word|wd|phrase)|secret|token|credential)s?\d*(_|$)|` +
		`(api|app|application|access|account|admin|auth|client|consumer|encryption|licen[cs]e|master|private|` +
		`secret|service|shared|signing|ssh|subscription|tls)_?keys?\d*(_|$)|` +
		`(^|_)(pass|pwd?|pat|psk|o?auth|authorization|creds|jwt|pem|client_certificate|connection_?string)$`)
	// description matches the names that say something about a credential, such as token_url.
	description = lazyRegexp(`(^|_)(id|name|arn|path|file|dir|url|uri|endpoint|region|location|project|source|` +
		`version|type|description|provider|alias|aliases|length|count|ttl|days|policy|prefix|suffix|format|user|` +
		`username|namespace|permission|validity|spec|enabled|sensitive|nullable)s?$`)

	// issuedToken matches the prefixes by which issuers mark their tokens.
	issuedToken = lazyRegexp(`^(gh[pousr]_|github_pat_|gl(pat|dt|rt)-|xox[abprs]-|dop_v1_|[sr]k_live_|AIza|eyJ|` +
		`A[KS]IA[A-Z0-9]{16}$)`)
	privateKeyHeader = lazyRegexp(`^[A-Z ]* PRIVATE KEY( BLOCK)?-----`)

	// plainValue matches a path, a version constraint, and what a shell or a template fills in.
	plainValue = lazyRegexp(`^(~|\.\.?)/[\w./-]*$|^(/[a-z_.-]+){2,}$|^[\w./-]+\.(pem|key|json|pfx|p12|txt|ya?ml)$|` +
		`^([~><=!, ]*\d+(\.\d+){1,2})+$|^\$+[A-Z_]*$|^\{\{.*\}\}$|^%[sv]$`)
)

func snakeCase(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

// IsName reports whether a name, such as db_password or apiKey, is one that people give to a credential.
func IsName(name string) bool {
	name = snakeCase(name)
	hasStem := slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(name, stem) })
	return hasStem && secretName().MatchString(name) && !description().MatchString(name)
}

// IsProviderArgument is IsName with the names that mean a credential only within a provider block.
func IsProviderArgument(name string) bool {
	return IsName(name) || name == "key" || strings.HasSuffix(name, "_key") || name == "secret_id" || name == "pem_file"
}

func isQueryParameter(name string) bool {
	name = snakeCase(name)
	return name == "key" || name == "sig" || name == "code" || strings.HasSuffix(name, "signature")
}

func describes(name string) bool { return description().MatchString(snakeCase(name)) }

func isIssuedToken(word string) bool {
	const shortest = 20
	return len(word) >= shortest && issuedToken().MatchString(word)
}

// LooksRandom reports whether a value is one long word of letters and digits, which is unlikely to recur by chance.
func LooksRandom(value string) bool {
	const shortest = 12
	return len(value) >= shortest && !strings.ContainsFunc(value, unicode.IsSpace) &&
		strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
}

func hasLetterOrDigit(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// isPlain reports whether a value is no credential, whatever its name.
func isPlain(value string) bool {
	const longestPunctuation = 3
	isMasked := strings.HasPrefix(value, "***")
	return (len(value) <= longestPunctuation || isMasked) && !hasLetterOrDigit(value) || plainValue().MatchString(value)
}
