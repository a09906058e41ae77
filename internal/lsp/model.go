package lsp

import (
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A model is the wiring around one document, made from the last valid text of each open file.
type model struct {
	paths report.Paths
	// file is the document's text in the model.
	file *vfs.File
	// modules lists those that read the document. Links, engines and Terragrunt units can make several.
	modules []*wiring.Module
}

// modelOf returns the model of a document. A standIn that is not nil replaces the document's text.
func (s *server) modelOf(doc *document, standIn *vfs.File) (model, error) {
	r, checked := s.analyse().runOf(doc)
	if !checked {
		return model{}, nil
	}
	overlay, corrected := s.files.overlay(), false
	for path := range overlay {
		valid := s.files.at(path).lastValid
		if path == doc.file.Path && standIn != nil {
			valid = standIn
		}
		if valid != nil && valid != overlay[path] {
			overlay[path], corrected = valid, true
		}
	}
	if corrected {
		var err error
		if r.result, err = s.session.Check(r.request(overlay, s.mask)); err != nil {
			return model{}, err
		}
		s.mask = r.result.Mask
	}
	m := model{paths: report.Paths{WorkDir: r.result.Repository}, file: overlay[doc.file.Path]}
	for _, candidate := range r.result.Graph.Modules {
		if slices.ContainsFunc(candidate.Files, func(f configs.ParsedFile) bool { return f.Source == m.file }) {
			m.modules = append(m.modules, candidate)
		}
	}
	return m, nil
}
