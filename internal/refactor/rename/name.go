package rename

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Name renames an alias, or a local name if Old and New have no alias.
type Name struct {
	Old, New addrs.LocalProviderConfig
	// Tree is a resolved directory. Each module and unit in or below it that has the old name gets the new one.
	Tree string
	// At, if set, selects in place of Tree the one module whose name is written there.
	At *Cursor
	// Force goes on in spite of an UnseenError.
	Force bool
}

// ParseName reads two names as a person writes them, such as aws.old and aws.new.
func ParseName(old, with string) (Name, error) {
	var n Name
	n.Old.Name, n.Old.Alias, _ = strings.Cut(old, ".")
	n.New.Name, n.New.Alias, _ = strings.Cut(with, ".")
	switch {
	case strings.Contains(old+with, "/"):
		return n, errors.New("rename takes an alias or a local name; to change a source, use replace-provider")
	case n.Old.Name == "module" && strings.Contains(n.Old.Alias, "."):
		return n, errors.New("give the name as the module writes it, without module.NAME in front, and the module's directory as DIR")
	case n.Old.Name == "" || n.Old.String() != old:
		return n, fmt.Errorf("%q is neither NAME.ALIAS nor a local name", old)
	case old == with:
		return n, fmt.Errorf("the old and the new name are both %s", old)
	case n.Old.Alias != "" && n.New.Name == with:
		return n, fmt.Errorf("the new alias needs its local name in front, as in %s.%s", n.Old.Name, with)
	case n.Old.Alias == "" && n.New.Name != with:
		return n, errors.New("a default configuration cannot be renamed to an alias, since modules inherit only the default")
	case n.Old.Alias != "" && n.Old.Name != n.New.Name:
		return n, errors.New("rename the local name and the alias one after the other")
	case n.Old.Alias != "" && !hclsyntax.ValidIdentifier(n.New.Alias):
		return n, fmt.Errorf("%q cannot be an alias: it must start with a letter or an underscore, and go on with those, digits and dashes", n.New.Alias)
	case n.Old.Alias == "" && (!addrs.ValidLocalName(with) || !hclsyntax.ValidIdentifier(with)):
		return n, fmt.Errorf("%q cannot be a local name: it must start with a letter, and have only lower-case letters, digits and single dashes between them", with)
	}
	return n, nil
}

func (n Name) isAlias() bool { return n.Old.Alias != "" }

// wordOf returns the part of a name that a rename is about.
func wordOf(symbol addrs.LocalProviderConfig) string { return cmp.Or(symbol.Alias, symbol.Name) }

// Plan returns the edits, or why there can be none.
func (n Name) Plan(roots Roots) (*Plan, error) {
	x := scopesOf(roots)
	selected := n.selected(x)
	renamed := x.sharing(n.Old, selected)
	plan := &Plan{Dirs: dirsOf(renamed)}
	if err := plan.addUnseen(n.Force, n.unseenUsers(x, selected, renamed)); err != nil {
		return nil, err
	}
	if len(renamed) == 0 {
		return nil, n.notFound(selected)
	}
	for _, s := range renamed {
		edits, err := n.editsIn(s)
		if err == nil {
			edits, err = asWritten(edits)
		}
		if err != nil {
			return nil, err
		}
		plan.Edits = append(plan.Edits, edits...)
		plan.ByHand = append(plan.ByHand, append(n.forOtherRepositories(s), n.forRemoteCallers(s)...)...)
	}
	plan.Leftovers = n.leftovers(x, plan.Dirs)
	return plan, plan.addUnseen(n.Force, append(unseenGeneratedText(x.Workspace, plan.Edits), callsInTemplates(plan.Leftovers)...))
}

// leftovers looks for the old name outside the code of modules. A local name is a common word, so only calls of its functions count.
func (n Name) leftovers(x *scopes, dirs []string) []text.Range {
	var known []text.Range
	for _, s := range x.all {
		for _, m := range s.mentions {
			if m.Name == n.Old.Name || m.Alias == n.Old.Alias {
				known = append(known, m.whole, cmp.Or(m.alias, m.whole))
			}
		}
	}
	name, alias := regexp.QuoteMeta(n.Old.Name), regexp.QuoteMeta(n.Old.Alias)
	pattern := `provider::` + name
	if n.isAlias() {
		pattern = name + `(?:\.|::)` + alias + `|alias\s*=\s*\\?"` + alias
	}
	return leftovers(x.Workspace, dirs, pattern, known)
}

