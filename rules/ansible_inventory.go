package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/ansible"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_ansible_inventory",
	Summary: "A cloud.terraform inventory will give Ansible no hosts, or not the intended ones",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkAnsibleInventory,
})

const silentFailureHelp = "Ansible only warns of an inventory that it cannot read: the play matches no host and exits 0."

func checkAnsibleInventory(p *Pass) {
	tree := ansible.NewTree(p.Store, p.Repository)
	for _, inventory := range tree.Selected(p.Graph) {
		faults := slices.Concat(
			unreadableInventory(tree, inventory), undeclaredCollection(p.Graph, tree, inventory),
			unknownOptions(inventory), hiddenHosts(p.Graph, tree, inventory))
		for _, f := range faults {
			f.Severity, f.Dir = finding.Warning, inventory.LedBy
			p.ReportOutside(f)
		}
	}
}

func unreadableInventory(tree *ansible.Tree, inventory ansible.Found) []finding.Finding {
	var faults []finding.Finding
	add := func(subject, message, help string, ends ...finding.Related) {
		faults = append(faults, finding.Finding{
			Subject: subject, Range: inventory.PluginRange, Label: "the plugin", Message: message, Help: lines(help, silentFailureHelp), Related: ends,
		})
	}
	if name := filepath.Base(inventory.At); inventory.RefusesName(inventory.At) {
		add("name", fmt.Sprintf("%s will not read a file named %q", inventory.Plugin, name),
			fmt.Sprintf("Its name must end in terraform_state.yml or terraform_state.yaml, as %q does.", strings.TrimSuffix(name, filepath.Ext(name))+".terraform_state.yml"))
	}
	if missing := inventory.MissingOptions(); len(missing) > 0 {
		add("backend", fmt.Sprintf("%s needs %s", inventory.Plugin, strings.Join(missing, ", and ")), "Give it the type and the settings of the root's backend.")
	}
	if key, disabled := tree.Disabler(inventory); disabled {
		add("disabled", fmt.Sprintf("ansible.cfg enables neither %s nor auto", inventory.Plugin),
			"Add either to enable_plugins.", related(key, "only these plugins are tried"))
	}
	return faults
}

func undeclaredCollection(g *wiring.Graph, tree *ansible.Tree, inventory ansible.Found) []finding.Finding {
	collections, undeclared := tree.Undeclared(inventory)
	if !undeclared {
		return nil
	}
	f := finding.Finding{
		Subject: "collection", Range: inventory.PluginRange, Label: "this needs the collection",
		Message: fmt.Sprintf("nothing in the repository declares the collection %s", ansible.Collection),
	}
	install := "It comes with neither Ansible nor the provider. List it under collections in a requirements.yml, and install it:\n  ansible-galaxy collection install " + ansible.Collection
	if collections != nil {
		path := shortPath(g, collections.Key.File.Path)
		f.Related = []finding.Related{related(collections.Key, "this list leaves it out")}
		install = "It comes with neither Ansible nor the provider. Add it to the list, then install it:\n  ansible-galaxy collection install -r " + path
		if addition, ok := collections.Addition(); ok {
			// tflint shows the title of a safe fix in place of the help, and listing a collection installs nothing.
			title := fmt.Sprintf("add %s to the list; then run ansible-galaxy collection install -r %s", ansible.Collection, path)
			f.Fix = &finding.Fix{Title: title, Safe: collections.Serves(inventory), Edits: []text.Edit{addition}}
		}
	}
	f.Help = lines(install, silentFailureHelp)
	return []finding.Finding{f}
}

func unknownOptions(inventory ansible.Found) []finding.Finding {
	var faults []finding.Finding
	options := ansible.Options[inventory.Plugin][1:]
	for _, key := range inventory.UnknownKeys() {
		faults = append(faults, finding.Finding{
			Subject: "option " + key.Name, Range: key.Range, Label: "ignored without a word",
			Message: fmt.Sprintf("%s has no option %.80q", inventory.Plugin, key.Name),
			Help:    lines(optionAdvice(key.Name, options), fmt.Sprintf("Its options are %s.", strings.Join(options, ", "))),
		})
	}
	return faults
}

func optionAdvice(key string, options []string) string {
	for plugin, others := range ansible.Options {
		if slices.Contains(others, key) {
			return fmt.Sprintf("That is an option of %s.", plugin)
		}
	}
	if held := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return !strings.Contains(key, option) }); len(held) > 0 {
		options = held
	}
	return fmt.Sprintf("The nearest is %q.", text.SuggestWord(key, options))
}

func hiddenHosts(g *wiring.Graph, tree *ansible.Tree, inventory ansible.Found) []finding.Finding {
	value, skips := inventory.SkipsChildModules()
	if !skips {
		return nil
	}
	var hosts []finding.Related
	for _, path := range inventory.ProjectPaths() {
		dir := tree.Project(inventory, path)
		at := slices.IndexFunc(g.Roots, func(root *wiring.Root) bool { return root.Dir == dir })
		if at < 0 || ansible.Host(g.Roots[at].RootModule) != nil || g.Roots[at].RootModule.Has(wiring.ResourceOfType("ansible_host")) == wiring.Unknown {
			return nil
		}
		for _, child := range g.Roots[at].RootModule.Descendants() {
			if host := ansible.Host(child); host != nil {
				hosts = append(hosts, related(host.Config.Block.Header, "this host is in a child module"))
			}
		}
	}
	if len(hosts) == 0 {
		return nil
	}
	return []finding.Finding{{
		Subject: "children", Range: value, Label: "child modules are not searched", Related: hosts,
		Message: "this inventory is empty: every ansible_host is in a child module",
		Help:    fmt.Sprintf("Set %s to true, which is the default since release 2.0.0 of the collection.", ansible.SearchOption),
		Fix:     &finding.Fix{Title: "set " + ansible.SearchOption + " to true", Safe: true, Edits: []text.Edit{text.Replace(value, "true")}},
	}}
}
