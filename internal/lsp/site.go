package lsp

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/configs"
)

// A site is a place where a reference is being typed. It is found from tokens, since such a file seldom parses.
type site struct {
	kind configs.RefSite
	// start and end bound the word at the cursor.
	start, end int
	// call and source are those of the module block, and key is that of the item, where they are written.
	call, source, key string
	// resourceType is that of the block which has the provider argument, if it has one.
	resourceType string
}

// mostLexed is the size of the largest file that is cut into tokens, which take a hundred times its memory.
const mostLexed = 1 << 20

func tokensOf(content []byte) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos) // what cannot be read becomes a token too
	return tokens
}

// A frame is an open bracket, with the tokens of the statement or item that opened it.
type frame struct {
	head []string
	// source is the text of the source argument in it.
	source string
}

func inWord(b byte) bool {
	return b == '_' || b == '-' || b == '.' || b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

func siteAt(content []byte, offset int) (site, bool) {
	s := site{start: offset, end: offset}
	for s.start > 0 && inWord(content[s.start-1]) {
		s.start--
	}
	for s.end < len(content) && inWord(content[s.end]) {
		s.end++
	}
	open, statement := framesAt(content[:s.start])
	if len(open) == 0 || len(open[0].head) == 0 {
		return s, false
	}
	block := open[0].head
	if len(open) == 1 {
		s.kind, s.resourceType = configs.ProviderArgument, firstLabel(block)
		return s, slices.Contains([]string{"resource", "data", "ephemeral", "action", "import"}, block[0]) && slices.Equal(statement, []string{"provider", "="})
	}
	inner := open[len(open)-1].head
	if len(open) == 2 && block[0] == "check" && len(inner) > 0 && inner[0] == "data" {
		s.kind, s.resourceType = configs.ProviderArgument, firstLabel(inner)
		return s, slices.Equal(statement, []string{"provider", "="})
	}
	if len(open) != 2 || block[0] != "module" || !slices.Equal(inner, []string{"providers", "="}) {
		return s, false
	}
	s.call, s.source, s.kind = firstLabel(block), open[0].source, configs.PassedKey
	if last := len(statement) - 1; last > 0 && (statement[last] == "=" || statement[last] == ":") {
		s.kind, s.key = configs.PassedValue, unquoted(statement[:last])
	}
	return s, s.kind == configs.PassedValue || len(statement) == 0
}

// framesAt returns the brackets that are open at the end of a text, and the statement or item so far.
func framesAt(content []byte) (open []frame, statement []string) {
	for _, token := range tokensOf(content) {
		switch word := string(token.Bytes); token.Type {
		case hclsyntax.TokenEOF:
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			open, statement = append(open, frame{head: statement}), nil
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if last := len(open) - 1; last >= 0 {
				open, statement = open[:last], open[last].head
				statement = append(statement, word)
			}
		case hclsyntax.TokenNewline, hclsyntax.TokenComma, hclsyntax.TokenComment:
			switch {
			case strings.HasPrefix(word, "/*"):
			case token.Type == hclsyntax.TokenComment && !strings.HasSuffix(word, "\n"):
				return nil, nil // the text ends in a comment
			default:
				if len(open) == 1 && len(statement) > 2 && statement[0] == "source" {
					open[0].source = unquoted(statement[2:])
				}
				statement = nil
			}
		default:
			statement = append(statement, word)
		}
	}
	return open, statement
}

func firstLabel(head []string) string {
	label, _, _ := strings.Cut(unquoted(head[1:]), `"`)
	return label
}

func unquoted(words []string) string { return strings.Trim(strings.Join(words, ""), `"`) }
