package rename

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Source replaces one provider with another. Local names and version constraints stay.
type Source struct {
	// Old and New are as a person wrote them. Without a host, Old means either engine's registry.
	Old, New string
	// Trees holds resolved directories. The roots and modules in or below them change, with all that they call.
	Trees []string
	// Force goes on in spite of an UnseenError.
	Force bool
}

// ParseSource checks two sources.
func ParseSource(old, with string) (Source, error) {
	for _, source := range []string{old, with} {
		provider, err := addrs.ParseProvider(source, addrs.Terraform)
		switch {
		case err != nil:
			return Source{}, fmt.Errorf("%q is not a source: %w", source, err)
		case !strings.Contains(source, "/"):
			return Source{}, fmt.Errorf("%q lacks its namespace, as in hashicorp/%[1]s; to change a local name, use rename", source)
		case provider.IsBuiltIn():
			return Source{}, fmt.Errorf("%s is part of the engine, and has no replacement", source)
		}
	}
	s := Source{Old: old, New: with}
	switch {
	case strings.EqualFold(old, with):
		return s, fmt.Errorf("the old and the new source are both %s", old)
	case s.replacement(addrs.Terraform).Namespace == addrs.LegacyNamespace:
		return s, fmt.Errorf("%s is an address of old states, which no configuration may use", with)
	}
	return s, nil
}

func (s Source) replacement(e addrs.Engine) addrs.Provider {
	provider, _ := addrs.ParseProvider(s.New, e)
	return provider
}

func (s Source) isOld(p addrs.Provider) bool {
	return slices.ContainsFunc(addrs.Engines, func(e addrs.Engine) bool {
		old, _ := addrs.ParseProvider(s.Old, e)
		return p == old
	})
}

// Plan returns the edits, or why there can be none.
func (s Source) Plan(roots Roots) (*Plan, error) {
	selected := s.selectedModules(roots)
	plan, changed, edited := &Plan{}, map[string]bool{}, map[string]bool{}
	for _, m := range selected {
		edits, err := s.editsIn(m)
		if err == nil {
			edits, err = asWritten(edits)
		}
		if err != nil {
			return nil, err
		}
		for _, e := range edits {
			changed[m.Dir], changed[dirOf(m)], edited[e.Path()] = true, true, true
		}
		plan.Edits = append(plan.Edits, edits...)
	}
	if err := plan.addUnseen(s.Force, s.unparsedFiles(selected)); err != nil {
		return nil, err
	}
	if len(plan.Edits) == 0 {
		return nil, s.notFound(selected)
	}
	plan.Dirs = slices.Sorted(maps.Keys(changed))
	names := map[*wiring.Module][]*wiring.LocalName{}
	for _, m := range roots.Modules() {
		names[m] = s.oldNames(m)
	}
	changing, err := s.changingRoots(roots, selected, edited)
	if err != nil {
		return nil, err
	}
	causes := unseenGeneratedText(roots.Workspace, plan.Edits)
	for _, root := range changing {
		causes = append(causes, s.unseenUserIn(root, names))
	}
	if err := plan.addUnseen(s.Force, causes); err != nil {
		return nil, err
	}
	var known []text.Range
	for _, e := range plan.Edits {
		known = append(known, e.Range)
	}
	old, _ := addrs.ParseProvider(s.Old, addrs.Terraform)
	if old.Short() != s.replacement(addrs.Terraform).Short() {
		plan.Leftovers = leftovers(roots.Workspace, plan.Dirs, `(?i)`+regexp.QuoteMeta(old.Short()), known)
	}
	return plan, nil
}

// selectedModules returns the modules in the trees, those of the units there, and all that these call or test.
func (s Source) selectedModules(roots Roots) (selected []*wiring.Module) {
	seen := map[*wiring.Module]bool{nil: true}
	var add func(*wiring.Module)
	add = func(m *wiring.Module) {
		if seen[m] {
			return
		}
		seen[m], selected = true, append(selected, m)
		for _, call := range m.Calls {
			add(call.To)
		}
		for _, test := range m.Tests {
			for _, run := range test.Calls {
				add(run.To)
			}
		}
	}
	for _, m := range roots.Modules() {
		isSelected := func(root *wiring.Root) bool { return roots.selects(s.Trees, root.Dir) }
		if !m.Installed && roots.selects(s.Trees, m.Dir) || slices.ContainsFunc(m.RootOf, isSelected) {
			add(m)
		}
	}
	return selected
}

