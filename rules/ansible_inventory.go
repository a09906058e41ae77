package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/ansible"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_ansible_inventory",
	Summary: "An inventory will give Ansible no hosts, or not the intended ones",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkAnsibleInventory,
})

func checkAnsibleInventory(p *Pass) {
	for _, s := range ansible.Sources(p.Graph) {
		faults := unreadableInventory(p.Graph, s)
		for _, key := range s.UnknownKeys() {
			faults = append(faults, describeUnknownOption(s.Plugin, key))
		}
		if option, hosts := s.SkippedHosts(p.Graph); len(hosts) > 0 {
			faults = append(faults, describeSkippedHosts(option, hosts))
		}
		for _, f := range faults {
			f.Severity, f.Dir = finding.Warning, s.SelectedDir
			p.ReportOutside(f)
		}
	}
	for _, m := range p.Modules {
		for _, idle := range ansible.IdlePlaybooks(m) {
			p.Report(m, describeIdlePlaybook(idle), idle.Root)
		}
	}
}

func describeIdlePlaybook(idle ansible.IdlePlaybook) finding.Finding {
	address := idle.Resource.Address()
	f := finding.Finding{
		Severity: finding.Warning, Subject: address, Range: idle.Playbook, Label: "this playbook skips the host",
		Message: fmt.Sprintf("no play targets the host of %s: the playbook is for %s", address, list(idle.Targets, "and")),
		Help: "The resource builds its own inventory from its name and groups, and reads no ansible_host. " +
			"Add the play's group to its groups.\nA play that matches no host exits 0, so the apply succeeds.",
	}
	for _, hosts := range idle.Plays {
		f.Related = append(f.Related, related(hosts, "the hosts of a play"))
	}
	return f
}

// unreadableInventory returns a finding for each reason why Ansible cannot read the inventory at all.
func unreadableInventory(g *wiring.Graph, s ansible.Source) []finding.Finding {
	var faults []finding.Finding
	if name := filepath.Base(s.Path); s.HasWrongName() {
		better := strings.TrimSuffix(name, filepath.Ext(name)) + ".terraform_state.yml"
		faults = append(faults, finding.Finding{
			Subject: "name", Message: fmt.Sprintf("%s will not read a file named %q", s.Plugin, name),
			Help: fmt.Sprintf("Its name must end in terraform_state.yml or terraform_state.yaml, as %q does.", better),
		})
	}
	if missing := s.MissingOptions(); len(missing) > 0 {
		faults = append(faults, finding.Finding{
			Subject: "backend", Message: fmt.Sprintf("%s needs %s", s.Plugin, strings.Join(missing, ", and ")),
			Help: "Give it the type and the settings of the root's backend.",
		})
	}
	if key, disabled := s.DisabledBy(); disabled {
		faults = append(faults, finding.Finding{
			Subject: "disabled", Message: fmt.Sprintf("ansible.cfg enables neither %s nor auto", s.Plugin),
			Help:    "Add either to enable_plugins.",
			Related: []finding.Related{related(key, "only these plugins are tried")},
		})
	}
	if nearest, undeclared := s.Undeclared(); undeclared {
		faults = append(faults, describeUndeclaredCollection(g, s, nearest))
	}
	for i, f := range faults {
		faults[i].Range, faults[i].Label = s.PluginRange, cmp.Or(f.Label, "the plugin")
		faults[i].Help += "\nAnsible only warns of an inventory that it cannot read: the play matches no host and exits 0."
	}
	return faults
}

func describeUndeclaredCollection(g *wiring.Graph, s ansible.Source, nearest *ansible.CollectionList) finding.Finding {
	const install = "ansible-galaxy collection install "
	f := finding.Finding{
		Subject: "collection", Label: "this needs the collection",
		Message: "nothing in the repository declares the collection " + ansible.Collection,
		Help:    "It comes with neither Ansible nor the provider. ",
	}
	if nearest == nil {
		f.Help += "List it under collections in a requirements.yml, and install it:\n  " + install + ansible.Collection
		return f
	}
	command := install + "-r " + g.FromTop(nearest.Key.File.Path)
	f.Help += "Add it to the list, then install it:\n  " + command
	f.Related = []finding.Related{related(nearest.Key, "this list leaves it out")}
	if addition, ok := nearest.Addition(); ok {
		// tflint shows the title of a safe fix instead of the help, so the title must name the command too.
		title := fmt.Sprintf("add %s to the list; then run %s", ansible.Collection, command)
		f.Fix = new(rewrite.Plan).Add(addition).Fix(title, nearest.Serves(s))
	}
	return f
}

func describeUnknownOption(plugin ansible.Plugin, key ansible.Key) finding.Finding {
	var advice string
	if key.OptionOf != "" {
		advice = fmt.Sprintf("That is an option of %s.", key.OptionOf)
	} else if key.Nearest != "" {
		advice = fmt.Sprintf("The nearest is %q.", key.Nearest)
	}
	return finding.Finding{
		Subject: "option " + key.Name, Range: key.Range, Label: "ignored without a word",
		Message: fmt.Sprintf("%s has no option %.80q", plugin, key.Name),
		Help:    lines(advice, fmt.Sprintf("Its options are %s.", strings.Join(plugin.Options(), ", "))),
	}
}

func describeSkippedHosts(value text.Range, skipped []*wiring.Resource) finding.Finding {
	var hosts []finding.Related
	for _, host := range skipped {
		hosts = append(hosts, related(host.Config.Block.Header, "this host is in a child module"))
	}
	return finding.Finding{
		Subject: "children", Range: value, Label: "child modules are not searched", Related: hosts,
		Message: "this inventory is empty: every ansible_host is in a child module",
		Help:    "Set search_child_modules to true, which is the default since release 2.0.0 of the collection.",
		Fix:     new(rewrite.Plan).Add(text.Replace(value, "true")).Fix("set search_child_modules to true", true),
	}
}
