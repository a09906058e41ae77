package credential

import "strings"

var (
	// separator matches what follows a name: its closing quote, a sign, and the space before the value.
	separator = lazyRegexp(`^(\\*["'])?\]?[ \t]*(==|::|:=|=>|=|:|,)?[ \t]*`)
	heredoc   = lazyRegexp(`^<<[-~]?[ \t]*["']?([\w-]+)`)
	yamlBlock = lazyRegexp(`^[|>][+-]?[ \t\r]*\n([ \t]+)`)
	call      = lazyRegexp(`^[a-z][a-z0-9_:]{0,60}\(`)
	// nameArgument matches the code before a string that names a file, an environment variable or a key.
	nameArgument = lazyRegexp(`(\b(file|filebase64|templatefile|pathexpand|get_env)\(|\blookup\([^,"]*, *|[\w\])]\[)$`)
	// notLiteral matches a reference, a keyword and a small number. A resource type has an underscore.
	notLiteral = lazyRegexp(`^!?(var|local|data|module|each|count|self|path|terraform|ephemeral|run|dependency|include|` +
		`values|[a-z0-9]+_[a-z0-9_]+)\.[\w.*-]+$|^\.[\w.*-]+$|^(true|false|null|string|number|bool|any|\d{1,4})$`)
	authScheme = lazyRegexp(`^(?i:bearer|basic|token) +`)
)

// quotes has the marks that may open a string, whether or not the language allows them, with those that close it.
var quotes = []struct {
	open  string
	close []string
}{
	{`\\\"`, []string{`\\\"`}}, {`\"`, []string{`\"`}}, {`"`, []string{`"`}}, {"'", []string{"'"}}, {"`", []string{"`"}},
	{"“", []string{"”"}}, {"”", []string{"”"}}, {"„", []string{"“"}}, {"‘", []string{"’"}}, {"’", []string{"’"}},
}

func quoteAt(s string) (open string, closers []string) {
	for _, quote := range quotes {
		if strings.HasPrefix(s, quote.open) {
			return quote.open, quote.close
		}
	}
	return "", nil
}

// scanAssignment hides the value, if any, of the name that starts at an offset and has just been read.
// A name that is not secret itself is an item of an object that holds secrets.
func (s *scanner) scanAssignment(start int, isSecret bool) {
	name, before := s.text[start:s.at], s.text[:start]
	after := separator().FindStringSubmatch(s.rest())
	inQuotes, sign, value := after[1] != "", after[2], s.rest()[len(after[0]):]
	if next := strings.TrimLeft(value, " \t\r\n"); sign != "" && strings.HasPrefix(next, `"`) {
		value = next
	}
	open, _ := quoteAt(value)
	isOption, assigns := strings.HasPrefix(name, "--"), sign != "" && sign != "," && sign != "::"
	isShellWord := after[0] == "=" && open == "" && !call().MatchString(value) && startsWith(value, "{", "[", "<<") == ""
	isItem := startsItem(before, inQuotes) && !s.isMessage
	begin := func() { s.at = len(s.text) - len(value) }

	switch {
	case strings.HasSuffix(before, "://"): // the user of an address
	case isOption && (name == "--private-key" || strings.HasPrefix(value, "-") || after[0] == ""):
	case isOption, isShellWord && !startsLine(before):
		begin()
		s.scanOneValue()
	case s.isMessage && sign != "=", sign == "==" && !startsLine(before):
	case !assigns && inQuotes && (open == "" || sign != "" || !isItem):
		s.within.describesSecret = s.within.describesSecret || isSecret && !strings.HasPrefix(value, "{")
		s.next.describesSecret = isSecret
	case !assigns:
		// The equals sign may be missing.
		if sign == "" && isSecret && (isItem && open != "" || startsLine(before) && isLastWord(value)) {
			begin()
			s.scanExpression(name, false)
		}
	case strings.HasPrefix(value, "{"):
		s.next.holdsSecrets = isSecret
	case strings.HasSuffix(before, ".") && !inQuotes && open == "": // the alias in aws.secret = aws.west
	case isItem && (sign == "=" || !s.inComment), inQuotes && !s.isMessage, sign == "=" && call().MatchString(value):
		begin()
		s.scanExpression(name, sign == "=" || inQuotes)
	case open != "", sign == "=", isItem, snakeCase(name) == "authorization", LooksRandom(bareWord(value)):
		begin()
		s.scanOneValue()
	}
}

// bareWord returns the unquoted word that starts s, or the first piece of a very long one.
func bareWord(s string) string {
	const longest = 256
	s = s[:min(len(s), longest)]
	if end := strings.IndexAny(s, " \t\r\n\"'(){}[],\\"); end >= 0 {
		return s[:end]
	}
	return s
}

// isLastWord reports whether s has one word before its line ends, and so is no sentence.
func isLastWord(s string) bool {
	word := bareWord(s)
	rest := strings.TrimLeft(s[len(word):], " \t\r,")
	return word != "" && (rest == "" || rest[0] == '\n' || startsComment(rest) || LooksRandom(word))
}