// selected returns the scopes that were asked for. It leaves out a called module whose files no commit holds, as in a submodule.
func (n Name) selected(x *scopes) []*scope {
	if n.At != nil {
		_, _, in := x.symbolAt(*n.At)
		return in
	}
	inTree := func(dir string) bool { return x.selects([]string{n.Tree}, dir) }
	isRunInTree := func(m *wiring.Module) bool {
		return inTree(m.Dir) || slices.ContainsFunc(m.RootOf, func(root *wiring.Root) bool { return inTree(root.Dir) })
	}
	return slices.DeleteFunc(slices.Clone(x.all), func(s *scope) bool {
		isCommitted := func(f configs.ParsedFile) bool { return x.CheckWrite(f.Path) == nil }
		isCalled := func(m *wiring.Module) bool { return len(m.Callers) > 0 }
		return !slices.ContainsFunc(s.modules, isRunInTree) ||
			slices.ContainsFunc(s.modules, isCalled) && !slices.ContainsFunc(s.files, isCommitted)
	})
}

func (n Name) notFound(selected []*scope) error {
	var names []string
	for _, s := range selected {
		for _, m := range s.mentions {
			if !n.isAlias() {
				names = append(names, m.Name)
			} else if m.Alias != "" {
				names = append(names, m.String())
			}
		}
	}
	slices.Sort(names)
	meant := text.SuggestWord(n.Old.String(), slices.Compact(names))
	return fmt.Errorf("no module in or below the directory has that name%s", text.DidYouMean(meant))
}

func (n Name) editsIn(s *scope) ([]text.Edit, error) {
	if taken := s.mentionsOf(n.New); len(taken) > 0 {
		return nil, fmt.Errorf("%s has %s already, and the two would become one", position(taken[0].whole), n.New)
	}
	var p refactor.Plan
	seen := map[text.Range]bool{}
	for _, m := range s.mentionsOf(n.Old) {
		word := m.word(n.Old)
		at := cmp.Or(word, m.whole)
		if m.implied() {
			at = m.resource.Braces // in JSON, resources share the key that has their type
		}
		switch {
		case seen[at]: // both engines read the file
		case m.implied():
			addProviderArgument(&p, m, n.New.Name)
		case word.IsZero():
			return nil, fmt.Errorf("%s does not spell the name out; write it plainly first", position(m.whole))
		case n.isAlias() || !removeProviderArgument(&p, s, m, n.New.Name):
			p.Replace(word, wordOf(n.New))
		}
		seen[at] = true
	}
	edits := editsOf(&p)
	for _, m := range s.modules {
		if old := m.ResolveLocalName(n.Old.Name); !n.isAlias() && !old.Explicit() && !onlyLinkedTo(m) {
			declared, err := n.keepSource(old)
			if err != nil {
				return nil, err
			}
			edits = append(edits, declared...)
		}
	}
	return edits, nil
}

// editsOf returns nil for a plan that is abandoned.
func editsOf(p *refactor.Plan) []text.Edit {
	if fix := p.Fix("", false); fix != nil {
		return fix.Edits
	}
	return nil
}

// keepSource writes down the source that the old name implied, since the new one would imply another.
func (n Name) keepSource(old *wiring.LocalName) ([]text.Edit, error) {
	m := old.Module
	if !old.Provider.Known() || m.NotInRegistry(old.Provider) {
		return nil, fmt.Errorf("%s has no source that init can find in the module %s; give it one first", old.Name, quoted(m.Graph.Workspace, m.Dir))
	}
	for _, other := range m.LocalNames {
		if other.Name != old.Name && other.Entry != nil && other.Provider == old.Provider {
			return nil, fmt.Errorf("%s is a second name for %s, which %s declares as %s; use that one",
				old.Name, old.Source(), position(other.Entry.NameRange), other.Name)
		}
	}
	renamed := *old
	renamed.Name = n.New.Name
	if old.Entry != nil {
		renamed.Name = old.Name
	}
	return declareSource(&renamed, old.Source())
}

