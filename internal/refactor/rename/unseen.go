package rename

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// unseenUsers says why the old name may be written somewhere that the rename would not reach. A cause may be nil.
func (n Name) unseenUsers(x *scopes, selected, renamed []*scope) (causes []error) {
	for _, s := range selected {
		for _, file := range s.files {
			if file.MayHide(n.Old.Name) && file.MayHide(n.Old.Alias) {
				causes = append(causes, unparsed(file))
			}
		}
	}
	mayBeCalled := false
	for _, s := range renamed {
		causes = append(causes, n.unseenUserIn(x.Workspace, s))
		mayBeCalled = mayBeCalled || x.UnseenCallers[s.dir]
	}
	if !mayBeCalled {
		return causes
	}
	for _, s := range x.all {
		if call := s.remote; call != nil && call.Source != nil && !call.Source.Constant && len(s.mentionsOf(n.Old)) > 0 {
			causes = append(causes, fmt.Errorf("%s passes %s to a module whose source is computed", position(call.Block.Header), n.Old))
		}
		for _, file := range s.files {
			if file.MayHide("providers") && file.MayHide(wordOf(n.Old)) {
				causes = append(causes, unparsed(file))
			}
		}
	}
	return causes
}

func (n Name) unseenUserIn(w *load.Workspace, s *scope) error {
	if s.remote != nil {
		return fmt.Errorf("the name at %s belongs to the module of %s %q, which is not in this repository",
			position(s.mentionsOf(n.Old)[0].whole), s.remote.Block.Type, s.remote.Name)
	}
	if len(s.modules) == 0 {
		return fmt.Errorf("the name at %s belongs to the module %s, which cannot be read", position(s.mentionsOf(n.Old)[0].whole), quoted(w, s.dir))
	}
	for _, file := range s.files {
		if file.MayHide(wordOf(n.Old)) || file.MayHide(wordOf(n.New)) {
			return unparsed(file)
		}
	}
	for _, m := range s.mentions {
		if m.ref != nil && !m.ref.Readable() && slices.Contains([]string{"", n.Old.Name, "var", "local", "each"}, configs.LeadingName(m.ref)) {
			return fmt.Errorf("the reference at %s is computed, and may mean %s; tfwire check shows how to write it out", position(m.whole), n.Old)
		}
	}
	for _, m := range s.modules {
		if m.Incomplete && !onlyLinkedTo(m) {
			return incomplete(m)
		}
		for _, c := range m.ProviderBlocks {
			if n.isAlias() && c.BadAlias && c.Name == n.Old.Name {
				return fmt.Errorf("the alias of the provider block at %s is not a plain name", position(c.Block.Header))
			}
		}
		for _, call := range slices.Concat(m.Calls, m.Callers) {
			if call.HasMalformedProviders() && strings.Contains(call.Block.Range().Text(), wordOf(n.Old)) {
				return fmt.Errorf("the providers of the call at %s cannot be read; tfwire check shows why", position(call.Block.Header))
			}
		}
	}
	return nil
}

func unparsed(file configs.ParsedFile) error {
	return fmt.Errorf("%s may use it, and does not parse", position(file.Doc.Fault.Range))
}

// incomplete is the refusal for a module that may gain files.
func incomplete(m *wiring.Module) error {
	w := m.Graph.Workspace
	for _, root := range m.RootOf {
		if root.Unit != nil && root.Unit.Remote && root.Unit.ModuleDir == "" {
			return fmt.Errorf("the unit %s has a remote source that may use it, and is not downloaded; tfwire fetch gets it", quoted(w, root.Dir))
		} else if root.Unit != nil && root.Unit.Partial {
			return partialUnit(w, root.Unit)
		}
	}
	return fmt.Errorf("a template, Terragrunt, Terramate or Atmos may add files to the module %s, and those may use it", quoted(w, m.Dir))
}

// onlyLinkedTo reports whether a directory is no module of its own, but holds files that others link to.
func onlyLinkedTo(m *wiring.Module) bool {
	return m.Incomplete && len(m.Files) > 0 && !m.RunByTerragrunt() &&
		!slices.ContainsFunc(m.Files, func(f configs.ParsedFile) bool { return !m.Graph.IsLinkedTo(f.Path) })
}

// unseenGeneratedText finds the units that may get the edited code, but in a file whose text is not known.
func unseenGeneratedText(w *load.Workspace, edits []text.Edit) (causes []error) {
	edited := map[string]bool{}
	for _, e := range edits {
		edited[e.Path()] = true
	}
	for _, unit := range w.AllUnits {
		i := slices.IndexFunc(unit.Generated, func(g terragrunt.Generated) bool { return g.File == nil })
		if i >= 0 && slices.ContainsFunc(unit.Reads, func(path string) bool { return edited[path] }) {
			causes = append(causes, partialUnit(w, unit))
		}
	}
	return causes
}

func partialUnit(w *load.Workspace, unit *terragrunt.Unit) error {
	for _, generated := range unit.Generated {
		if generated.File == nil {
			return fmt.Errorf("what %s generates cannot be evaluated, and may use it", position(generated.Header))
		}
	}
	return fmt.Errorf("part of the files of the unit %s cannot be evaluated, and may use it", quoted(w, unit.Dir))
}

// callsInTemplates finds the leftovers that templatefile would run as provider functions.
func callsInTemplates(leftovers []text.Range) (causes []error) {
	for _, r := range leftovers {
		if strings.Contains(r.Text(), "::") && slices.Contains([]string{".tftpl", ".tmpl", ".tpl"}, filepath.Ext(r.File.Path)) {
			causes = append(causes, fmt.Errorf("the template %s calls a function of it", position(r)))
		}
	}
	return causes
}
