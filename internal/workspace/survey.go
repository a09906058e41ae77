package workspace

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/syntax"
)

// A survey is what the whole repository shows of its habits. It is taken only when a fix needs it.
type survey struct {
	*Workspace
	settings settings.Settings
	cache    *Cache

	once     sync.Once
	entries  []*module.RequiredProvider
	fileName string
}

// Declarations returns every entry with a source in the repository, whichever engine reads its file.
func (w *Workspace) Declarations() []*module.RequiredProvider {
	w.survey.once.Do(w.survey.take)
	return w.survey.entries
}

// RequirementsFile returns the name, without extension, of the files that hold only terraform blocks.
func (w *Workspace) RequirementsFile() string {
	w.survey.once.Do(w.survey.take)
	return cmp.Or(w.survey.fileName, "versions")
}

func (s *survey) take() {
	counts := map[string]int{}
	dirs := slices.DeleteFunc(slices.Clone(s.index.dirs), s.settings.Excludes)
	for _, shown := range inParallel(dirs, func(dir string) conventions { return s.cache.conventionsIn(s.Store, dir) }) {
		s.entries = append(s.entries, shown.entries...)
		for _, name := range shown.fileNames {
			counts[name]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if name != "main" && counts[name] >= counts[s.fileName] {
			s.fileName = name
		}
	}
}

// conventions is what some files add to a survey.
type conventions struct {
	files     []module.File
	entries   []*module.RequiredProvider
	fileNames []string
}

func readConventions(members []module.File) conventions {
	h := conventions{files: members}
	for _, member := range members {
		if member.Source == nil || !member.Source.Contains("required_providers") || member.Parse().Fault != nil {
			continue
		}
		alone := module.NewModule(filepath.Dir(member.Path), []module.File{member}, engine.OpenTofu)
		for _, entry := range alone.RequiredProviders {
			if entry.Source != nil && entry.Source.Constant {
				h.entries = append(h.entries, entry)
			}
		}
		doc := alone.Files[0].Doc
		onlySettings := !slices.ContainsFunc(doc.Blocks, func(b *syntax.Block) bool { return b.Type != "terraform" })
		if onlySettings && len(alone.RequiredProviders) > 0 && !module.IsOverride(member.Name) && !module.IsGenerated(doc.File) {
			name := strings.TrimSuffix(member.Name, ".json")
			h.fileNames = append(h.fileNames, strings.TrimSuffix(name, filepath.Ext(name)))
		}
	}
	return h
}
