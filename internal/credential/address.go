package credential

import (
	"slices"
	"strings"
	"unicode"
)

// The groups of these patterns are a user and a password. Parameters of a query are found by their names.
var addresses = []struct {
	// mark is a part of every match, and is much quicker to look for.
	mark    string
	pattern lazyPattern
}{
	// The password may have a slash or an "@", but does not start as a port does.
	{"@", lazyRegexp(`://([^/:@]*):([^/]*|\d*[^\d/].*)@`)},
	{"@", lazyRegexp(`(?:https?|git)://([^/:@]+)()@`)},
	// Without a scheme, what follows the host tells an address from user:jane@example.com.
	{"@", lazyRegexp(`(?:^|::|=)([\w.-]+):([^/:][^/]*)@[\w.-]+[/(]`)},
	// A message may cut an address short before its "@".
	{"://", lazyRegexp(`://([^/:@]*):(\d*[^\d/@$%\]][^/@$]{11,})$`)},
	{"hooks.slack.com", lazyRegexp(`hooks\.slack\.com/services/()([\w/]+)`)},
}

// scanAddresses hides the passwords in addresses, and the tokens that stand where a user's name would.
func (s *scanner) scanAddresses() {
	isBoundary := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`\\", r) }
	at := 0
	for word := range strings.FieldsFuncSeq(s.text, isBoundary) {
		at += strings.Index(s.text[at:], word)
		for _, address := range addresses {
			if !strings.Contains(word, address.mark) {
				continue
			}
			for _, match := range address.pattern().FindAllStringSubmatchIndex(word, -1) {
				if isToken(word[match[2]:match[3]]) {
					s.hideLiterals(at+match[2], at+match[3])
				}
				s.hideLiterals(at+match[4], at+match[5])
			}
		}
		at += len(word)
	}
}

// sourceWithQuery matches a source argument, in either syntax. Its group is the query of the address.
var sourceWithQuery = lazyRegexp(`\bsource\\?"?\s*[=:]\s*\\?"[^"?\n]*\?([^"\\\n]*)`)

// IsPlainParameter reports whether a parameter in the address of a module is known to be no secret.
func IsPlainParameter(name string) bool {
	return slices.Contains([]string{"ref", "depth", "version", "archive", "tag", "digest", "checksum", "region"}, name)
}

// scanSources hides the parameters in the address of a module, since a server may give its token any name.
func (s *scanner) scanSources() {
	const shortest = 8
	if !strings.Contains(s.text, "?") {
		return
	}
	for _, match := range sourceWithQuery().FindAllStringSubmatchIndex(s.text, -1) {
		start := match[2]
		for parameter := range strings.SplitSeq(s.text[start:match[3]], "&") {
			end := start + len(parameter)
			name, value, hasValue := strings.Cut(parameter, "=")
			if !hasValue {
				value = name
			}
			if !IsPlainParameter(name) && len(value) >= shortest {
				s.hideLiterals(end-len(value), end)
			}
			start = end + len("&")
		}
	}
}

// isToken reports whether the user of an address is unlike a name such as git, oauth2 or x-access-token.
func isToken(user string) bool {
	const shortestMixed, shortest = 8, 16
	return len(user) >= shortest || len(user) >= shortestMixed && strings.ContainsFunc(user, unicode.IsDigit)
}

// hideLiterals hides a span but for its interpolations.
func (s *scanner) hideLiterals(start, end int) {
	part := scanner{text: s.text[:end], at: start}
	part.scanTemplate()
	s.found = append(s.found, part.found...)
}
