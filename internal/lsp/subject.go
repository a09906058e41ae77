package lsp

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A subject is what the cursor is on, in one module.
type subject struct {
	Range text.Range
	use   why.Use
	// path holds the call that the use is followed through, for the key of a providers map.
	path []*wiring.Call
	// name is set for a reference.
	name  *wiring.LocalName
	isKey bool
}

func (sub subject) routes() []why.Route { return sub.use.RoutesThrough(sub.path, nil) }

// subjectsAt returns the model of a document, and what a position is on in each of its modules.
func (s *server) subjectsAt(params positionParams) (model, []subject, error) {
	doc := s.files.documents[params.TextDocument.URI]
	if doc == nil {
		return model{}, nil, nil
	}
	m, err := s.modelOf(doc, nil)
	if err != nil || len(m.modules) == 0 {
		return m, nil, err
	}
	offset, unchanged := carry(s.files.offset(doc.file.File, params.Position), doc.file.File, m.file.File)
	var subjects []subject
	for _, in := range m.modules {
		if sub, found := subjectAt(in, m.file.Range(offset, offset)); found && unchanged {
			subjects = append(subjects, sub)
		}
	}
	return m, subjects, nil
}

func subjectAt(m *wiring.Module, cursor text.Range) (subject, bool) {
	on := func(r text.Range) bool { return why.Meets(r, cursor) }
	for _, c := range m.Resources {
		if c.ProviderRef != nil && on(c.Range) {
			return subject{Range: c.Range, use: why.OfResource(c), name: c.LocalName}, true
		}
		if c.Config != nil && on(c.Config.Block.Header) {
			return subject{Range: c.Config.Block.Header, use: why.OfResource(c)}, true
		}
	}
	for _, call := range m.Calls {
		for _, passed := range call.PassedProviders {
			if passed.Child != nil && on(passed.InChild.Range()) {
				sub := named(call.To, passed.InChild.LocalProviderConfig, passed.InChild.Range())
				sub.path, sub.isKey = []*wiring.Call{call}, true
				return sub, true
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
				return named(m, addrs.LocalProviderConfig{Name: entry.Name, Alias: entry.AliasOf(item)}, item.Range()), true
			}
		}
	}
	for _, c := range m.ProviderConfigs {
		if on(c.Block.Header) {
			return subject{Range: c.Block.Header, use: why.OfLocal(m, c.LocalProviderConfig)}, true
		}
	}
	return subject{}, false
}

func named(m *wiring.Module, local addrs.LocalProviderConfig, r text.Range) subject {
	return subject{Range: r, use: why.OfLocal(m, local), name: m.ResolveLocalName(local.Name)}
}
