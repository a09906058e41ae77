package lsp

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/wiring"
)

// preview sends the diagnostics of the file that was typed in ahead of the rest, if its trees are a small part of the workspace.
// A file is judged alike whether it is checked alone or with all others, so the full check that follows changes nothing in it.
func (s *server) preview() {
	doc := s.typed
	if s.typed = nil; doc == nil || s.latest == nil || !s.stale || s.files.documents[doc.uri] != doc {
		return
	}
	r, found := s.latest.runOf(doc)
	if !found || !slices.Contains(r.paths, doc.member) || !isSmallPart(r.result.Graph, filepath.Dir(doc.member)) {
		return
	}
	r.paths = []string{doc.member}
	var err error
	if r.result, err = s.session.Check(r.request(s.files.overlay())); err != nil {
		return // the full check says why
	}
	s.secrets = append(s.secrets, r.result.Secrets...)
	now := s.diagnostics(&analysis{runs: []run{r}})[doc.uri]
	if _, had := s.published[doc.uri]; now != nil {
		s.published[doc.uri] = now
		s.send(doc.uri, now)
	} else if had {
		delete(s.published, doc.uri)
		s.send(doc.uri, []diagnostic{})
	}
}

// isSmallPart reports whether a directory has a module, and the trees that hold it have at most a quarter of all modules.
func isSmallPart(g *wiring.Graph, dir string) bool {
	const share = 4
	beside := map[*wiring.Module]bool{}
	for _, m := range g.Modules {
		for i := 0; m.Dir == dir && i < len(m.Roots) && len(beside)*share <= len(g.Modules); i++ {
			for _, other := range m.Roots[i].Modules {
				beside[other] = true
			}
		}
	}
	return len(beside) > 0 && len(beside)*share <= len(g.Modules)
}
