package check

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A harm is a root that a batch of fixes leaves worse off.
type harm struct {
	root rootKey
	// effect can follow "it would". condition, if any, can come before that.
	condition, effect string
	// causesErrors is set for a harm that later fixes may repair.
	causesErrors bool
	// suspects holds the fixes of the batch that may have done it.
	suspects []finding.Finding
}

func (h harm) String() string { return h.condition + "it would " + h.effect }

// A comparison judges a batch of fixes by the analyses before and after it.
type comparison struct {
	before, after *analysis
	batch         []finding.Finding
	// safe is set if the fixes must be safe. Otherwise only errors, lost settings and sources that are not allowed are harm.
	safe     bool
	bindings wiring.Comparison
	// modules holds the modules of the earlier analysis.
	modules map[rootKey]*wiring.Module
}

// A rootChange is one root in both analyses.
type rootChange struct {
	before, after *wiring.Root
	// fixes holds those of the batch that edit a file of the root.
	fixes []finding.Finding
	// broken is set if the finding of each breaks the root.
	broken bool
}

// changes returns the roots that both analyses have. One that the batch does not edit may be edited by a follow-up.
func (c *comparison) changes() (changes []rootChange) {
	fixes, works := map[rootKey][]finding.Finding{}, map[rootKey]bool{}
	for _, f := range c.batch {
		for key, broken := range c.before.roots().readers(f) {
			fixes[key], works[key] = append(fixes[key], f), works[key] || !broken
		}
	}
	for _, root := range c.after.graph.Roots {
		key := rootKeyOf(root)
		if earlier := c.before.roots().byKey[key]; earlier != nil {
			changes = append(changes, rootChange{earlier, root, fixes[key], len(fixes[key]) > 0 && !works[key]})
		}
	}
	return changes
}

func (c *comparison) harms() (found []harm) {
	for _, change := range c.changes() {
		h := harm{root: rootKeyOf(change.after), effect: c.lostSettings(change), suspects: change.fixes}
		if h.effect == "" {
			h.effect = c.causedErrors(change)
			h.causesErrors = h.effect != ""
		}
		if h.effect == "" {
			h.effect = c.disallowedSource(change)
		}
		if h.effect == "" && c.safe {
			h.effect = c.unsafeEffect(change)
		}
		if len(h.suspects) == 0 {
			h.suspects = c.batch
		}
		if h.effect != "" {
			found = append(found, h)
		}
	}
	return found
}

// causedErrors names the new errors of a root. Where the one fix mends an error, another may come to light in its place.
func (c *comparison) causedErrors(change rootChange) string {
	const mostNamed = 3
	key := rootKeyOf(change.after)
	had, has := c.before.roots().errors[key], c.after.roots().errors[key]
	added := addedErrors(had, has)
	mayTakeItsPlace := change.broken && len(countByID(change.fixes)) == 1 && len(has) <= len(had)
	if len(added) == 0 || mayTakeItsPlace && unparsed(change.after) <= unparsed(change.before) {
		return ""
	}
	var named []string
	for _, f := range added[:min(len(added), mostNamed)] {
		named = append(named, fmt.Sprintf("%s: %s [%s]", c.after.relative(f.Range.File.Path), f.Message, f.Rule))
	}
	if len(added) > mostNamed {
		named = append(named, fmt.Sprintf("and %d more", len(added)-mostNamed))
	}
	effect := fmt.Sprintf("cause errors in the root %q: %s", c.after.relative(key.dir), strings.Join(named, "; "))
	return finding.NewMask(c.after.outcome.Secrets).Text(effect)
}

// addedErrors tells errors apart by rule and subject, since a fix may move one to another file.
func addedErrors(had, has map[finding.Occurrence]*finding.Finding) (added []*finding.Finding) {
	left := map[finding.ID]int{}
	for _, f := range had {
		left[finding.ID{Rule: f.Rule, Subject: f.Subject}]++
	}
	byPosition := func(a, b *finding.Finding) int { return compareFindings(*a, *b) }
	for _, f := range slices.SortedFunc(maps.Values(has), byPosition) {
		id := finding.ID{Rule: f.Rule, Subject: f.Subject}
		left[id]--
		if left[id] < 0 {
			added = append(added, f)
		}
	}
	return added
}

// unparsed counts the files of a root that do not parse. One of them can hide any number of errors.
func unparsed(root *wiring.Root) (count int) {
	for _, m := range root.Modules {
		for _, file := range m.Files {
			if file.Doc.Fault != nil {
				count++
			}
		}
	}
	return count
}

