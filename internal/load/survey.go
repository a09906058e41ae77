package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/parallel"
)

// A survey is the conventions of the whole repository. It is taken only when a fix needs it.
type survey struct {
	entries  []*configs.RequiredProvider
	fileName string
}

// Declarations returns every entry of required_providers that has a source, whichever engine reads its file.
func (w *Workspace) Declarations() []*configs.RequiredProvider { return w.survey().entries }

// RequirementsFile returns the usual name, without extension, of the file for required_providers.
func (w *Workspace) RequirementsFile() string { return cmp.Or(w.survey().fileName, "versions") }

func (w *Workspace) takeSurvey(request Request) (s survey) {
	counts := map[string]int{}
	dirs := slices.DeleteFunc(slices.Clone(w.index.dirs), request.Settings.Excludes)
	read := func(dir string) conventions { return request.Cache.conventionsIn(w.Store, dir) }
	for _, found := range parallel.Map(dirs, read) {
		s.entries = append(s.entries, found.entries...)
		for _, name := range found.fileNames {
			counts[name]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if name != "main" && counts[name] >= counts[s.fileName] {
			s.fileName = name
		}
	}
	return s
}

// conventions is what one directory adds to a survey.
type conventions struct {
	entries []*configs.RequiredProvider
	// fileNames names the files that have required_providers and no block but terraform blocks.
	fileNames []string
}

func readConventions(files []configs.File) (found conventions) {
	for _, file := range files {
		if file.Source == nil || !file.Source.Contains("required_providers") || file.Parse().Fault != nil {
			continue
		}
		entries := configs.NewModule(filepath.Dir(file.Path), []configs.File{file}, addrs.OpenTofu).RequiredProviders
		for _, entry := range entries {
			if entry.Source != nil && entry.Source.Constant {
				found.entries = append(found.entries, entry)
			}
		}
		doc := file.Parse()
		onlyTerraform := len(slices.Collect(doc.BlocksOf("terraform"))) == len(doc.Blocks)
		if onlyTerraform && len(entries) > 0 && !configs.IsOverride(file.Name) && !configs.IsGenerated(doc.File) {
			name := strings.TrimSuffix(file.Name, ".json")
			found.fileNames = append(found.fileNames, strings.TrimSuffix(name, filepath.Ext(name)))
		}
	}
	return found
}
