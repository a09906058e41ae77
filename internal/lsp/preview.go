package lsp

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/wiring"
)

// preview checks only the file that was typed in and sends its diagnostics, ahead of the slower check of the whole
// workspace. A file has the same findings in both, so the editor does not see them change afterwards.
func (s *server) preview() {
	doc := s.typed
	s.typed = nil
	if doc == nil || s.latest == nil || !s.stale || s.files.document(doc.uri) != doc {
		return
	}
	r, found := s.latest.runOf(doc)
	if !found || !slices.Contains(r.paths, doc.path) || !isSmallPart(r.result.Graph, filepath.Dir(doc.path)) {
		return
	}
	r.paths = []string{doc.path}
	result, err := s.session.Check(r.request(s.files.overlay(), s.mask))
	if err != nil {
		return // the full check says why
	}
	r.result, s.mask = result, result.Mask
	now := s.diagnostics(&analysis{runs: []run{r}})[doc.uri]
	if _, had := s.published[doc.uri]; had || now != nil {
		s.send(doc.uri, now)
	}
}

// isSmallPart reports whether a preview saves time: a directory's roots have at most a quarter of all modules.
func isSmallPart(g *wiring.Graph, dir string) bool {
	most := len(g.Modules) / 4
	reached := map[*wiring.Module]bool{}
	for _, m := range g.Modules {
		for _, root := range m.Roots {
			if m.Dir != dir || len(reached) > most {
				break
			}
			for _, other := range root.Modules {
				reached[other] = true
			}
		}
	}
	return len(reached) > 0 && len(reached) <= most
}