// lostSettings says which module loses its own provider block in a root that does not pass it instead, or returns "".
// No later fix may make up for that, since it would pass a configuration with other settings.
func (c *comparison) lostSettings(change rootChange) string {
	block := change.after.LostSince(change.before)
	if block == nil {
		return ""
	}
	return fmt.Sprintf("take the settings of %s from %q in the root %q",
		block, c.after.relative(block.Module.Dir), c.after.relative(change.after.Dir))
}

// disallowedSource says which source a module gains against the setting allow, or returns "".
func (c *comparison) disallowedSource(change rootChange) string {
	n := change.after.DisallowedSince(change.before)
	if n == nil {
		return ""
	}
	return fmt.Sprintf(`bring %s into %q, and the setting "allow" does not list it`, n.Source(), c.after.relative(n.Module.Dir))
}

// unsafeEffect returns the first thing that a safe fix must not do to a root, or "". In a root that its finding breaks,
// a fix may serve what could not be served, correct a source and add constraints. In any other, nothing may differ.
func (c *comparison) unsafeEffect(change rootChange) string {
	root := c.after.relative(change.after.Dir)
	for _, r := range c.bindings.Rebindings(change.before, change.after) {
		if !change.broken || r.Worked() && !r.OnlyCorrectsSource() {
			return fmt.Sprintf("give %s another provider configuration in the root %q", r.Address, root)
		}
	}
	for _, r := range change.after.RequirementsSince(change.before) {
		switch source := r.Provider.Source(change.after.Engine()); {
		case change.broken && !r.Loosens():
		case r.Before == nil:
			return fmt.Sprintf("add the provider %s to the root %q", source, root)
		case r.After == nil:
			return fmt.Sprintf("take the provider %s from the root %q", source, root)
		default:
			return fmt.Sprintf("change the version constraints of %s in the root %q", source, root)
		}
	}
	if !change.broken && c.changesIncomplete(change.before.RootModule, change.after.RootModule) {
		return fmt.Sprintf("change the providers or the version constraints in the root %q", root)
	}
	for _, m := range change.after.Modules {
		if effect := c.effectOnModule(m, change.broken); effect != "" {
			return effect
		}
	}
	return ""
}

// changesIncomplete compares what is written in a root module that may gain files, since its requirements are not known.
// A directory whose every file others link to is no root of its own.
func (c *comparison) changesIncomplete(before, after *wiring.Module) bool {
	isOwn := func(f configs.ParsedFile) bool { return !c.before.graph.IsLinkedTo(f.Path) }
	return before.Incomplete && slices.ContainsFunc(before.Files, isOwn) &&
		!maps.Equal(before.WrittenConstraints(), after.WrittenConstraints())
}

// effectOnModule is unsafeEffect for the ways to run a module that no root shows: alone, and through an unseen caller.
func (c *comparison) effectOnModule(after *wiring.Module, broken bool) string {
	if c.modules == nil {
		c.modules = map[rootKey]*wiring.Module{}
		for _, m := range c.before.graph.Modules {
			c.modules[rootKey{dir: m.Dir, engine: m.Engine}] = m
		}
	}
	before := c.modules[rootKey{dir: after.Dir, engine: after.Engine}]
	// Terragrunt makes several modules of one directory. Each is a root, and is judged as one.
	if before == nil || after.Installed || before.RunByTerragrunt() || after.RunByTerragrunt() {
		return ""
	}
	if !broken && c.bindings.StopsValidatingAlone(before, after) {
		return fmt.Sprintf("make validate fail in the directory of the module %q", c.after.relative(after.Dir))
	}
	if c.before.graph.UnseenCallers[after.Dir] {
		rebindings := c.bindings.RebindingsForAnyCaller(before, after)
		if i := slices.IndexFunc(rebindings, wiring.Rebinding.Worked); i >= 0 {
			return fmt.Sprintf("give %s another provider configuration for callers of %q that cannot be seen",
				rebindings[i].Address, c.after.relative(after.Dir))
		}
	}
	return ""
}

// oldReaders returns a harm for each fix that edits a file of a root from before Terraform 0.13, which is not judged.
func (c *comparison) oldReaders(applied []finding.Finding) (found []harm) {
	for i, f := range applied {
		suspects := c.batch // of a follow-up
		if i < len(c.batch) {
			suspects = c.batch[i : i+1]
		}
		for _, e := range f.Fix.Edits {
			for _, path := range []string{e.Path(), filepath.Dir(e.Path())} {
				if dir, isRead := c.before.graph.OldReaders[path]; isRead && c.safe {
					effect := fmt.Sprintf("edit a file of %q, which is written for Terraform before 0.13", c.before.relative(dir))
					found = append(found, harm{root: rootKey{dir: dir}, effect: effect, suspects: suspects})
				}
			}
		}
	}
	return found
}

func (a *analysis) relative(path string) string { return a.graph.FromTop(path) }
