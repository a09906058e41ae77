package load

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/vfs"
)

// The evidence for snippets.
var (
	goldenOutput   = Purpose{SnippetsRole, "it is output that a test expects"}
	providerDocs   = Purpose{SnippetsRole, "it is part of a provider's documentation"}
	namedSnippets  = Purpose{SnippetsRole, "its path names it a snippet, a listing or a mixin"}
	repeatingFiles = Purpose{SnippetsRole, "its files repeat one another, so they are used one at a time"}
	lacksContext   = Purpose{SnippetsRole, "it needs variables and modules that are not there"}
)

// Snippets is a directory with the role SnippetsRole. It is loaded like any other, so that its calls are known.
type Snippets struct {
	Purpose
	// Judged is set when the request names the directory. Otherwise its findings are not shown.
	Judged bool
	// top is the directory that has the evidence: this one, or one above it.
	top string
}

// Alternatives reports whether the files cannot be run together, wherever they are put.
func (s *Snippets) Alternatives() bool { return s.Purpose == repeatingFiles }

// Hides reports whether a directory holds snippets that the request does not name.
func (w *Workspace) Hides(dir string) bool { return w.Snippets[dir] != nil && !w.Snippets[dir].Judged }

// findSnippets finds the directories that look like snippets, and that only snippets call.
func (l *loader) findSnippets(sets []*fileSet) {
	var used []string
	for _, set := range sets {
		if snippets := l.evidenceOfSnippets(set); snippets != nil {
			l.Snippets[set.dir] = snippets
		} else {
			used = append(used, set.callees...)
		}
	}
	for dir := range reachable(used, func(dir string) []string { return l.fileSet(dir).callees }) {
		delete(l.Snippets, dir)
	}
	for dir, snippets := range l.Snippets {
		l.fileSet(dir).purpose = snippets.Purpose
	}
}

var (
	goldenName  = regexp.MustCompile(`(?i)^(goldens?|expected)([-_]?(cop(y|ies)|data|files?|outputs?|results?|tests?))?$`)
	snippetName = regexp.MustCompile(`(?i)^((code[-_]?)?snippets?|mixins?|(listing|snippet)[-_ ]?\d.*)$`)
)

// docsDirs names the directories under examples/ from which a provider's documentation is generated.
var docsDirs = []string{
	"actions", "data-sources", "ephemeral-resources", "functions", "guides", "list-resources", "provider", "resources",
}

// evidenceOfSnippets returns nil if there is none, or if there is better evidence of a root.
func (l *loader) evidenceOfSnippets(set *fileSet) *Snippets {
	if set.unit != nil || len(set.files) == 0 || l.usedByTerragrunt[set.dir] {
		return nil
	}
	root, isRoot := l.evidenceOfRoot(set)
	// A generator writes a backend and values into its output. It writes no lock file and no state.
	mayBeOutput := (root == withBackend || root == withValues) &&
		l.lockInUse(set.dir, addrs.Terraform) == nil && !l.hasState(set.dir)
	for _, dir := range slices.Backward(l.dirsUpFrom(set.dir)) {
		switch name := filepath.Base(dir); {
		case goldenName.MatchString(name) && (!isRoot || mayBeOutput && dir != set.dir):
			return &Snippets{Purpose: goldenOutput, top: dir}
		case isRoot:
		case snippetName.MatchString(name):
			return &Snippets{Purpose: namedSnippets, top: dir}
		case slices.Contains(docsDirs, name) && l.isProviderDocs(filepath.Dir(dir), set):
			return &Snippets{Purpose: providerDocs, top: dir}
		}
	}
	switch {
	case isRoot:
		return nil
	case l.cache.filesRepeat(set.modules[0]):
		return &Snippets{Purpose: repeatingFiles, top: set.dir}
	case l.needsContext(set):
		return &Snippets{Purpose: lacksContext, top: set.dir}
	}
	return nil
}

// isProviderDocs reports whether a directory is the examples/ of a provider, going by the Go module beside it,
// or by the names that the documentation generator wants for the files of a set in it.
func (l *loader) isProviderDocs(examples string, set *fileSet) bool {
	if filepath.Base(examples) != "examples" {
		return false
	}
	if len(set.files) == 1 && (set.files[0].Name == "resource.tf" || set.files[0].Name == "data-source.tf") {
		return true
	}
	goMod, err := l.Store.Read(filepath.Join(filepath.Dir(examples), "go.mod"))
	return err == nil && (goMod.Contains("/terraform-plugin-") || goMod.Contains("/terraform-provider-"))
}

// filesRepeat reports whether a module's files are alternatives. One repeated block may be a slip, so it takes
// three files that configure the same provider, or that most of the files with resources repeat another file.
// A file repeats another if half of its resources and calls do, or if one does and the file stands alone.
func filesRepeat(m *configs.Module) bool {
	type file struct {
		addresses   []string
		standsAlone bool
	}
	var files []file
	filesWith := map[string]int{}
	for _, parsed := range m.Files {
		if configs.IsOverride(parsed.Name) {
			continue
		}
		var f file
		declared := map[string]bool{}
		for _, block := range parsed.Doc.Blocks {
			address := block.Type + " " + block.Label(0) + " " + block.Label(1)
			switch block.Type {
			case "resource", "data", "module":
				f.addresses, declared[address] = append(f.addresses, address), true
			case "provider":
				f.standsAlone = true
				declared[address] = declared[address] || block.Attribute("alias") == nil
			case "terraform":
				f.standsAlone = f.standsAlone || block.Block("required_providers") != nil
			}
		}
		for address, isDeclared := range declared {
			if isDeclared {
				filesWith[address]++
			}
			if filesWith[address] == 3 && strings.HasPrefix(address, "provider ") {
				return true
			}
		}
		if len(f.addresses) > 0 {
			files = append(files, f)
		}
	}
	repeating := 0
	for _, f := range files {
		repeats := len(slices.DeleteFunc(slices.Clone(f.addresses), func(a string) bool { return filesWith[a] == 1 }))
		if repeats > 0 && (f.standsAlone || 2*repeats >= len(f.addresses)) {
			repeating++
		}
	}
	return repeating >= 2 && 2*repeating > len(files)
}

// needsContext reports whether files are meant to be copied into another directory: they call a directory that
// does not exist, pass it variables although they declare none, and have no terraform block.
func (l *loader) needsContext(set *fileSet) bool {
	m := set.modules[0]
	if len(m.Variables) > 0 || len(m.TerraformBlocks) > 0 || m.MayHide("") {
		return false
	}
	return slices.ContainsFunc(m.ModuleCalls, func(call *configs.ModuleCall) bool {
		return call.Source != nil && call.Source.Constant && strings.Contains(call.Block.Range().Text(), "var.") &&
			l.locateCall(set, call.Source.Text).Fault == MissingDirectory
	})
}

// selectSnippets marks the snippets that a request names as judged, and takes the others out of its targets.
// A path above the evidence, such as the repository's top, does not name them.
func (l *loader) selectSnippets(s selection, targets map[string]bool) {
	named := selection{dirs: s.dirs, files: s.files}.bases()
	for _, dir := range slices.Sorted(maps.Keys(l.Snippets)) {
		snippets := l.Snippets[dir]
		names := func(tree string) bool { return vfs.Within(snippets.top, tree) && vfs.Within(tree, dir) }
		snippets.Judged = !l.request.SkipSnippets && (slices.Contains(named, dir) || slices.ContainsFunc(s.trees, names))
		if targets[dir] && !snippets.Judged {
			delete(targets, dir)
			l.skip(dir, finding.SkippedSnippets, snippets.Reason)
		}
	}
}