func declareSource(n *wiring.LocalName, source string) ([]text.Edit, error) {
	edits := editsOf(new(refactor.Plan).DeclareSource(n, source))
	if edits == nil {
		return nil, fmt.Errorf("the module %s needs an entry with the source %s in required_providers, which cannot be added there; add it first",
			quoted(n.Module.Graph.Workspace, n.Module.Dir), n.Source())
	}
	return edits, nil
}

// forOtherRepositories warns where a module that seems to be published changes the keys that its callers must write.
func (n Name) forOtherRepositories(s *scope) []finding.Task {
	isPublished := func(m *wiring.Module) bool {
		isReusable := func(root *wiring.Root) bool { return root.Kind == load.Reusable }
		own := m.ProviderConfig(m.ResolveLocalName(n.Old.Name).Key(n.Old.Alias))
		return (own == nil || own.Empty()) && !onlyLinkedTo(m) && (m.Graph.UnseenCallers[m.Dir] || slices.ContainsFunc(m.RootOf, isReusable))
	}
	if !slices.ContainsFunc(s.modules, isPublished) {
		return nil
	}
	reason := fmt.Sprintf("If other repositories call this module, change the key %s to %s in their providers maps", n.Old, n.New)
	return []finding.Task{{Root: s.dir, Reason: reason}}
}

// forRemoteCallers warns of the calls that pass the old name to a release of a renamed module.
func (n Name) forRemoteCallers(s *scope) (tasks []finding.Task) {
	hasOldKey := func(p *wiring.PassedProvider) bool {
		return p.InChild.Name == n.Old.Name && (!n.isAlias() || p.InChild.Alias == n.Old.Alias)
	}
	for _, m := range s.modules {
		for _, call := range m.RemoteCallers() {
			if slices.ContainsFunc(call.PassedProviders, hasOldKey) {
				tasks = append(tasks, refactor.ForRemoteCaller(call, m, fmt.Sprintf("change the key %s to %s", n.Old, n.New)))
			}
		}
	}
	return tasks
}

// Review holds a root to the promise that only the name changes, and returns what is left to do in it.
func (n Name) Review(before, after *wiring.Root, rebindings []wiring.Rebinding) ([]finding.Task, error) {
	inState := false
	for _, r := range rebindings {
		want := addrs.ProviderConfigKey{Provider: r.Before.Key.Provider, Alias: n.New.Alias}
		if !n.isAlias() || r.Before.Key.Alias != n.Old.Alias || r.After.Key != want || !sameEnd(r) {
			return nil, rebound(after, r)
		}
		inState = inState || r.Before.ProviderConfig != nil
	}
	if changes := after.RequirementsSince(before); len(changes) > 0 {
		return nil, requirementChanged(after, changes[0].Provider)
	}
	if !inState || after.Kind != load.Deployable {
		return nil, nil
	}
	var tasks []finding.Task
	for _, m := range before.Modules {
		for _, file := range m.Files {
			if removed := file.Doc.Block("removed"); removed != nil && len(tasks) == 0 {
				tasks = append(tasks, finding.Task{Root: after.Dir, Reason: fmt.Sprintf(
					"If the removed block at %s is not applied yet, apply it without this rename: its resources may need %s",
					positionFrom(after.Dir, removed.Header), n.Old)})
			}
		}
	}
	return append(tasks, finding.Task{
		Root: after.Dir, Command: after.Program() + " apply",
		Reason: fmt.Sprintf("The state names %s until the next apply, which need not change anything. Run it before a resource of %s loses its block", n.Old, n.New),
	}), nil
}

// requirementChanged is the refusal for a root that would install something else. It names a line that needs the provider.
func requirementChanged(root *wiring.Root, provider addrs.Provider) error {
	refusal := fmt.Errorf("it would change what the root %s requires of %s", rootName(root), provider.Source(root.Engine()))
	for _, r := range root.Requirements() {
		if r.Provider == provider && len(r.LocalNames) > 0 {
			return fmt.Errorf("%w, which %s would need", refusal, position(r.LocalNames[0].Range()))
		}
	}
	return refusal
}

// KeepsState is set, since no state command follows: a resource that a state has without a block must keep its configuration.
func (Name) KeepsState() bool { return true }
