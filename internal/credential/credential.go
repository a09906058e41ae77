// Package credential finds what looks like a credential in any text: HCL, JSON, YAML, a command or a message.
// It parses nothing, so it serves for comments, for code within strings and for files with syntax errors.
// It errs towards finding too much, which suits a mask but not a rule.
package credential

import (
	"slices"
	"strings"
)

// A Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// InCode returns the credentials in a file, or a piece of one, in order.
func InCode(code string) []Span { return find(&scanner{text: code}) }

// InMessage is InCode for sentences, in which only "=" assigns a value to a name.
func InMessage(message string) []Span { return find(&scanner{text: message, isMessage: true}) }

func find(s *scanner) []Span {
	s.scan()
	s.scanAddresses()
	s.scanSources()
	s.scanDefaults()
	return Join(s.found)
}

// Join sorts spans, and makes one of those that touch.
func Join(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var joined []Span
	for _, next := range spans {
		if last := len(joined) - 1; last >= 0 && next.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, next.End)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// A scanner reads a text once, from name to name.
type scanner struct {
	text      string
	isMessage bool
	at        int
	found     []Span

	// within describes the innermost braces, outer those round them, and next those that the line may yet open.
	within, next braces
	outer        []braces
	// inComment and afterSecretName hold until the end of the line.
	inComment, afterSecretName bool
	// interpolations counts the "${" that are open in the value at hand.
	interpolations int
}

// braces says what the names in a block or an object mean.
type braces struct {
	// inProvider is set at any depth of a provider block.
	inProvider bool
	// namesProviders is set for a providers map, where "secret" is a local name or an alias.
	namesProviders bool
	// holdsSecrets is set for an object that is assigned to a secret name, as in tokens = { prod = "..." }.
	holdsSecrets bool
	// describesSecret is set by a secret name in quotes, as in variable "token" or name = "TOKEN".
	describesSecret bool
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) scan() {
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case isNameByte(c):
			s.scanWord()
			continue
		case c == '\n', strings.HasPrefix(s.rest(), `\n`):
			s.next, s.inComment, s.afterSecretName = braces{}, false, false
			s.skipEscape()
		case c == '\\':
			s.skipEscape()
		case c == ',':
			s.next = braces{}
		case c == '{':
			s.next.inProvider = s.next.inProvider || s.within.inProvider
			s.outer, s.within, s.next = append(s.outer, s.within), s.next, braces{}
		case c == '}' && len(s.outer) > 0:
			s.outer, s.within = s.outer[:len(s.outer)-1], s.outer[len(s.outer)-1]
		case startsComment(s.rest()) && (s.at == 0 || s.text[s.at-1] <= ' '):
			s.inComment = true
		}
		s.at++
	}
}

// skipEscape moves to the letter of \n, \r or \t, so that it is not taken for the start of a name.
func (s *scanner) skipEscape() {
	if startsWith(s.rest(), `\n`, `\r`, `\t`) != "" {
		s.at++
	}
}

func (s *scanner) scanWord() {
	start := s.at
	for s.at < len(s.text) && isNameByte(s.text[s.at]) {
		s.at++
	}
	switch word := s.text[start:s.at]; {
	case word == "provider":
		s.next.inProvider = true
	case word == "providers" && startsWith(strings.TrimLeft(s.rest(), `" `), "=", ":") != "":
		s.next.namesProviders = true
	case strings.HasSuffix(word, "-----BEGIN"):
		s.scanPrivateKey()
	case isIssuedToken(word), s.inComment && s.afterSecretName && LooksRandom(word):
		s.hide(start, s.at)
	case s.within.namesProviders:
	case s.isSecret(word, s.text[:start]):
		s.afterSecretName = true
		s.scanAssignment(start, true)
	case s.within.holdsSecrets && !describes(word):
		s.scanAssignment(start, false)
	}
}

func (s *scanner) isSecret(name, before string) bool {
	inQuery := strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")
	return IsName(name) || s.within.inProvider && IsProviderArgument(name) || inQuery && isQueryParameter(name) ||
		s.within.describesSecret && (name == "value" || name == "default")
}

// scanPrivateKey hides the body of a key in PEM form. The scanner is just after the word BEGIN.
func (s *scanner) scanPrivateKey() {
	if header := privateKeyHeader().FindString(s.rest()); header != "" {
		body, _, _ := strings.Cut(s.rest()[len(header):], "-----END")
		s.at += len(header) + len(body)
		s.hide(s.at-len(body), s.at)
	}
}

// hide records a span without the white space round it, unless it plainly is no credential.
func (s *scanner) hide(start, end int) {
	written := s.text[start:end]
	if value := strings.TrimSpace(written); !isPlain(value) {
		start += strings.Index(written, value)
		s.found = append(s.found, Span{start, start + len(value)})
	}
}

func isNameByte(c byte) bool {
	return c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func startsComment(s string) bool { return startsWith(s, "#", "//", "/*") != "" }

// startsWith returns the first of the prefixes that s has, or "".
func startsWith(s string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return prefix
		}
	}
	return ""
}
