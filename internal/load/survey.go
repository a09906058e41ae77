package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/settings"
)

// A survey is what the whole repository shows of its habits. It is taken only when a fix needs it.
type survey struct {
	*Workspace
	settings settings.Settings
	cache    *Cache

	once     sync.Once
	entries  []*configs.RequiredProvider
	fileName string
}

// Declarations returns every entry with a source in the repository, whichever engine reads its file.
func (w *Workspace) Declarations() []*configs.RequiredProvider {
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
	files     []configs.File
	entries   []*configs.RequiredProvider
	fileNames []string
}

func readConventions(members []configs.File) conventions {
	h := conventions{files: members}
	for _, member := range members {
		if member.Source == nil || !member.Source.Contains("required_providers") || member.Parse().Fault != nil {
			continue
		}
		alone := configs.NewModule(filepath.Dir(member.Path), []configs.File{member}, addrs.OpenTofu)
		for _, entry := range alone.RequiredProviders {
			if entry.Source != nil && entry.Source.Constant {
				h.entries = append(h.entries, entry)
			}
		}
		doc := alone.Files[0].Doc
		onlySettings := !slices.ContainsFunc(doc.Blocks, func(b *syntax.Block) bool { return b.Type != "terraform" })
		if onlySettings && len(alone.RequiredProviders) > 0 && !configs.IsOverride(member.Name) && !configs.IsGenerated(doc.File) {
			name := strings.TrimSuffix(member.Name, ".json")
			h.fileNames = append(h.fileNames, strings.TrimSuffix(name, filepath.Ext(name)))
		}
	}
	return h
}