func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// startsItem reports whether a name after this text starts an argument or an item, and is not within a sentence.
func startsItem(before string, inQuotes bool) bool {
	if inQuotes {
		before = strings.TrimRight(before, `"'\`)
	}
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.HasSuffix(before, `\n`) || strings.HasSuffix(before, "//") ||
		strings.ContainsAny(before[len(before)-1:], "\n{,(#*-")
}

// scanOneValue hides one string, or one word of a command or of an address.
func (s *scanner) scanOneValue() {
	if open, closers := quoteAt(s.rest()); open != "" {
		s.at += len(open)
		s.scanTemplate(closers...)
		return
	}
	s.at += len(authScheme().FindString(s.rest()))
	ends := []string{" ", "\t", `"`, "'", `\`, "&", ";"}
	if word := bareWord(s.rest()); !notLiteral().MatchString(word) && !strings.HasPrefix(s.rest(), "$(") {
		s.scanTemplate(ends...)
	}
}

// scanExpression hides the literals of the value of a name, and the comment after it.
// It stops at the comma, the bracket or the line end that closes the value.
func (s *scanner) scanExpression(name string, maySpanLines bool) {
	start, depth := s.at, 0
	if block := yamlBlock().FindStringSubmatch(s.rest()); block != nil {
		s.scanLines(func(line string) bool { return strings.HasPrefix(line, block[1]) })
		return
	}
	for s.at < len(s.text) {
		rest := s.rest()
		open, _ := quoteAt(rest)
		endsLine := rest[0] == '\n' || strings.HasPrefix(rest, `\n`)
		switch {
		case endsLine && (depth == 0 || !maySpanLines), depth == 0 && strings.ContainsAny(rest[:1], ")]}"):
			return
		case depth == 0 && rest[0] == ',' && startsAnotherItem(rest[1:]):
			return
		case open != "":
			s.scanString()
		case strings.HasPrefix(rest, "<<") && heredoc().MatchString(rest):
			end := heredoc().FindStringSubmatch(rest)[1]
			s.scanLines(func(line string) bool { return strings.Trim(line, "#/ \t\r") != end })
		case startsComment(rest) && s.interpolations == 0:
			s.scanComment(s.text[start:s.at])
		case strings.ContainsAny(rest[:1], "([{"):
			s.at, depth = s.at+1, depth+1
		case strings.ContainsAny(rest[:1], ")]}"):
			s.at, depth = s.at+1, depth-1
		default:
			word := bareWord(rest)
			isLocalName := word == name || strings.HasPrefix(word, name+".")
			continuesValue := s.at > start && strings.ContainsAny(s.text[s.at-1:s.at], `,"'`)
			isCode := depth > 0 && !LooksRandom(word) || s.interpolations > 0 || call().MatchString(rest) ||
				notLiteral().MatchString(word) && !continuesValue || isLocalName
			if !isCode {
				s.hide(s.at, s.at+len(word))
			}
			s.at += max(len(word), 1)
		}
	}
}

// startsAnotherItem reports whether the text after a comma is neither a comment nor the rest of an unquoted value.
func startsAnotherItem(s string) bool {
	item := strings.TrimLeft(s, " \t")
	word := bareWord(s)
	return !startsComment(item) && (word == "" || strings.ContainsAny(word, "=:"))
}

func (s *scanner) scanComment(value string) {
	comment, _, _ := strings.Cut(s.rest(), "\n")
	isSwitch := startsWith(value, "true", "false") != ""
	if !isSwitch && !strings.Contains(comment, "tflint-ignore") {
		s.hide(s.at+len(startsWith(comment, "#", "//", "/*")), s.at+len(comment))
	}
	s.at += len(comment)
}

func (s *scanner) scanString() {
	const lookBack = 64
	open, closers := quoteAt(s.rest())
	isName := nameArgument().MatchString(s.text[max(s.at-lookBack, 0):s.at])
	s.at += len(open)
	isPath, before := strings.HasPrefix(s.rest(), "${path."), len(s.found)
	closed := s.scanTemplate(closers...)
	if isName || isPath {
		s.found = s.found[:before]
	}
	if !closed { // a long value that was pasted with line breaks
		s.scanLines(func(line string) bool {
			return len(strings.Fields(line)) == 1 && hasLetterOrDigit(line)
		})
	}
}

// scanLines hides the lines after the current one for as long as they belong to the value.
func (s *scanner) scanLines(belongs func(line string) bool) {
	current, _, _ := strings.Cut(s.rest(), "\n")
	s.at += len(current)
	for s.at < len(s.text) {
		if line, _, _ := strings.Cut(s.rest()[1:], "\n"); !belongs(line) {
			return
		}
		s.at++
		s.scanTemplate()
	}
}

// scanTemplate hides the text up to a closer or the end of the line, and reports whether it met a closer.
// Of an interpolation it hides only the strings.
func (s *scanner) scanTemplate(closers ...string) bool {
	const mostInterpolations = 16
	start := s.at
	for s.at < len(s.text) && s.text[s.at] != '\n' {
		switch closer := startsWith(s.rest(), closers...); {
		case closer != "":
			s.hide(start, s.at)
			s.at += len(closer)
			return true
		case strings.HasPrefix(s.rest(), "${") && s.interpolations < mostInterpolations:
			s.hide(start, s.at)
			s.at, s.interpolations = s.at+len("${"), s.interpolations+1
			s.scanExpression("", true)
			s.at, s.interpolations = s.at+len(startsWith(s.rest(), "}")), s.interpolations-1
			start = s.at
		default:
			s.at += max(len(startsWith(s.rest(), `\\`, `\"`)), 1)
		}
	}
	s.hide(start, s.at)
	return false
}

var variableWithDefault = lazyRegexp(`\bget_env\(\s*"(\w+)"\s*,\s*"([^"\n]+)"`)

// scanDefaults hides the default of a variable that is named like a credential, as in Terragrunt's get_env("TOKEN", "…").
func (s *scanner) scanDefaults() {
	if !strings.Contains(s.text, "get_env") {
		return
	}
	for _, match := range variableWithDefault().FindAllStringSubmatchIndex(s.text, -1) {
		if IsName(s.text[match[2]:match[3]]) {
			s.hideLiterals(match[4], match[5])
		}
	}
}
