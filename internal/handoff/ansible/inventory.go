// Package ansible reads the files and commands through which Ansible takes over from Terraform. It runs nothing.
package ansible

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/text"
)

// Collection is what holds the inventory plugins.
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

// Options holds what each plugin reads in any release from 1.1.0 to 4.0.0.
// Origin: ansible-collections/cloud.terraform plugins/inventory.
var Options = map[Plugin][]string{
	ProviderPlugin: {"plugin", "project_path", "state_file", SearchOption, "binary_path"},
	StatePlugin: {
		"plugin", "backend_type", "backend_config", "backend_config_files", SearchOption, "binary_path", "hostnames", "provider_mapping",
		"compose", "groups", "keyed_groups", "strict", "leading_separator", "use_extra_vars",
	},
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

// ParseInventory returns nil for any other file, and for a template.
func ParseInventory(file *text.File) *Inventory {
	if len(file.Bytes) > maxYAMLSize || !file.Contains(Collection+".terraform_") || templateMark.Match(file.Bytes) {
		return nil
	}
	doc := parseYAML(file)
	if doc == nil {
		return nil
	}
	plugin, named := doc.get("plugin")
	if !named || Options[Plugin(plugin.value.Value)] == nil {
		return nil
	}
	place, _ := doc.place(plugin.value)
	return &Inventory{Plugin: Plugin(plugin.value.Value), PluginRange: place, document: doc}
}

// A Key is a top-level key of an inventory.
type Key struct {
	Name  string
	Range text.Range
}

const mergeKey = "<<"

// UnknownKeys returns the keys that the plugin ignores, except those that hold an anchor for the others.
func (i *Inventory) UnknownKeys() []Key {
	var unknown []Key
	for _, p := range i.pairs() {
		if name := p.key.Value; p.key.Kind == yaml.ScalarNode && name != mergeKey && !slices.Contains(Options[i.Plugin], name) && !holdsAnchor(p.value) {
			place, _ := i.place(p.key)
			unknown = append(unknown, Key{name, place})
		}
	}
	return unknown
}

func holdsAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, holdsAnchor)
}

// MissingOptions returns what the plugin requires and does not get, as a sentence names it.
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

// RefusesName reports whether the plugin will not read a file that is found at this path.
// One in a directory from which Ansible copies files may get any name.
func (i *Inventory) RefusesName(path string) bool {
	dir := filepath.Base(filepath.Dir(path))
	return i.Plugin == StatePlugin && dir != "templates" && dir != "files" &&
		!strings.HasSuffix(path, "terraform_state.yml") && !strings.HasSuffix(path, "terraform_state.yaml")
}

// SkipsChildModules returns the value that keeps the ProviderPlugin out of child modules, which it searches by default.
func (i *Inventory) SkipsChildModules() (text.Range, bool) {
	p, found := i.get(SearchOption)
	if !found || i.Plugin != ProviderPlugin || !slices.Contains([]string{"false", "no", "off", "n", "f", "0"}, strings.ToLower(p.value.Value)) {
		return text.Range{}, false
	}
	return i.place(p.value)
}

// ProjectPaths returns the directories that the ProviderPlugin reads, relative to where Ansible is started.
func (i *Inventory) ProjectPaths() []string {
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
