// Package ansible reads the files and commands through which Ansible takes over from Terraform. It runs nothing.
package ansible

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/text"
)

// Collection is the Ansible collection that has the inventory plugins.
const Collection = "cloud.terraform"

// A Plugin is the full name of an inventory plugin.
type Plugin string

// The plugins of the Collection.
const (
	ProviderPlugin Plugin = Collection + ".terraform_provider"
	StatePlugin    Plugin = Collection + ".terraform_state"
)

// SearchOption makes a plugin look into child modules.
const SearchOption = "search_child_modules"

// Options returns what the plugin reads in any release from 1.1.0 to 4.0.0, or nil for any other plugin.
// Origin: ansible-collections/cloud.terraform plugins/inventory.
func (p Plugin) Options() []string {
	switch p {
	case ProviderPlugin:
		return []string{"project_path", "state_file", SearchOption, "binary_path"}
	case StatePlugin:
		return []string{
			"backend_type", "backend_config", "backend_config_files", SearchOption, "binary_path", "hostnames",
			"provider_mapping", "compose", "groups", "keyed_groups", "strict", "leading_separator", "use_extra_vars",
		}
	}
	return nil
}

// An Inventory is a YAML file that names one of the plugins.
type Inventory struct {
	Plugin Plugin
	// PluginRange is where it names it.
	PluginRange text.Range

	*document
}

// templateMark matches what Jinja, templatefile() or envsubst would fill in, outside a comment line.
var templateMark = regexp.MustCompile(`(?m)^[^#\n]*(\{\{|\{%|\$\{|%\{)`)

// parseInventory returns nil for any other file, and for a template.
func parseInventory(file *text.File) *Inventory {
	if len(file.Bytes) > maxYAMLSize || !file.Contains(Collection+".terraform_") || templateMark.Match(file.Bytes) {
		return nil
	}
	doc := parseYAML(file)
	if doc == nil {
		return nil
	}
	plugin, named := doc.get("plugin")
	if !named || Plugin(plugin.value.Value).Options() == nil {
		return nil
	}
	at, _ := doc.rangeOf(plugin.value)
	return &Inventory{Plugin: Plugin(plugin.value.Value), PluginRange: at, document: doc}
}

// A Key is a top-level key of an inventory that its plugin does not know.
type Key struct {
	Name  string
	Range text.Range
	// OptionOf is the other plugin, if that has such an option. Nearest is the plugin's own option that is likely meant, or "".
	OptionOf Plugin
	Nearest  string
}

func newKey(name string, at text.Range, plugin Plugin) Key {
	key, options := Key{Name: name, Range: at}, plugin.Options()
	for _, other := range []Plugin{ProviderPlugin, StatePlugin} {
		if slices.Contains(other.Options(), name) {
			key.OptionOf = other
		}
	}
	inName := slices.DeleteFunc(plugin.Options(), func(option string) bool { return !strings.Contains(name, option) })
	key.Nearest = cmp.Or(text.NearestWord(name, inName), text.SuggestWord(name, options))
	return key
}

const mergeKey = "<<"

// UnknownKeys returns the keys that the plugin ignores, except those that define a YAML anchor for the others.
func (i *Inventory) UnknownKeys() []Key {
	var unknown []Key
	for _, p := range i.pairs() {
		name := p.key.Value
		known := name == "plugin" || name == mergeKey || slices.Contains(i.Plugin.Options(), name)
		if p.key.Kind == yaml.ScalarNode && !known && !hasAnchor(p.value) {
			at, _ := i.rangeOf(p.key)
			unknown = append(unknown, newKey(name, at, i.Plugin))
		}
	}
	return unknown
}

func hasAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, hasAnchor)
}

// MissingOptions returns what the plugin requires and does not get, in the words of messages.
func (i *Inventory) MissingOptions() []string {
	has := func(key string) bool {
		p, found := i.get(key)
		return found && p.value.ShortTag() != "!!null"
	}
	if i.Plugin != StatePlugin || has(mergeKey) {
		return nil
	}
	var missing []string
	if !has("backend_type") {
		missing = append(missing, "backend_type")
	}
	if !has("backend_config") && !has("backend_config_files") {
		missing = append(missing, "backend_config or backend_config_files")
	}
	return missing
}

// HasWrongName reports whether the plugin refuses the file for its name.
// A file under templates or files may get any name when Ansible copies it.
func (s Source) HasWrongName() bool {
	dir := filepath.Base(filepath.Dir(s.Path))
	return s.Plugin == StatePlugin && dir != "templates" && dir != "files" &&
		!strings.HasSuffix(s.Path, "terraform_state.yml") && !strings.HasSuffix(s.Path, "terraform_state.yaml")
}

// skipsChildModules returns the value of the ProviderPlugin's SearchOption, if that is false.
func (i *Inventory) skipsChildModules() (text.Range, bool) {
	p, found := i.get(SearchOption)
	falseWords := []string{"false", "no", "off", "n", "f", "0"}
	if !found || i.Plugin != ProviderPlugin || !slices.Contains(falseWords, strings.ToLower(p.value.Value)) {
		return text.Range{}, false
	}
	return i.rangeOf(p.value)
}

// projectPaths returns the directories that the ProviderPlugin reads, relative to where Ansible is started.
func (i *Inventory) projectPaths() []string {
	p, found := i.get("project_path")
	if _, merges := i.get(mergeKey); !found && !merges {
		return []string{"."}
	} else if !found {
		return nil
	}
	var paths []string
	for _, node := range append([]*yaml.Node{p.value}, p.value.Content...) {
		if node.Kind == yaml.ScalarNode && !strings.HasPrefix(node.Value, "/") {
			paths = append(paths, filepath.FromSlash(node.Value))
		}
	}
	return paths
}