// notFound says why there is nothing to edit. A name whose source cannot be seen may well mean the old provider.
func (s Source) notFound(selected []*wiring.Module) error {
	var sources []string
	for _, m := range selected {
		for _, n := range m.LocalNames {
			switch {
			case n.Provider.Known():
				sources = append(sources, n.Source())
			case !strings.HasSuffix(s.Old, "/"+n.Name):
			case m.Incomplete:
				return incomplete(m)
			default:
				return unknownSource(n)
			}
		}
	}
	slices.Sort(sources)
	return errors.New("no module in the paths requires it" + text.DidYouMean(text.SuggestWord(s.Old, slices.Compact(sources))))
}

// oldNames returns the local names that mean the old provider, also those that only a caller or a test writes.
func (s Source) oldNames(m *wiring.Module) (names []*wiring.LocalName) {
	add := func(n *wiring.LocalName) {
		if n != nil && s.isOld(n.Provider) && !slices.ContainsFunc(names, func(other *wiring.LocalName) bool { return other.Name == n.Name }) {
			names = append(names, n)
		}
	}
	for _, n := range m.LocalNames {
		add(n)
	}
	for _, call := range m.Callers {
		for _, passed := range call.PassedProviders {
			add(passed.Child)
		}
	}
	for _, block := range m.AllProviderBlocks() {
		add(m.ResolveLocalName(block.Name))
	}
	return names
}

func (s Source) editsIn(m *wiring.Module) (edits []text.Edit, err error) {
	names := s.oldNames(m)
	if err := s.checkModule(m, names); err != nil || m.Installed {
		return nil, err
	}
	for _, block := range m.RequiredProvidersBlocks {
		for _, entry := range block.Entries {
			for _, source := range entry.Sources {
				if provider, err := addrs.ParseProvider(source.Text, m.Engine); err == nil && s.isOld(provider) {
					edits = append(edits, s.respell(source))
				}
			}
		}
	}
	for _, n := range names {
		if !n.Explicit() {
			declared, err := declareSource(n, s.New)
			if err != nil {
				return nil, err
			}
			edits = append(edits, declared...)
		}
	}
	return edits, nil
}

// respell keeps the quotes, which may be escaped in a generate block.
func (s Source) respell(source *configs.StringArgument) text.Edit {
	if inside := find(source.Value.Range, source.Text); !inside.IsZero() {
		return text.Replace(inside, s.New)
	}
	return text.Replace(source.Value.Range, `"`+s.New+`"`)
}

// checkModule says why a module, whose names for the old provider are given, cannot have the new one.
func (s Source) checkModule(m *wiring.Module, names []*wiring.LocalName) error {
	w, replacement := m.Graph.Workspace, s.replacement(m.Engine)
	if len(names) == 0 {
		return nil
	}
	if m.Installed {
		return requiredByRemote(m)
	}
	if m.LooksMisspelt(replacement) {
		meant, _ := catalog.MisspellingOf(replacement)
		return fmt.Errorf("%s looks like a misspelling of %s; if it is right, list it in the setting mirrored", s.New, meant.Short())
	}
	if !m.Allows(replacement) {
		return fmt.Errorf("the setting allow does not admit %s in the module %s", s.New, quoted(w, m.Dir))
	}
	for _, n := range m.LocalNames {
		if n.Provider == replacement && !s.isOld(n.Provider) {
			return fmt.Errorf("the module %s has %s already, as %s, and its configurations would mix with those of %s",
				quoted(w, m.Dir), s.New, n.Name, names[0].Name)
		}
	}
	return nil
}

// requiredByRemote is the refusal for an installed module. It names the call that a person can edit.
func requiredByRemote(m *wiring.Module) error {
	for m.Installed && len(m.Callers) > 0 {
		call := m.Callers[0]
		if m = call.From; !m.Installed {
			return fmt.Errorf("the remote module %q at %s requires it; call a version that has the new source first", call.Name, position(call.Block.Header))
		}
	}
	return fmt.Errorf("the remote module in %s requires it; use a version that has the new source first", m.Dir)
}

