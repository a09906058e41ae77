package ansible

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An IdlePlaybook is an ansible_playbook resource whose host no play of its playbook targets.
//
// The resource writes an inventory of its own from its name and groups, and reads no ansible_host.
// Origin: ansible/terraform-provider-ansible, provider/resource_playbook.go and providerutils/utils.go.
type IdlePlaybook struct {
	Resource *wiring.Resource
	// Playbook is the argument that names the file, and Plays has the hosts of each play in it.
	Playbook text.Range
	Plays    []text.Range
	// Targets lists the groups and hosts that the plays ask for.
	Targets []string
	// Root is where the path of the playbook starts.
	Root *wiring.Root
}

// defaultGroup is the group of a host that is given none.
const defaultGroup = "default"

// IdlePlaybooks returns the ansible_playbook resources of a module that surely do nothing to their host.
func IdlePlaybooks(m *wiring.Module) []IdlePlaybook {
	var idle []IdlePlaybook
	for _, resource := range resourcesOfType(m, "ansible_playbook") {
		block := resource.Config.Block
		playbook, isWrapped := block.Attribute("playbook"), block.Attribute("ansible_playbook_binary") != nil
		h, known := hostOf(m, block)
		if playbook == nil || isWrapped || !known || eval.HasNoInstance(m.Scope(), block) {
			continue
		}
		for _, root := range m.Roots {
			name, _ := m.ScopeIn(root).String(&playbook.Value)
			file, ok := m.ScopeIn(root).Read(name)
			if !ok {
				continue
			}
			if plays, targets := readPlays(file.File); len(plays) > 0 && !slices.ContainsFunc(targets, h.mayMatch) {
				idle = append(idle, IdlePlaybook{resource, playbook.Value.Range, plays, targets, root})
			}
		}
	}
	return idle
}

// readPlays returns the hosts of each play, and the names in them that select hosts.
// It returns nothing unless every play has hosts that are written out.
func readPlays(file *text.File) (plays []text.Range, targets []string) {
	list := parseNode(file)
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil, nil
	}
	for _, node := range list.Content {
		if node.Kind != yaml.MappingNode {
			return nil, nil
		}
		play := &document{file, node}
		hosts, ok := play.get("hosts")
		if !ok {
			return nil, nil
		}
		selected := selectedBy(hosts.value)
		if len(selected) == 0 {
			return nil, nil
		}
		at, _ := play.rangeOf(hosts.key)
		plays, targets = append(plays, at), append(targets, selected...)
	}
	return plays, slices.Compact(slices.Sorted(slices.Values(targets)))
}

// plainPattern matches a pattern without variables, regular expressions or subscripts.
var plainPattern = regexp.MustCompile(`^[\w.*?!&:, -]+$`)

// selectedBy returns the names of a pattern, or of a list of them, without those that only narrow it.
func selectedBy(hosts *yaml.Node) []string {
	patterns := []*yaml.Node{hosts}
	if hosts.Kind == yaml.SequenceNode {
		patterns = hosts.Content
	}
	var names []string
	for _, pattern := range patterns {
		if pattern.Kind != yaml.ScalarNode || !plainPattern.MatchString(pattern.Value) || strings.Contains(pattern.Value, "::") {
			return nil
		}
		names = append(names, strings.FieldsFunc(pattern.Value, func(r rune) bool { return strings.ContainsRune(":, ", r) })...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name[0] == '!' || name[0] == '&' })
}

// A host is the one entry of the inventory that an ansible_playbook writes.
type host struct {
	// names has its groups, and its name if that is known.
	names []string
	// mayBeNamed reports whether a name that is not known could be this one.
	mayBeNamed func(string) bool
}

var (
	plainName = regexp.MustCompile(`^[\w.-]+$`)
	// addressAttribute matches the attributes that hold an IP address or a full domain name.
	addressAttribute = regexp.MustCompile(`(^|_)(ip|ipv4|ip_address|ipv4_address|ip_v4|dns|fqdn)$`)
	// word matches what is no address and no pattern for one.
	word = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
)

func hostOf(m *wiring.Module, block *syntax.Block) (h host, known bool) {
	name := block.Attribute("name")
	h.names, known = groupsOf(m, block)
	if name == nil || !known {
		return h, false
	}
	if len(h.names) == 0 {
		h.names = []string{defaultGroup}
	}
	value, declared := &name.Value, []string(nil)
	for _, other := range resourcesOfType(m, "ansible_host") {
		groups, _ := groupsOf(m, other.Config.Block)
		declared = append(declared, groups...)
		own := other.Config.Block.Attribute("name")
		if own != nil && slices.Equal(eval.Steps(&name.Value), []string{"ansible_host", other.Config.Name, "name"}) {
			value = &own.Value
		}
	}
	steps := eval.Steps(value)
	isAddress := len(steps) > 0 && addressAttribute.MatchString(steps[len(steps)-1]) && steps[0] != "var"
	written, nameKnown := m.Scope().String(value)
	if nameKnown {
		h.names = append(h.names, written)
	}
	h.mayBeNamed = func(target string) bool {
		return !nameKnown && !slices.Contains(declared, target) && (!isAddress || !word.MatchString(target))
	}
	// The provider writes the names into an INI file as they are, where other characters have meanings.
	return h, !slices.ContainsFunc(h.names, func(name string) bool { return !plainName.MatchString(name) })
}

func groupsOf(m *wiring.Module, block *syntax.Block) (groups []string, known bool) {
	argument := block.Attribute("groups")
	if argument == nil {
		return nil, true
	}
	list := m.Scope().Value(&argument.Value)
	if !list.IsWhollyKnown() || list.IsNull() || !list.CanIterateElements() {
		return nil, false
	}
	for _, element := range list.Elements() {
		group, _ := eval.AsString(element)
		groups = append(groups, group)
	}
	return groups, true
}

// mayMatch reports whether a name in a play may select the host.
// A play for localhost counts too: it runs without an inventory, and may add hosts.
func (h host) mayMatch(target string) bool {
	// Ansible can be set to replace these in the names of groups.
	normal := strings.NewReplacer("-", "_", ".", "_").Replace
	matches := func(name string) bool {
		matched, _ := path.Match(normal(target), normal(name))
		return matched
	}
	always := []string{"all", "ungrouped", "localhost", "127.0.0.1"}
	return slices.ContainsFunc(slices.Concat(always, h.names), matches) || h.mayBeNamed(target)
}
