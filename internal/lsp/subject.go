package lsp

import (
	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/trace"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A subject is what the cursor is on, in one module.
type subject struct {
	Range text.Range
	use   trace.Use
	// path holds the call that the use is followed through, for the key of a providers map.
	path []*wiring.Call
	// name is set for a reference.
	name  *wiring.Name
	isKey bool
}

func (sub subject) routes() []trace.Route { return sub.use.RoutesThrough(sub.path, nil) }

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
	on := func(r text.Range) bool { return trace.Meets(r, cursor) }
	for _, c := range m.Consumers {
		if c.Reference != nil && on(c.Range) {
			return subject{Range: c.Range, use: trace.OfConsumer(c), name: c.Name}, true
		}
		if c.Resource != nil && on(c.Resource.Block.Header) {
			return subject{Range: c.Resource.Block.Header, use: trace.OfConsumer(c)}, true
		}
	}
	for _, call := range m.Calls {
		for _, pass := range call.Passes {
			if pass.Child != nil && on(pass.Key.Range()) {
				sub := named(call.To, pass.Key.Local, pass.Key.Range())
				sub.path, sub.isKey = []*wiring.Call{call}, true
				return sub, true
			}
			if pass.Parent != nil && on(pass.Value.Range()) {
				return named(m, pass.Value.Local, pass.Value.Range()), true
			}
		}
	}
	for _, r := range m.References {
		if r.Site != module.PassedKey && on(r.Range()) && m.NamesConfiguration(r) {
			return named(m, r.Local, r.Range()), true
		}
	}
	for _, entry := range m.Entries {
		for _, item := range entry.Aliases {
			if item.Readable() && on(item.Range()) {
				return named(m, address.Local{Name: entry.Name, Alias: entry.Means(item)}, item.Range()), true
			}
		}
	}
	for _, c := range m.Configurations {
		if on(c.Block.Header) {
			return subject{Range: c.Block.Header, use: trace.OfLocal(m, c.Local)}, true
		}
	}
	return subject{}, false
}

func named(m *wiring.Module, local address.Local, r text.Range) subject {
	return subject{Range: r, use: trace.OfLocal(m, local), name: m.Meaning(local.Name)}
}
