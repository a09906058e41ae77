package syntax

import (
	"bytes"
	"unicode/utf8"
)

type mode int

const (
	inCode mode = iota
	inQuotes
	inTemplate // a heredoc, or a template file
)

// A frame is a bracket or a template that is not yet closed.
type frame struct {
	mode          mode
	closer        byte
	heredocWord   []byte
	linesEndItems bool
	// chained and operators are what the current attribute or element adds to the scanner's counts.
	chained, operators int
}

// A scanner measures the nesting and size of native syntax. Unlike the library's lexer, it allocates little.
type scanner struct {
	source []byte
	at     int
	frames []frame
	// chained counts what nests without brackets: unary and conditional operators, splats and template directives.
	// unaryRun counts the unary operators just read, and operators those of any kind.
	chained, unaryRun, operators int
	// tokens is about what the library's lexer would have made so far.
	tokens int
	// invalidUTF8 is set at such bytes in code. The library's lexer may take a quote or a line end for part of them.
	invalidUTF8 bool
}

func (s *scanner) innermost() *frame { return &s.frames[len(s.frames)-1] }

func (s *scanner) next(prefix string) bool {
	return len(s.source)-s.at >= len(prefix) && string(s.source[s.at:s.at+len(prefix)]) == prefix
}

func (s *scanner) chain(by int) {
	by = max(by, -s.innermost().chained)
	s.innermost().chained += by
	s.chained += by
}

func (s *scanner) countOperator() {
	s.innermost().operators++
	s.operators++
}

func (s *scanner) endItem() {
	s.chain(-s.innermost().chained)
	s.operators -= s.innermost().operators
	s.innermost().operators, s.unaryRun = 0, 0
}

func (s *scanner) pop() {
	s.endItem()
	s.frames = s.frames[:len(s.frames)-1]
}

func (s *scanner) step() {
	c := s.source[s.at]
	s.at++
	if s.innermost().mode == inCode {
		s.stepCode(c)
	} else {
		s.stepTemplate(c)
	}
}

func (s *scanner) stepCode(c byte) {
	if c == ' ' || c == '\t' || c == '\r' {
		return
	}
	s.tokens++
	switch {
	case c == '\n':
		if s.innermost().linesEndItems {
			s.endItem()
		}
		return
	case c == '#' || c == '/' && s.next("/"):
		s.at += indexOrLength(s.source[s.at:], "\n")
		return
	case c == '/' && s.next("*") && bytes.Contains(s.source[s.at+1:], []byte("*/")):
		s.at += 1 + indexOrLength(s.source[s.at+1:], "*/") + len("*/")
		return
	case c == '!' || c == '-':
		s.countOperator()
		s.chain(1)
		s.unaryRun++
		return
	}
	if c != '(' && c != '[' && c != '{' && c != '"' {
		s.chain(-s.unaryRun) // their operand is a plain word, so they go no deeper
	}
	s.unaryRun = 0
	s.stepToken(c)
}

func (s *scanner) stepToken(c byte) {
	switch c {
	case '(':
		s.frames = append(s.frames, frame{closer: ')'})
	case '[':
		s.countOperator()
		if s.nextWord() == "" && bytes.HasPrefix(bytes.TrimLeft(s.source[s.at:], " \t\r\n"), []byte("*")) {
			s.chain(1)
		}
		s.frames = append(s.frames, frame{closer: ']'})
	case '{':
		s.frames = append(s.frames, frame{closer: '}', linesEndItems: s.nextWord() != "for"})
	case ')', ']', '}':
		if s.innermost().closer == c {
			s.pop()
		}
	case '"':
		s.frames = append(s.frames, frame{mode: inQuotes})
	case ',':
		s.endItem()
	case '?':
		s.chain(1)
	case '<':
		if !s.openHeredoc() {
			s.countOperator()
		}
	case '+', '*', '/', '%', '&', '|', '>', '=':
		s.countOperator()
	default:
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(s.source[s.at-1:])
			s.at, s.invalidUTF8 = s.at+size-1, r == utf8.RuneError && size == 1
		}
		for isWordByte(c) && s.at < len(s.source) && isWordByte(s.source[s.at]) {
			s.at++
		}
	}
}

// nextWord returns the keyword that follows, after any white space.
func (s *scanner) nextWord() string {
	const longestKeyword = len("endfor")
	rest := bytes.TrimLeft(s.source[s.at:], "~ \t\r\n")
	length := wordLength(rest[:min(len(rest), longestKeyword+1)])
	return string(rest[:length])
}

func wordLength(source []byte) int {
	for i, c := range source {
		if !isWordByte(c) && c != '-' && c < utf8.RuneSelf {
			return i
		}
	}
	return len(source)
}

func isWordByte(c byte) bool {
	letter := c | 0x20
	return 'a' <= letter && letter <= 'z' || '0' <= c && c <= '9' || c == '_'
}

func (s *scanner) openHeredoc() bool {
	if !s.next("<") {
		return false
	}
	rest := bytes.TrimPrefix(s.source[s.at+1:], []byte("-"))
	word := rest[:wordLength(rest)]
	after := bytes.TrimPrefix(rest[len(word):], []byte("\r"))
	if len(word) == 0 || !bytes.HasPrefix(after, []byte("\n")) {
		return false
	}
	s.at = len(s.source) - len(after)
	s.frames = append(s.frames, frame{mode: inTemplate, heredocWord: word})
	return true
}

func (s *scanner) stepTemplate(c byte) {
	if c != '\\' && c != '"' && c != '\n' && c != '$' && c != '%' {
		return
	}
	s.tokens += 2 // this, and the text before it
	switch current := s.innermost(); {
	case current.mode == inQuotes && c == '\\':
		s.at++
	case current.mode == inQuotes && c == '"':
		s.pop()
	case c == '\n' && current.heredocWord != nil:
		line := s.source[s.at : s.at+indexOrLength(s.source[s.at:], "\n")]
		if bytes.Equal(bytes.TrimSpace(line), current.heredocWord) {
			s.at += len(line)
			s.pop()
		}
	case c == '$' && s.next("${"), c == '%' && s.next("%{"):
		s.at += 2
	case (c == '$' || c == '%') && s.next("{"):
		s.at++
		if c == '%' {
			s.chain(directiveDepth[s.nextWord()])
		}
		s.frames = append(s.frames, frame{closer: '}'})
	}
}

var directiveDepth = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}

func indexOrLength(source []byte, word string) int {
	if i := bytes.Index(source, []byte(word)); i >= 0 {
		return i
	}
	return len(source)
}
