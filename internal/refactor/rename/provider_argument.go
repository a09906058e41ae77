package rename

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
)

// addProviderArgument selects a local name in a block whose type no longer implies it.
// An empty block on one line stays on it, so that renaming back can tell it from one on two lines.
func addProviderArgument(p *refactor.Plan, m mention, name string) {
	if braces := m.resource.Braces; m.resource.Dialect == syntax.Native && strings.Trim(braces.Text(), "{} \t") == "" {
		p.Replace(braces, "{ provider = "+name+" }")
	} else {
		p.PrependApart(m.resource, rewrite.Item{Key: "provider", Value: rewrite.Reference(name)})
	}
}

// These match the body of a block as addProviderArgument leaves it.
var (
	onlyArgument = regexp.MustCompile(`^\{\s*"?provider"?\s*[=:] ?"?[\w-]+"?\s*\}$`)
	onlyLine     = regexp.MustCompile(`^\{\s*\n([ \t]*provider = [\w-]+\r?\n)[ \t]*\}$`)
	firstLines   = regexp.MustCompile(`^\{[^\n]*\s*\n([ \t]*provider = [\w-]+\r?\n\r?\n)`)
)

// removeProviderArgument takes out an argument that the new local name makes needless, and reports whether it did.
// It takes only what addProviderArgument would write again, so that one rename undoes the other.
// An import always loses it, since Terraform refuses it there once the resource has none.
func removeProviderArgument(p *refactor.Plan, s *scope, m mention, name string) bool {
	if m.resource == nil || m.Alias != "" || configs.ImpliedLocalName(m.resourceType) != name || isInOverride(s, m) {
		return false
	}
	braces, argument := m.resource.Braces, m.resource.Attribute("provider")
	lines, hasOwnLines := braces.OnlyMatch(firstLines)
	if !hasOwnLines {
		lines, hasOwnLines = braces.OnlyMatch(onlyLine)
	}
	switch attributes := m.resource.Attributes; {
	case m.ref.Form != configs.Bare && m.resource.Type != "import":
		return false
	case hasOwnLines:
		p.Replace(lines, "")
	case onlyArgument.Match(braces.Bytes()):
		p.Replace(braces, "{}")
	case m.resource.Type == "import",
		m.resource.Dialect == syntax.JSON && (argument == attributes[0] || argument == attributes[len(attributes)-1]):
		p.RemoveValue(argument.Range(), &argument.Value)
	default:
		return false
	}
	return true
}

func isInOverride(s *scope, m mention) bool {
	return slices.ContainsFunc(s.files, func(f configs.ParsedFile) bool {
		return f.Doc.File == m.whole.File && configs.IsOverride(f.Name)
	})
}
