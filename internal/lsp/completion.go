package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

func (s *server) completion(params positionParams) ([]completionItem, error) {
	items := []completionItem{}
	doc := s.files.documents[params.TextDocument.URI]
	if doc == nil || !isNative(doc.member) || len(doc.file.Bytes) > mostLexed {
		return items, nil
	}
	at, found := siteAt(doc.file.Bytes, s.files.offset(doc.file.File, params.Position))
	if !found {
		return items, nil
	}
	m, err := s.modelOf(doc, withoutLine(doc, params.Position.Line))
	word, mask := s.files.span(doc.file.Range(at.start, at.end)), s.mask()
	for _, in := range m.modules {
		for _, c := range at.choices(in) {
			label := c.local.String()
			isNew := !slices.ContainsFunc(items, func(item completionItem) bool { return item.Label == label })
			if isNew && mask(label) == label && addrs.ValidLocalName(c.local.Name) {
				items = append(items, completionItem{Label: label, Kind: completionReference, Detail: mask(c.detail()), TextEdit: textEdit{word, label}})
			}
		}
	}
	slices.SortFunc(items, func(a, b completionItem) int { return strings.Compare(a.Label, b.Label) })
	return items, err
}

// withoutLine returns the document without the line being typed, if only that keeps it from parsing.
// That is newer than its last good text.
func withoutLine(doc *document, number int) *vfs.File {
	if doc.sound() {
		return nil
	}
	line := doc.file.Line(number + 1)
	if rest := vfs.NewFile(doc.file.Path, slices.Concat(doc.file.Bytes[:line.Start], doc.file.Bytes[line.End:])); doc.parses(rest) {
		return rest
	}
	return nil
}

// A choice is a configuration by its name in one module.
type choice struct {
	local addrs.LocalProviderConfig
	name  *wiring.LocalName
}

func (c choice) detail() string {
	if !c.name.Provider.Known() {
		return ""
	}
	return c.name.Source()
}

func (at site) choices(m *wiring.Module) []choice {
	callee := at.callee(m)
	switch {
	case at.kind == configs.PassedKey && callee != nil:
		return slices.DeleteFunc(nameable(callee), func(c choice) bool {
			own := callee.ProviderConfig(addrs.ProviderConfigKey{Provider: c.name.Provider, Alias: c.local.Alias})
			return own != nil && !own.Empty()
		})
	case at.kind == configs.PassedValue && callee != nil:
		keyName, _, _ := strings.Cut(at.key, ".")
		return fitting(m, func(c choice) bool { return c.name.Provider == callee.ResolveLocalName(keyName).Provider })
	case at.kind == configs.ProviderArgument:
		// A twin such as google-beta serves the resource types of google.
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

// callee finds the called module by the call's name, or by its source if the model does not have the call yet.
func (at site) callee(m *wiring.Module) *wiring.Module {
	for _, call := range m.Calls {
		if call.Name == at.call && call.To != nil {
			return call.To
		}
	}
	if strings.HasPrefix(at.source, ".") {
		dir := resolve(filepath.Join(m.Dir, at.source))
		if i := slices.IndexFunc(m.Graph.Modules, func(other *wiring.Module) bool { return other.Dir == dir }); i >= 0 {
			return m.Graph.Modules[i]
		}
	}
	return nil
}

// nameable returns the configurations that a module holds, and the default of each provider that it declares or uses.
func nameable(m *wiring.Module) []choice {
	var choices []choice
	for _, local := range m.InScope() {
		choices = append(choices, choice{local, m.ResolveLocalName(local.Name)})
	}
	for _, n := range m.LocalNames {
		// A name that only a reference has may be the half-typed word itself.
		byType := slices.ContainsFunc(n.Uses, func(u wiring.Use) bool { return u.Resource != nil && u.Resource.ProviderRef == nil })
		if (n.Entry != nil || byType) && !n.Provider.IsBuiltIn() {
			choices = append(choices, choice{addrs.LocalProviderConfig{Name: n.Name}, n})
		}
	}
	return choices
}
