package lsp

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A target is what the cursor is on, in one module.
type target struct {
	Range text.Range
	use   why.Use
	// path is set only for the key of a providers map, and has that map's call.
	path []*wiring.Call
	// name is set for a reference.
	name *wiring.LocalName
}

func (t target) routes() []why.Route { return t.use.RoutesThrough(t.path, nil) }

// targetsAt returns the model of a document, and what a position is on in each of its modules.
func (s *server) targetsAt(params positionParams) (model, []target, error) {
	doc := s.files.document(params.TextDocument.URI)
	if doc == nil {
		return model{}, nil, nil
	}
	m, err := s.modelOf(doc, nil)
	if err != nil || len(m.modules) == 0 {
		return m, nil, err
	}
	offset, unchanged := moveOffset(s.files.offset(doc.file.File, params.Position), doc.file.File, m.file.File)
	var targets []target
	for _, in := range m.modules {
		if t, found := targetAt(in, m.file.Range(offset, offset)); found && unchanged {
			targets = append(targets, t)
		}
	}
	return m, targets, nil
}

func targetAt(m *wiring.Module, cursor text.Range) (target, bool) {
	on := func(r text.Range) bool { return r.Touches(cursor) }
	for _, r := range m.Resources {
		if r.ProviderRef != nil && on(r.Range) {
			return target{Range: r.Range, use: why.OfResource(r), name: r.LocalName}, true
		}
		if r.Config != nil && on(r.Config.Block.Header) {
			return target{Range: r.Config.Block.Header, use: why.OfResource(r)}, true
		}
	}
	for _, call := range m.Calls {
		for _, passed := range call.PassedProviders {
			if passed.Child != nil && on(passed.InChild.Range()) {
				t := named(call.To, passed.InChild.LocalProviderConfig, passed.InChild.Range())
				t.path = []*wiring.Call{call}
				return t, true
			}
			if passed.Parent != nil && on(passed.InParent.Range()) {
				return named(m, passed.InParent.LocalProviderConfig, passed.InParent.Range()), true
			}
		}
	}
	for _, r := range m.ProviderConfigRefs {
		if r.Site != configs.PassedKey && on(r.Range()) && m.NamesProviderConfig(r) {
			return named(m, r.LocalProviderConfig, r.Range()), true
		}
	}
	for _, entry := range m.RequiredProviders {
		for _, item := range entry.Aliases {
			if item.Readable() && on(item.Range()) {
				local := addrs.LocalProviderConfig{Name: entry.Name, Alias: entry.AliasOf(item)}
				return named(m, local, item.Range()), true
			}
		}
	}
	for _, c := range m.ProviderConfigs {
		if on(c.Block.Header) {
			return target{Range: c.Block.Header, use: why.OfLocal(m, c.LocalProviderConfig)}, true
		}
	}
	return target{}, false
}

func named(m *wiring.Module, local addrs.LocalProviderConfig, r text.Range) target {
	return target{Range: r, use: why.OfLocal(m, local), name: m.ResolveLocalName(local.Name)}
}

// definition answers only on references to configurations; terraform-ls answers the rest.
func (s *server) definition(params positionParams) ([]location, error) {
	_, targets, err := s.targetsAt(params)
	var locations []location
	for _, t := range targets {
		for _, r := range t.definitions() {
			if found := s.files.location(r.Written()); !slices.Contains(locations, found) && !git.IsMounted(r.File.Path) {
				locations = append(locations, found)
			}
		}
	}
	return locations, err
}

// definitions returns the provider blocks that serve a reference, or else where its module declares it.
// The key of a providers map is a name of the child module, so it leads to the declaration there.
func (t target) definitions() []text.Range {
	if t.name == nil {
		return nil
	}
	var blocks []text.Range
	for _, route := range t.routes() {
		if c := route.End.ProviderConfig; c != nil && t.path == nil {
			blocks = append(blocks, c.Block.Header)
		}
	}
	if len(blocks) > 0 {
		return blocks
	}
	if own := t.name.Module.ProviderConfig(t.use.Key); own != nil {
		return []text.Range{own.Block.Header}
	}
	entry := t.name.Entry
	if entry == nil {
		return nil
	}
	for _, item := range entry.Aliases {
		if item.Readable() && entry.AliasOf(item) == t.use.Key.Alias {
			return []text.Range{item.Range()}
		}
	}
	return []text.Range{entry.NameRange}
}
