package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Request says what to compare a graph with, besides the local states of its roots.
type Request struct {
	// Base and State may be nil. State takes the place of the local states of the one root that Paths selects.
	Base  *Base
	State *NamedState
	Paths []string
	Cache *Cache
	// SkipLocalStates lets the base alone decide.
	SkipLocalStates bool
}

// A Cache keeps the local states that were read. The zero Cache is ready for use.
type Cache struct {
	mutex  sync.Mutex
	states map[string]stateFile
}

// Compare compares each root of a graph with its past. It fails if a state does not belong to exactly one root.
func Compare(g *wiring.Graph, request Request) (*Comparison, error) {
	result := &Comparison{Base: request.Base}
	roots := slices.DeleteFunc(slices.Clone(g.Roots), func(root *wiring.Root) bool { return !isDeployed(root) })
	earlier, err := result.earlierRoots(g, roots)
	if err != nil {
		return nil, err
	}
	var stateDir string
	if request.State != nil {
		stateDir, err = rootOfState(g, request.Paths)
		if err != nil {
			return nil, err
		}
	}
	shared := &run{indexes: indexes{}}
	for _, root := range roots {
		var states []NamedState
		if root.Dir == stateDir {
			states = append(states, *request.State)
		} else if !request.SkipLocalStates {
			states = result.readLocalStates(root, request.Cache)
		}
		result.States += len(states)
		if len(states) > 0 || earlier[root] != nil {
			result.noteUnparsed(root, "%s; mend it, and check again")
			result.Roots = append(result.Roots, shared.compare(earlier[root], root, states))
		}
	}
	return result, nil
}

func (r *run) compare(before, after *wiring.Root, states []NamedState) *Root {
	result := &Root{Before: before, After: after}
	c := &comparer{now: r.rootInstance(after), fromState: len(states) > 0}
	if before != nil {
		c.old = r.rootInstance(before)
		var changes changeSet
		for _, change := range c.module(c.old, c.now) {
			if change.At.IsZero() || change.Module.Installed {
				c.placeAtBlock(change)
			}
			changes.add(*change)
		}
		result.Changes = changes.all
	}
	for _, s := range states {
		result.Changes = append(result.Changes, c.state(s)...)
	}
	return result
}

// placeAtBlock puts a change for which no reference has changed on the provider block.
func (c *comparer) placeAtBlock(change *Change) {
	change.open, change.AlsoAt, change.byArgument = [2]addrs.ProviderConfigKey{}, nil, false
	if after := change.After; after != nil && after.ProviderConfig != nil {
		change.At, change.Module = visible(after.owner, after.ProviderConfig.Block.Header)
	} else {
		change.At, change.Module = c.nearestTo(change.Before)
	}
}

func isDeployed(root *wiring.Root) bool { return root.Kind == load.Deployable && !root.MainlyCalled() }

// isExample reports whether a root is only there to show or test a module, so that nobody keeps its state.
func isExample(root *wiring.Root) bool {
	below := filepath.ToSlash(strings.TrimPrefix(root.Dir, root.RootModule.Graph.Repository))
	return backendOf(root) == nil && root.Unit == nil && slices.ContainsFunc(strings.Split(below, "/"), func(name string) bool {
		return slices.Contains([]string{"example", "examples", "sample", "samples", "test", "tests"}, name)
	})
}

// earlierRoots returns what each root that a changed file reaches was in the base.
func (c *Comparison) earlierRoots(g *wiring.Graph, roots []*wiring.Root) (map[*wiring.Root]*wiring.Root, error) {
	if c.Base == nil {
		return nil, nil
	}
	type key struct {
		dir    string
		branch int
	}
	reached, earlier := slices.DeleteFunc(c.Base.reached(roots), isExample), map[*wiring.Root]*wiring.Root{}
	for _, e := range addrs.Engines {
		var dirs []string
		now := map[key]*wiring.Root{}
		for _, root := range reached {
			if root.Engine() == e {
				dirs, now[key{root.Dir, root.Branch()}] = append(dirs, root.WrittenIn()), root
			}
		}
		if len(dirs) == 0 {
			continue
		}
		old, err := c.Base.resolve(g, slices.Compact(dirs), e)
		if err != nil {
			return nil, err
		}
		for _, skipped := range old.Skipped {
			if skipped.Kind == finding.SkippedLegacy && now[key{dir: skipped.Path}] != nil {
				c.skip(skipped.Path, "the base is written for Terraform before 0.13; check the root against its state with --state")
			}
		}
		for _, before := range old.Roots {
			after := now[key{before.Dir, before.Branch()}]
			switch {
			case after == nil || !isDeployed(before):
			case hasOtherState(before, after):
				c.skip(after.Dir, "its backend names another state than in the base; check the root against that with --state")
			default:
				c.noteUnparsed(before, "in the base, %s; read the plan, or check the root against its state with --state")
				c.noteHalfSeen(before, after)
				earlier[after] = before
			}
		}
	}
	return earlier, nil
}

// noteUnparsed lists the files of a root whose resources cannot be compared. The format takes what is wrong with one.
func (c *Comparison) noteUnparsed(root *wiring.Root, format string) {
	for _, m := range root.Modules {
		for _, file := range m.Files {
			if fault := file.Doc.Fault; fault != nil {
				c.skip(fault.Range.Written().File.Path, fmt.Sprintf(format, fault.Message))
			}
		}
	}
}

func (c *Comparison) readLocalStates(root *wiring.Root, cache *Cache) (states []NamedState) {
	for _, path := range localStates(root) {
		read, err := cache.readState(root.RootModule.Graph.Store, path)
		if err != nil {
			c.skip(path, "the state cannot be read: "+err.Error())
		} else if name, err := filepath.Rel(root.Dir, path); err == nil && read != nil {
			states = append(states, NamedState{read, filepath.ToSlash(name)})
		}
	}
	return states
}

func (c *Comparison) skip(path, reason string) {
	skipped := finding.Skipped{Path: path, Kind: finding.SkippedComparison, Reason: reason}
	if !c.isSkipped[skipped] {
		put(&c.isSkipped, skipped, true)
		c.Skipped = append(c.Skipped, skipped)
	}
}

// backendOf returns the root's backend or cloud block, or nil. That of an override file comes last, and counts.
func backendOf(root *wiring.Root) (backend *syntax.Block) {
	for _, file := range root.RootModule.Files {
		for terraform := range file.Doc.BlocksOf("terraform") {
			for _, block := range terraform.Blocks {
				if (block.Type == "backend" || block.Type == "cloud") && (backend == nil || configs.IsOverride(file.Name)) {
					backend = block
				}
			}
		}
	}
	return backend
}

// hasOtherState reports whether the directory has become another root: its backend is gone, or names another state.
func hasOtherState(before, after *wiring.Root) bool {
	was, is := backendOf(before), backendOf(after)
	if was == nil || is == nil {
		return was != nil && was.Label(0) != "local" && after.RootModule.Complete()
	}
	nameOf := func(backend *syntax.Block) string {
		for attribute := range backend.AllAttributes() {
			if name, ok := attribute.Value.String(); ok && slices.Contains([]string{"key", "prefix", "path", "name"}, attribute.Name) {
				return name
			}
		}
		return ""
	}
	return was.Label(0) == is.Label(0) && nameOf(was) != "" && nameOf(is) != "" && nameOf(was) != nameOf(is)
}
