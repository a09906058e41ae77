package check_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/refactor/rename"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
	"github.com/tfwire/tfwire/internal/vfs"
)

// fresh is a word that no generated tree has.
const fresh = "freshly-named"

// renames returns a rename of the first and the last alias and local name of a tree: one in all of it, the other from its own module down.
func (c *checkout) renames() (names []rename.Name) {
	var aliases, locals []rename.Name
	for _, m := range c.check().Graph.Modules {
		for _, local := range m.InScope() {
			if local.Alias != "" {
				aliases = append(aliases, rename.Name{Old: local, New: addrs.LocalProviderConfig{Name: local.Name, Alias: fresh}, Tree: m.Dir})
			}
		}
		for _, n := range m.LocalNames {
			if addrs.ValidLocalName(n.Name) {
				locals = append(locals, rename.Name{Old: addrs.LocalProviderConfig{Name: n.Name}, New: addrs.LocalProviderConfig{Name: fresh}, Tree: m.Dir})
			}
		}
	}
	for _, all := range [][]rename.Name{aliases, locals} {
		if len(all) > 0 {
			all[len(all)-1].Tree = c.dir
			names = append(names, all[0], all[len(all)-1])
		}
	}
	return slices.Compact(names)
}

// rename writes a rename to the disk, and reports whether it added or removed code besides the name.
func (c *checkout) rename(name rename.Name) (addsCode bool, refusal error) {
	request := c.Request
	request.Paths = []string{name.Tree}
	renamed, err := check.NewSession().Rename(request, name)
	if err != nil {
		return false, err
	}
	for _, change := range renamed.Changes {
		for _, word := range []string{"provider", "source"} {
			addsCode = addsCode || strings.Count(string(change.After()), word) != strings.Count(string(change.Before.Bytes), word)
		}
	}
	return addsCode, vfs.Write(c.dir, renamed.Changes)
}

// bindings lists the provider configuration of every resource, with the fresh alias spelt as the old one.
func (c *checkout) bindings(old string) (lines []string) {
	for _, root := range c.check().Graph.Roots {
		for _, b := range boundResources(root) {
			line := []string{root.Dir, b.address, b.Module.Dir, b.Key.Provider.String(), strings.ReplaceAll(b.Key.Alias, fresh, old)}
			if b.ProviderConfig != nil {
				line = append(line, b.ProviderConfig.Block.Header.File.Path)
			}
			lines = append(lines, strings.Join(line, " "))
		}
	}
	return lines
}

// A renameCount says how the renames of a test went.
type renameCount struct{ done, refused, restored atomic.Int64 }

func countRenames(t *testing.T) *renameCount {
	var count renameCount
	t.Cleanup(func() {
		t.Logf("%d renames done, %d refused; %d restored byte for byte", count.done.Load(), count.refused.Load(), count.restored.Load())
		if count.restored.Load() <= count.refused.Load() {
			t.Error("too few renames were done to show anything")
		}
	})
	return &count
}

// renameAndBack holds each of renames to the properties. A tree without errors may refuse only for the given reasons.
func (c *checkout) renameAndBack(count *renameCount, mayRefuse *regexp.Regexp) {
	faults, want := countErrors(c.check().Findings), c.bindings("")
	for _, name := range c.renames() {
		before := c.tree()
		addsCode, err := c.rename(name)
		if err != nil {
			count.refused.Add(1)
			if faults == 0 && !mayRefuse.MatchString(err.Error()) {
				c.t.Errorf("%s in %s is refused in a tree without errors: %v", name.Old, c.relative(name.Tree), err)
			}
			continue
		}
		count.done.Add(1)
		if diff := cmp.Diff(want, c.bindings(name.Old.Alias)); diff != "" {
			c.t.Errorf("renaming %s changes bindings:\n%s", name.Old, diff)
		}
		name.Old, name.New = name.New, name.Old
		removesCode, err := c.rename(name)
		if err != nil && countErrors(c.check().Findings) < faults {
			return // the old name was itself at fault
		} else if err != nil {
			c.t.Fatalf("cannot rename back to %s: %v", name.New, err)
		}
		// An entry that the rename of a local name adds stays, and so does the layout of a block that gained an argument.
		if after := c.tree(); maps.Equal(before, after) {
			count.restored.Add(1)
		} else if name.Old.Alias != "" || !addsCode && !removesCode {
			c.t.Errorf("renaming %s and back changes the files:\n%s", name.New, cmp.Diff(before, after))
		}
	}
}

func TestRenameKeepsEveryBindingAndRenamingBackRestoresTheBytes(t *testing.T) {
	count := countRenames(t)
	eachSample(t, *seeds/7, func(_ *testing.T, _ cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		open(sample.Files).renameAndBack(count, regexp.MustCompile("is a second name"))
	})
}

func TestRenameDoesSoAcrossRootsAndLinks(t *testing.T) {
	count := countRenames(t)
	for seed := range *seeds / 15 {
		e := []cases.Engine{cases.Terraform, cases.OpenTofu}[seed%2]
		t.Run(fmt.Sprintf("%s-%d", e, seed+1), func(t *testing.T) {
			t.Parallel()
			dir := treegen.GenerateRepository(seed+1, e).Unpack(t)
			request := check.Request{WorkDir: dir, Paths: []string{dir}, Settings: settings.Settings{Engine: addrs.Engine(e.Flag())}}
			(&checkout{t, dir, request}).renameAndBack(count, regexp.MustCompile("is a second name|Git ignores it|may add files"))
		})
	}
}

func TestRenameKeepsTheEnginesVerdict(t *testing.T) {
	eachSample(t, *engineSeeds/4, func(t *testing.T, e cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		if sample.Undecided {
			t.Skip("the engine's verdict varies")
		}
		// An alias and then a local name are renamed in the whole tree, before the engine is asked again.
		tree, oldAlias := open(sample.Files), ""
		for _, name := range tree.renames() {
			if name.Tree == tree.dir && (name.Old.Alias == "" || oldAlias == "") {
				if _, err := tree.rename(name); err == nil && name.Old.Alias != "" {
					oldAlias = name.Old.Alias
				}
			}
		}
		had, has := engines.Ask(t, e, sample.Files, "."), engines.Ask(t, e, tree.tree(), ".")
		for _, lines := range [][]string{has.Wiring.Resources, has.Wiring.Settings} {
			for i := range lines {
				lines[i] = strings.ReplaceAll(lines[i], "."+fresh, "."+oldAlias)
			}
			slices.Sort(lines)
		}
		if diff := cmp.Diff(had.Wiring, has.Wiring); had.Accepted != has.Accepted || diff != "" {
			t.Errorf("before: %s\nafter: %s\n%s\n%s", had, has, diff, cmp.Diff(sample.Files, tree.tree()))
		}
	})
}
