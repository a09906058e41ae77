package syntax

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/text"
)

// The limits. The parser recurses and keeps every token, so a file is measured before it gets there.
const (
	// MaxFileSize is the largest file that a caller should read for parsing.
	MaxFileSize = 32 << 20
	// MaxNesting limits brackets, templates and chains of unary or conditional operators, taken together.
	MaxNesting = 500
	// MaxOperators limits the binary operators and indexes in a row, each of which makes the tree deeper.
	MaxOperators = 20000
	// MaxBlockTokens limits what is parsed at once: a top-level block, or a JSON file.
	MaxBlockTokens = 2_000_000
	// MaxFileTokens limits a native file.
	MaxFileTokens = 8_000_000
)

// pieceTokens is the size past which a native file is parsed in pieces.
const pieceTokens = 50_000

// measure checks a file against the limits. It also cuts the file between top-level blocks,
// into pieces of about the given number of tokens, and returns where they end.
func measure(file *text.File, start mode, piece int) (ends []int, fault *Fault) {
	s := scanner{source: file.Bytes, frames: []frame{{mode: start, linesEndItems: true}}}
	for earlier := 0; s.at < len(s.source); {
		at := s.at
		s.step()
		switch {
		case s.invalidUTF8:
			return nil, notUTF8(file.Range(at, at+1))
		case len(s.frames)-1+s.chained > MaxNesting:
			return nil, pastLimit(file, at, "the nesting", MaxNesting, "levels")
		case s.operators > MaxOperators:
			return nil, pastLimit(file, at, "an expression", MaxOperators, "operators")
		case s.tokens > MaxFileTokens:
			return nil, pastLimit(file, at, "the file", MaxFileTokens, "tokens")
		case s.tokens-earlier > MaxBlockTokens:
			return nil, pastLimit(file, at, "a block", MaxBlockTokens, "tokens")
		case s.tokens-earlier > piece && len(s.frames) == 1 && start == inCode && s.source[s.at-1] == '\n':
			ends, earlier = append(ends, s.at), s.tokens
		}
	}
	return append(ends, len(s.source)), nil
}

func measureJSON(file *text.File) *Fault {
	depth, tokens, inString := 0, 0, false
	for i := 0; i < len(file.Bytes); i++ {
		switch c := file.Bytes[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
			tokens++
		case inString:
			inString = c >= ' ' // the parser ends a string at a control character
		case c == '[' || c == '{':
			depth, tokens = depth+1, tokens+1
		case c == ']' || c == '}':
			depth, tokens = max(depth-1, 0), tokens+1
		case c > ' ':
			tokens++
		}
		if depth > MaxNesting {
			return pastLimit(file, i, "the nesting", MaxNesting, "levels")
		} else if tokens > MaxBlockTokens {
			return pastLimit(file, i, "the file", MaxBlockTokens, "tokens")
		}
	}
	return nil
}

func pastLimit(file *text.File, at int, what string, limit int, unit string) *Fault {
	message := fmt.Sprintf("%s is past tfwire's limit of %d %s", what, limit, unit)
	return &Fault{Range: file.Range(at, at+1), Message: message}
}
