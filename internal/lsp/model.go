package lsp

import (
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A model is the wiring round one document, as of the last text of each open file that parsed.
type model struct {
	graph *wiring.Graph
	paths report.Paths
	// file is the document's text in the model.
	file *vfs.File
	// modules holds those that have the document: several through links, engines and Terragrunt units.
	modules []*wiring.Module
}

// modelOf takes the stand-in, if it is not nil, for the document's text.
func (s *server) modelOf(doc *document, standIn *vfs.File) (model, error) {
	r, checked := s.analyse().runOf(doc)
	if !checked {
		return model{}, nil
	}
	overlay, corrected := s.files.overlay(), false
	for path := range overlay {
		good := s.files.at(path).good
		if path == doc.file.Path && standIn != nil {
			good = standIn
		}
		if good != nil && good != overlay[path] {
			overlay[path], corrected = good, true
		}
	}
	if corrected {
		var err error
		if r.result, err = s.session.Check(r.request(overlay)); err != nil {
			return model{}, err
		}
		for _, secret := range r.result.Secrets {
			if !slices.Contains(s.secrets, secret) {
				s.secrets = append(s.secrets, secret)
			}
		}
	}
	m := model{graph: r.result.Graph, paths: report.Paths{WorkDir: r.result.Repository}, file: overlay[doc.file.Path]}
	for _, candidate := range m.graph.Modules {
		if slices.ContainsFunc(candidate.Files, func(f configs.ParsedFile) bool { return f.Source == m.file }) {
			m.modules = append(m.modules, candidate)
		}
	}
	return m, nil
}
