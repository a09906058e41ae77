package ansible

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// vendorDir is the directory of installed collections, by namespace and name.
const vendorDir = "ansible_collections"

var (
	// collectionName matches the collection's name, Git address or archive, but not the name of one of its plugins.
	collectionName = regexp.MustCompile(`\bcloud\.terraform(\.git|[^.\w]|\.?$|\.\s)|\bcloud-terraform-\d`)
	// manifestKey matches a top-level key of requirements.yml, galaxy.yml or execution-environment.yml.
	manifestKey = regexp.MustCompile(`(?m)^[\x{FEFF}{]?["']?(collections|dependencies)["']?\s*:`)
	comment     = regexp.MustCompile(`(?m)(^|[ \t\x{FEFF}])#.*`)
)

// declares reports whether a file installs or requires the Collection.
// It reads text rather than YAML, so that a script, a template or a broken file counts too.
func declares(file *text.File) bool {
	if !file.Contains(Collection) && !file.Contains("cloud-terraform") {
		return false
	}
	content := comment.ReplaceAll(file.Bytes, nil)
	return collectionName.Match(content) &&
		(file.Contains("galaxy") || manifestKey.Match(content) || isRequirements(filepath.Base(file.Path)))
}

func isRequirements(name string) bool {
	return isYAML(name) && containsAny(name, "requirements", "collections")
}

// mayDeclare tells by its name whether a file is worth opening.
func mayDeclare(name string) bool {
	switch filepath.Ext(name) {
	case "", ".yml", ".yaml", ".sh", ".bash", ".ps1", ".mk", ".py",
		".tf", ".tofu", ".hcl", ".tftpl", ".tpl", ".j2", ".toml", ".ini", ".md", ".rst", ".txt", ".nix":
		return true
	}
	return containsAny(name, "dockerfile", "containerfile", "jenkinsfile", "devcontainer", "package.json", ".tf.json")
}

// Undeclared reports whether nothing in the repository declares the Collection.
// It also returns the list of collections that is nearest to the inventory, or nil.
func (s Source) Undeclared() (nearest *CollectionList, undeclared bool) {
	// The usual files come first, which saves most repositories the search of all files.
	r, usual := s.repository, []string{"requirements.yml", "requirements.yaml", "collections/requirements.yml"}
	for _, dir := range r.upwards(filepath.Dir(s.Path)) {
		for _, name := range usual {
			if file := r.read(filepath.Join(dir, name)); file != nil && declares(file) {
				return nil, false
			}
		}
	}
	if r.declared() || len(r.lists) == 0 {
		return nil, !r.declared()
	}
	shared := func(l *CollectionList) int { return len(vfs.CommonDir([]string{l.Key.File.Path, s.Path})) }
	return slices.MinFunc(r.lists, func(a, b *CollectionList) int {
		return cmp.Or(shared(b)-shared(a), len(a.Key.File.Path)-len(b.Key.File.Path))
	}), true
}

// declaredInDir enters hidden and Git-ignored directories too: CI settings and installed collections are there.
func (r *repository) declaredInDir(dir string) (declared bool) {
	entries, _ := r.store.List(dir)
	return slices.ContainsFunc(entries, func(entry vfs.DirEntry) bool {
		switch path := filepath.Join(dir, entry.Name); {
		case entry.Name == vendorDir:
			return r.store.Exists(filepath.Join(path, "cloud", "terraform"))
		case entry.Dir:
			skipped := []string{".git", ".terraform", ".terragrunt-cache", "node_modules", "site-packages"}
			return !slices.Contains(skipped, entry.Name) && r.declaredInDir(path)
		default:
			return mayDeclare(entry.Name) && r.declaredInFile(path)
		}
	})
}

// declaredInFile is also true for a requirements file that cannot be read. It records any list of collections.
func (r *repository) declaredInFile(path string) (declared bool) {
	name, file := filepath.Base(path), r.read(path)
	switch {
	case file == nil:
		return isRequirements(name)
	case declares(file):
		return true
	case !isRequirements(name):
		return false
	}
	if list := parseCollectionList(file); list != nil {
		r.lists = append(r.lists, list)
	}
	// A template or UTF-16 may have the name without showing it.
	return strings.Contains(name, "requirements") && (templateMark.Match(file.Bytes) || file.Contains("\x00"))
}

// A CollectionList is the collections key of a requirements file.
type CollectionList struct {
	Key text.Range

	doc   *document
	items *yaml.Node
}

// parseCollectionList returns nil for a file that has no such list.
func parseCollectionList(file *text.File) *CollectionList {
	doc := parseYAML(file)
	if doc == nil {
		return nil
	}
	p, found := doc.get("collections")
	if !found || p.value.Kind != yaml.SequenceNode && p.value.ShortTag() != "!!null" {
		return nil
	}
	key, _ := doc.rangeOf(p.key)
	return &CollectionList{Key: key, doc: doc, items: p.value}
}

// Serves reports whether the list is clearly that of the Ansible project which has the inventory.
func (l *CollectionList) Serves(inventory Source) bool {
	dir := filepath.Dir(l.Key.File.Path)
	for _, usual := range []string{"collections", "ansible"} {
		if filepath.Base(dir) == usual {
			dir = filepath.Dir(dir)
		}
	}
	return vfs.Within(dir, inventory.Path)
}

// Addition returns the edit that makes the Collection the list's first item, in the style of the others.
func (l *CollectionList) Addition() (text.Edit, bool) {
	file, start := l.Key.File, l.doc.start(l.items)
	item := "name: " + Collection
	if len(l.items.Content) > 0 && l.items.Content[0].Kind == yaml.ScalarNode {
		item = Collection
	}
	var addition text.Edit
	if l.items.Style&yaml.FlowStyle != 0 && start < len(file.Bytes) {
		addition = text.Replace(file.Range(start+1, start+1), Collection)
		if len(l.items.Content) > 0 {
			addition.Text += ", "
		}
	} else {
		indent := 2
		if len(l.items.Content) > 0 {
			indent = l.items.Column - 1
		}
		keyLine := file.Line(l.Key.StartPosition().Line)
		addition = text.Replace(keyLine.Tail(), file.LineEnd()+strings.Repeat(" ", indent)+"- "+item)
	}
	// YAML has many spellings of a list, so the result is read back.
	after := parseCollectionList(&text.File{Bytes: text.Change{Before: file, Edits: []text.Edit{addition}}.After()})
	return addition, after != nil && len(after.items.Content) == len(l.items.Content)+1
}
