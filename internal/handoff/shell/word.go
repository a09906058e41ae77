package shell

import (
	"slices"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A Word is an argument without its quotes. What the shell expands, such as $HOME, is a hole whose expression is nil.
type Word struct {
	eval.Text
	// Pattern is set when the shell may take the word for a glob, a brace list or a home directory.
	Pattern bool
}

// Literal reports whether the program gets exactly Value.
func (w Word) Literal() bool { return w.Known() && !w.Pattern }

// A quoting is the rule for backslashes in one part of a word.
type quoting int

const (
	bare quoting = iota
	inQuotes
	inHeredoc
	verbatim
)

func (q quoting) escapes(next byte) bool {
	return q == bare || q != verbatim && strings.IndexByte("$`\\\n", next) >= 0 || q == inQuotes && next == '"'
}

type wordBuilder struct {
	*reader
	value   strings.Builder
	holes   []*syntax.Expr
	pattern bool
}

func (r *reader) word(written *sh.Word, q quoting) Word {
	if written == nil || len(written.Parts) == 0 {
		return Word{}
	}
	b := wordBuilder{reader: r}
	b.addParts(written.Parts, q)
	return Word{Text: eval.Text{Value: b.value.String(), Holes: b.holes}, Pattern: b.pattern}
}

func (b *wordBuilder) addParts(parts []sh.WordPart, q quoting) {
	for _, part := range parts {
		switch part := part.(type) {
		case *sh.Lit:
			if q == bare && (strings.ContainsAny(part.Value, "*?[{") || strings.HasPrefix(part.Value, "~")) {
				b.pattern = true
			}
			b.addText(part.Value, part.Pos(), q)
		case *sh.DblQuoted:
			b.addParts(part.Parts, inQuotes)
		case *sh.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				b.addExpansion()
			} else {
				b.addText(part.Value, part.Pos(), verbatim)
			}
		default:
			b.addExpansion()
		}
	}
}

func (b *wordBuilder) addExpansion() {
	b.value.WriteString(eval.Hole)
	b.holes = append(b.holes, nil)
}

// addText adds literal text without its backslash escapes, and the expression behind each hole in it.
func (b *wordBuilder) addText(written string, at sh.Pos, q quoting) {
	first, _ := slices.BinarySearch(b.holeOffsets, int(at.Offset()))
	for i := range strings.Count(written, eval.Hole) {
		var behind *syntax.Expr
		if first+i < len(b.script.Holes) {
			behind = b.script.Holes[first+i]
		}
		b.holes = append(b.holes, behind)
	}
	for i := 0; i < len(written); i++ {
		if written[i] == '\\' && i+1 < len(written) && q.escapes(written[i+1]) {
			i++
			if written[i] == '\n' {
				continue
			}
		}
		b.value.WriteByte(written[i])
	}
}
