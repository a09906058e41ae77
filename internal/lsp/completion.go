package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

func (s *server) completion(params positionParams) ([]completionItem, error) {
	items := []completionItem{}
	doc := s.files.document(params.TextDocument.URI)
	if doc == nil || !isNative(doc.path) || len(doc.file.Bytes) > mostLexed {
		return items, nil
	}
	at, found := siteAt(doc.file.Bytes, s.files.offset(doc.file.File, params.Position))
	if !found {
		return items, nil
	}
	m, err := s.modelOf(doc, withoutLine(doc, params.Position.Line))
	word := s.files.span(doc.file.Range(at.start, at.end))
	var places place.Evaluator
	for _, in := range m.modules {
		for _, c := range at.choices(in) {
			label := c.local.String()
			isNew := !slices.ContainsFunc(items, func(item completionItem) bool { return item.Label == label })
			if isNew && s.mask.Text(label) == label && addrs.ValidLocalName(c.local.Name) {
				item := completionItem{Label: label, Kind: completionReference, TextEdit: textEdit{word, label}}
				if c.name.Provider.Known() {
					item.Detail = s.mask.Text(c.name.Source())
				}
				if summary := c.place(&places); summary != "" && at.kind != configs.PassedKey && len(m.modules) == 1 {
					item.Detail += ", " + report.EscapeLine(s.mask.Text(summary))
				}
				items = append(items, item)
			}
		}
	}
	slices.SortFunc(items, func(a, b completionItem) int { return strings.Compare(a.Label, b.Label) })
	return items, err
}

// withoutLine returns the document without the line being typed, if only that line keeps it from parsing.
// Otherwise it returns nil, and the last valid text has to serve.
func withoutLine(doc *document, number int) *vfs.File {
	if doc.isValid() {
		return nil
	}
	line := doc.file.Line(number + 1)
	rest := vfs.NewFile(doc.file.Path, slices.Concat(doc.file.Bytes[:line.Start], doc.file.Bytes[line.End:]))
	if doc.parses(rest) {
		return rest
	}
	return nil
}

// A choice is a provider configuration by its name in one module.
type choice struct {
	local addrs.LocalProviderConfig
	name  *wiring.LocalName
}

// place returns the known region or account of the choice, if every caller gives it the same.
func (c choice) place(places *place.Evaluator) (summary string) {
	for i, binding := range c.name.Module.Resolve(c.name.Key(c.local.Alias)) {
		if binding.Kind != wiring.Configured {
			return ""
		}
		next := places.Summary(binding.ProviderConfig)
		if i > 0 && next != summary {
			return ""
		}
		summary = next
	}
	return summary
}

func (at site) choices(m *wiring.Module) []choice {
	child := at.child(m)
	switch {
	case at.kind == configs.PassedKey && child != nil:
		return slices.DeleteFunc(nameable(child), func(c choice) bool {
			own := child.ProviderConfig(c.name.Key(c.local.Alias))
			return own != nil && !own.Empty()
		})
	case at.kind == configs.PassedValue && child != nil:
		keyName, _, _ := strings.Cut(at.key, ".")
		return fitting(m, func(c choice) bool { return c.name.Provider == child.ResolveLocalName(keyName).Provider })
	case at.kind == configs.ProviderArgument:
		// google-beta, for example, has the resource types of google.
		prefix := configs.ImpliedLocalName(at.resourceType)
		return fitting(m, func(c choice) bool {
			return c.local.Name == prefix || strings.HasPrefix(c.name.Provider.Type+"-", prefix+"-")
		})
	}
	return nameable(m)
}

// fitting returns the module's configurations that fit, or all if none does.
func fitting(m *wiring.Module, fits func(choice) bool) []choice {
	if some := slices.DeleteFunc(nameable(m), func(c choice) bool { return !fits(c) }); len(some) > 0 {
		return some
	}
	return nameable(m)
}

// child finds the called module by the call's name, or by its source if the model does not have the call yet.
func (at site) child(m *wiring.Module) *wiring.Module {
	if call := m.Call(at.call); call != nil && call.To != nil {
		return call.To
	}
	if strings.HasPrefix(at.source, ".") {
		dir := vfs.ResolveLinks(filepath.Join(m.Dir, at.source))
		i := slices.IndexFunc(m.Graph.Modules, func(other *wiring.Module) bool { return other.Dir == dir })
		if i >= 0 {
			return m.Graph.Modules[i]
		}
	}
	return nil
}

// nameable returns the configurations in a module's scope, and the default of each provider that it declares or uses.
func nameable(m *wiring.Module) []choice {
	var choices []choice
	for _, local := range m.InScope() {
		choices = append(choices, choice{local, m.ResolveLocalName(local.Name)})
	}
	for _, n := range m.LocalNames {
		// A name that occurs only in references is left out: it may be the half-typed word itself.
		byType := func(u wiring.Use) bool { return u.Resource != nil && u.Resource.ProviderRef == nil }
		if (n.Entry != nil || slices.ContainsFunc(n.Uses, byType)) && !n.Provider.IsBuiltIn() {
			choices = append(choices, choice{addrs.LocalProviderConfig{Name: n.Name}, n})
		}
	}
	return choices
}
