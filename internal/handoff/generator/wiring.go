package generator

import (
	"regexp"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// Wiring is the kind of provider wiring in a generated file. Its value is its name in messages.
type Wiring string

// The kinds.
const (
	Configurations    Wiring = "provider blocks"
	RequiredProviders Wiring = "required_providers"
	ProvidersMap      Wiring = "a providers map"
)

var (
	terraformExtension = regexp.MustCompile(`\.(tf|tofu)\b`)
	comment            = regexp.MustCompile(`(?m)^\s*(#|//).*$|(?s:^\s*/\*.*?\*/)`)
)

// openings recognises wiring by its first words, since text with holes does not parse.
var openings = []struct {
	wiring       Wiring
	native, json *regexp.Regexp
}{{
	Configurations,
	regexp.MustCompile(`(?m)(^|\\n|` + eval.Hole + `)\s*provider\s+\\?"?[\w` + eval.Hole + `%-]+\\?"?\s*\{`),
	regexp.MustCompile(`\bprovider"?\s*[:=]\s*[\[{]`),
}, {
	RequiredProviders,
	regexp.MustCompile(`(\b|\\n)required_providers\s*\{`),
	regexp.MustCompile(`\brequired_providers"?\s*[:=]`),
}, {
	ProvidersMap,
	regexp.MustCompile(`(?s)\bmodule\s+\S+\s*\{.*\sproviders\s*=\s*\{`),
	regexp.MustCompile(`(?s)\bmodule"?\s*[:=].*\bproviders"?\s*[:=]\s*\{`),
}}

func wiringIn(content string, dialect syntax.Dialect) Wiring {
	if onlyQuotesWiring(content, dialect) {
		return ""
	}
	written := comment.ReplaceAllString(content, "")
	for _, opening := range openings {
		if dialect == syntax.JSON && opening.json.MatchString(written) ||
			dialect == syntax.Native && opening.native.MatchString(written) {
			return opening.wiring
		}
	}
	return ""
}

// onlyQuotesWiring reports whether content parses and has no provider, terraform or module block.
// Whatever looks like wiring in it is then inside a string.
func onlyQuotesWiring(content string, dialect syntax.Dialect) bool {
	if strings.Contains(content, eval.Hole) {
		return false
	}
	doc := syntax.Parse(&text.File{Bytes: []byte(content)}, dialect)
	hasBlock := doc.Block("provider") != nil || doc.Block("terraform") != nil || doc.Block("module") != nil
	return doc.Fault == nil && !hasBlock
}

var aliasArgument = regexp.MustCompile(`\balias"?\s*[=:]\s*\\?"?([\w` + eval.Hole + `-]+)`)

// mayDefine reports whether text names the provider, and has an alias that is or could become the one wanted.
func mayDefine(content string, configuration addrs.LocalProviderConfig) bool {
	for _, match := range aliasArgument.FindAllStringSubmatch(content, -1) {
		alias := regexp.MustCompile("^" + strings.ReplaceAll(match[1], eval.Hole, ".*") + "$")
		if alias.MatchString(configuration.Alias) && strings.Contains(content, configuration.Name) {
			return true
		}
	}
	return false
}