// changingRoots returns the roots that get the new provider. It fails if one of them was not asked for.
func (s Source) changingRoots(roots Roots, selected []*wiring.Module, edited map[string]bool) (changing []*wiring.Root, err error) {
	isSelected, changes := map[string]bool{}, map[*wiring.Module]bool{}
	for _, m := range selected {
		isSelected[dirOf(m)] = true
	}
	for _, m := range roots.Modules() {
		changes[m] = isSelected[dirOf(m)] && len(s.oldNames(m)) > 0 || slices.ContainsFunc(m.RequiredProviders, func(entry *configs.RequiredProvider) bool {
			return entry.Source != nil && s.isOld(m.LocalName(entry.Name).Provider) && edited[entry.Source.Value.Range.Written().File.Path]
		})
	}
	var others []string
	for _, root := range roots.All {
		switch {
		case roots.Hides(root.Dir) || onlyLinkedTo(root.RootModule):
		case !slices.ContainsFunc(root.Modules, func(m *wiring.Module) bool { return changes[m] }):
		case !roots.selects(s.Trees, root.Dir) && (root.Unit != nil || !isSelected[root.Dir]):
			others = append(others, rootName(root))
		default:
			changing = append(changing, root)
		}
	}
	if len(others) > 0 {
		return nil, otherRoots(others)
	}
	return changing, nil
}

// otherRoots is the refusal for roots that would change although they were not asked for.
func otherRoots(names []string) error {
	const mostNamed = 5
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > mostNamed {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	return fmt.Errorf("other roots read the same files, and would change too: %s. Name them as well", strings.Join(names, ", "))
}

// Review holds a root to the promise that only the source changes, and returns what is left to do in it.
// A resource whose configuration was empty may come to inherit one that the root had for the new provider.
func (s Source) Review(before, after *wiring.Root, rebindings []wiring.Rebinding) (tasks []finding.Task, err error) {
	replacement := s.replacement(after.Engine())
	add := func(reason, arguments string) {
		task := finding.Task{Root: after.Dir, Reason: reason}
		if arguments != "" {
			task.Command = after.Program() + " " + arguments
		}
		tasks = append(tasks, task)
	}
	for _, r := range rebindings {
		was, is := r.Before.ProviderConfig, r.After.ProviderConfig
		switch {
		case !s.isOld(r.Before.Key.Provider) || r.After.Key.Provider != replacement:
			return nil, rebound(after, r)
		case sameEnd(r) && r.Before.Key.Alias == r.After.Key.Alias:
		case was != nil && was.HasArguments():
			return nil, rebound(after, r)
		case is != nil && is.HasArguments():
			add(fmt.Sprintf("Read the next plan closely: %s had no settings, and now gets those at %s", r.Address, positionFrom(after.Dir, is.Block.Header)), "")
		}
	}
	if after.Kind != load.Deployable {
		return tasks, nil
	}
	replaced := false
	isAsked := slices.ContainsFunc(s.Trees, func(tree string) bool { return vfs.Within(tree, after.Dir) }) ||
		after.Unit == nil && len(after.RootModule.Callers) > 0
	for _, change := range after.RequirementsSince(before) {
		if !isAsked { // it shares a file that has gained an entry
			return nil, otherRoots([]string{rootName(after)})
		}
		if change.After == nil && s.isOld(change.Provider) {
			replaced = true
			add("Move the state to the new provider, in each workspace", fmt.Sprintf("state replace-provider %s %s", change.Provider, replacement))
		}
	}
	isLocked := func(gap wiring.LockGap) bool { return gap.Locked && gap.Provider == replacement }
	switch {
	case !replaced:
	case slices.ContainsFunc(after.LockGaps(), isLocked):
		add("Select a version that meets the joined constraints, and commit the lock file", "init -upgrade")
	case after.Lock != nil:
		add("Install it, and commit the lock file. The version constraints are those of the old provider", "init")
	default:
		add("Install it. The version constraints are those of the old provider", "init")
	}
	return tasks, nil
}

// KeepsState is not set, since state replace-provider follows.
func (Source) KeepsState() bool { return false }
