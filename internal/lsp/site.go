package lsp

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/configs"
)

// A site says where in a block a provider reference is being typed.
// It is found from tokens, because a half-typed file seldom parses.
type site struct {
	kind configs.RefSite
	// start and end bound the word at the cursor.
	start, end int
	// In a providers map, call and source are the module block's name and source, and key is the item's key.
	call, source, key string
	// In a provider argument, resourceType is the block's type label.
	resourceType string
}

// mostLexed is the size of the largest file that is cut into tokens, which take a hundred times its memory.
const mostLexed = 1 << 20

func tokensOf(content []byte) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos) // what cannot be read becomes a token too
	return tokens
}

// A frame is a bracket that is not closed yet. Its header is the tokens before it in the same statement or item.
type frame struct {
	header []string
	// source is the text of the source argument in it.
	source string
}

func inWord(b byte) bool {
	r := rune(b)
	return r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r)
}

func siteAt(content []byte, offset int) (site, bool) {
	s := site{start: offset, end: offset}
	for s.start > 0 && inWord(content[s.start-1]) {
		s.start--
	}
	for s.end < len(content) && inWord(content[s.end]) {
		s.end++
	}
	frames, statement := framesAt(content[:s.start])
	if len(frames) == 0 || len(frames[0].header) == 0 {
		return s, false
	}
	block := frames[0].header
	if len(frames) == 1 {
		s.kind, s.resourceType = configs.ProviderArgument, firstLabel(block)
		takesProvider := slices.Contains([]string{"resource", "data", "ephemeral", "action", "import"}, block[0])
		return s, takesProvider && slices.Equal(statement, []string{"provider", "="})
	}
	inner := frames[len(frames)-1].header
	if len(frames) == 2 && block[0] == "check" && len(inner) > 0 && inner[0] == "data" {
		s.kind, s.resourceType = configs.ProviderArgument, firstLabel(inner)
		return s, slices.Equal(statement, []string{"provider", "="})
	}
	if len(frames) != 2 || block[0] != "module" || !slices.Equal(inner, []string{"providers", "="}) {
		return s, false
	}
	s.call, s.source, s.kind = firstLabel(block), frames[0].source, configs.PassedKey
	if last := len(statement) - 1; last > 0 && (statement[last] == "=" || statement[last] == ":") {
		s.kind, s.key = configs.PassedValue, unquoted(statement[:last])
	}
	return s, s.kind == configs.PassedValue || len(statement) == 0
}

// framesAt returns the brackets that are not closed at the end of a text, and the statement or item so far.
func framesAt(content []byte) (frames []frame, statement []string) {
	for _, token := range tokensOf(content) {
		switch word := string(token.Bytes); token.Type {
		case hclsyntax.TokenEOF:
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			frames, statement = append(frames, frame{header: statement}), nil
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if last := len(frames) - 1; last >= 0 {
				frames, statement = frames[:last], frames[last].header
				statement = append(statement, word)
			}
		case hclsyntax.TokenNewline, hclsyntax.TokenComma, hclsyntax.TokenComment:
			switch {
			case strings.HasPrefix(word, "/*"):
			case token.Type == hclsyntax.TokenComment && !strings.HasSuffix(word, "\n"):
				return nil, nil // the text ends in a comment
			default:
				if len(frames) == 1 && len(statement) > 2 && statement[0] == "source" {
					frames[0].source = unquoted(statement[2:])
				}
				statement = nil
			}
		default:
			statement = append(statement, word)
		}
	}
	return frames, statement
}

func firstLabel(header []string) string {
	label, _, _ := strings.Cut(unquoted(header[1:]), `"`)
	return label
}

func unquoted(words []string) string { return strings.Trim(strings.Join(words, ""), `"`) }
