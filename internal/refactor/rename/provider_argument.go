package rename

import (
	"regexp"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
)

// addProviderArgument selects a local name in a block whose type no longer implies it.
func addProviderArgument(p *refactor.Plan, m mention, name string) {
	p.PrependApart(m.resource, rewrite.Item{Key: "provider", Value: rewrite.Reference(name)})
}

// These match the body of a block as addProviderArgument leaves it.
var (
	onlyArgument  = regexp.MustCompile(`^\{\s*"?provider"?\s*[=:] ?"?[\w-]+"?\s*\}$`)
	firstArgument = regexp.MustCompile(`^\{[^\n]*\n([ \t]*provider = [\w-]+\r?\n\r?\n)`)
)

// removeProviderArgument takes out an argument that the new local name makes needless, and reports whether it did.
// It takes only what addProviderArgument would write again, so that one rename undoes the other.
// An import always loses it, since Terraform refuses it there once the resource has none.
func removeProviderArgument(p *refactor.Plan, s *scope, m mention, name string) bool {
	if m.resource == nil || m.Alias != "" || configs.ImpliedLocalName(m.resourceType) != name || isInOverride(s, m) {
		return false
	}
	braces, argument := m.resource.Braces, m.resource.Attribute("provider")
	first, isFirst := braces.OnlyMatch(firstArgument)
	switch attributes := m.resource.Attributes; {
	case m.ref.Form != configs.Bare && m.resource.Type != "import":
		return false
	case onlyArgument.Match(braces.Bytes()):
		p.Replace(braces, "{}")
	case isFirst:
		p.Replace(first, "")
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
