package ansible

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// vendorDir holds installed collections, by namespace and name.
const vendorDir = "ansible_collections"

var (
	// collectionName matches the collection as a name, a Git address or an archive, but not as the start of a plugin's name.
	collectionName = regexp.MustCompile(`\bcloud\.terraform(\.git|[^.\w]|\.?$|\.\s)|\bcloud-terraform-\d`)
	// manifestKey matches the top of requirements.yml, galaxy.yml and execution-environment.yml. A play has its keys indented.
	manifestKey = regexp.MustCompile(`(?m)^[\x{FEFF}{]?["']?(collections|dependencies)["']?\s*:`)
	comment     = regexp.MustCompile(`(?m)(^|[ \t\x{FEFF}])#.*`)
)

// declares reads text rather than YAML, so that a script, a template or a broken file counts too.
func declares(file *text.File) bool {
	if !file.Contains(Collection) && !file.Contains("cloud-terraform") {
		return false
	}
	content := comment.ReplaceAll(file.Bytes, nil)
	return collectionName.Match(content) && (file.Contains("galaxy") || manifestKey.Match(content) || isRequirements(filepath.Base(file.Path)))
}

func isRequirements(name string) bool {
	return isYAML(name) && containsAny(name, "requirements", "collections")
}

// mayDeclare tells by its name whether a file is worth opening.
func mayDeclare(name string) bool {
	switch filepath.Ext(name) {
	case "", ".yml", ".yaml", ".sh", ".bash", ".ps1", ".mk", ".py", ".tf", ".tofu", ".hcl", ".tftpl", ".tpl", ".j2", ".toml", ".ini", ".md", ".rst", ".txt", ".nix":
		return true
	}
	return containsAny(name, "dockerfile", "containerfile", "jenkinsfile", "devcontainer", "package.json", ".tf.json")
}

// A survey is what a whole repository says of the collection.
type survey struct {
	// declared is also set when a requirements file cannot be read.
	declared bool
	lists    []*List
}

// Undeclared reports whether nothing in the repository declares the collection.
// It also returns the list of collections that is nearest to the inventory, or nil.
func (t *Tree) Undeclared(inventory Found) (nearest *List, undeclared bool) {
	// The usual places come first, which spares a sound repository the walk.
	for _, dir := range t.upwards(filepath.Dir(inventory.At)) {
		for _, name := range []string{"requirements.yml", "requirements.yaml", filepath.Join("collections", "requirements.yml")} {
			if file := t.read(filepath.Join(dir, name)); file != nil && declares(file) {
				return nil, false
			}
		}
	}
	if t.survey == nil {
		t.survey = &survey{}
		t.survey.declared = t.surveyDir(t.top)
	}
	if t.survey.declared || len(t.survey.lists) == 0 {
		return nil, !t.survey.declared
	}
	shared := func(l *List) int { return len(vfs.CommonDir([]string{l.Key.File.Path, inventory.At})) }
	return slices.MinFunc(t.survey.lists, func(a, b *List) int {
		if closer := shared(b) - shared(a); closer != 0 {
			return closer
		}
		return len(a.Key.File.Path) - len(b.Key.File.Path)
	}), true
}

// surveyDir enters hidden and Git-ignored directories too: CI settings and installed collections are there.
func (t *Tree) surveyDir(dir string) (declared bool) {
	entries, _ := t.store.List(dir)
	return slices.ContainsFunc(entries, func(entry vfs.DirEntry) bool {
		switch path := filepath.Join(dir, entry.Name); {
		case entry.Name == vendorDir:
			return t.store.Exists(filepath.Join(path, "cloud", "terraform"))
		case entry.Dir:
			return !slices.Contains([]string{".git", ".terraform", ".terragrunt-cache", "node_modules", "site-packages"}, entry.Name) && t.surveyDir(path)
		default:
			return mayDeclare(entry.Name) && t.surveyFile(path)
		}
	})
}

func (t *Tree) surveyFile(path string) (declared bool) {
	name, file := filepath.Base(path), t.read(path)
	switch {
	case file == nil:
		return isRequirements(name)
	case declares(file):
		return true
	case !isRequirements(name):
		return false
	}
	if list := ParseList(file); list != nil {
		t.survey.lists = append(t.survey.lists, list)
	}
	// A template or UTF-16 may hold the name without showing it.
	return strings.Contains(name, "requirements") && (templateMark.Match(file.Bytes) || file.Contains("\x00"))
}
