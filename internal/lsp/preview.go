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
	if doc == nil || s.latest == nil || !s.stale || s.files.documents[doc.uri] != doc {
		return
	}
	r, found := s.latest.runOf(doc)
	if !found || !slices.Contains(r.paths, doc.path) || !isSmallPart(r.result.Graph, filepath.Dir(doc.path)) {
		return
	}
	r.paths = []string{doc.path}
	var err error
	if r.result, err = s.session.Check(r.request(s.files.overlay(), s.mask)); err != nil {
		return // the full check says why
	}
	s.mask = r.result.Mask
	now := s.diagnostics(&analysis{runs: []run{r}})[doc.uri]
	if _, had := s.published[doc.uri]; had || now != nil {
		s.send(doc.uri, now)
	}
}

// isSmallPart reports whether a preview saves time: the roots that reach a directory have at most a quarter of all modules.
func isSmallPart(g *wiring.Graph, dir string) bool {
	const share = 4
	reached := map[*wiring.Module]bool{}
	for _, m := range g.Modules {
		for i := 0; m.Dir == dir && i < len(m.Roots) && len(reached)*share <= len(g.Modules); i++ {
			for _, other := range m.Roots[i].Modules {
				reached[other] = true
			}
		}
	}
	return len(reached) > 0 && len(reached)*share <= len(g.Modules)
}
