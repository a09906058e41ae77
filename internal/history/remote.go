package history

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/wiring"
)

// A halfSeenCall is a call of both revisions of a root, whose module is seen in only one. That is usual when its
// version has changed. What that module requires is then not known to have come or gone.
type halfSeenCall struct{ before, after *wiring.Call }

func halfSeenCalls(before, after *wiring.Root) (found []halfSeenCall) {
	if !hasUnseenCall(before) && !hasUnseenCall(after) {
		return nil
	}
	done := map[[2]*wiring.Module]bool{}
	var walk func(before, after *wiring.Module)
	walk = func(before, after *wiring.Module) {
		if done[[2]*wiring.Module{before, after}] {
			return
		}
		done[[2]*wiring.Module{before, after}] = true
		earlier := map[string]*wiring.Call{}
		for _, call := range before.Calls {
			earlier[call.Name] = call
		}
		for _, is := range after.Calls {
			switch was := earlier[is.Name]; {
			case was == nil:
			case was.To != nil && is.To != nil:
				walk(was.To, is.To)
			case was.To != nil && is.Link.Dir == "", is.To != nil && was.Link.Dir == "":
				found = append(found, halfSeenCall{was, is})
			}
		}
	}
	walk(before.RootModule, after.RootModule)
	return found
}

// hasUnseenCall reports whether a root calls a module that cannot be seen.
func hasUnseenCall(root *wiring.Root) bool {
	return slices.ContainsFunc(root.Modules, func(m *wiring.Module) bool {
		return slices.ContainsFunc(m.Calls, func(call *wiring.Call) bool { return call.To == nil })
	})
}

// hasHalfSeenSource reports whether a unit's source is seen in only one revision, and is remote in the other.
func hasHalfSeenSource(before, after *wiring.Root) bool {
	unseen := func(r *wiring.Root) bool { return r.Unit != nil && r.Unit.Remote && r.Unit.ModuleDir == "" }
	return unseen(before) != unseen(after)
}

// seenInOne returns the modules of either revision that have no counterpart to be compared with.
func (r *Root) seenInOne() map[*wiring.Module]bool {
	modules := map[*wiring.Module]bool{}
	for _, call := range halfSeenCalls(r.Before, r.After) {
		for _, m := range []*wiring.Module{call.before.To, call.after.To} {
			if m != nil && !modules[m] {
				modules[m] = true
				for _, below := range m.Descendants() {
					modules[below] = true
				}
			}
		}
	}
	return modules
}

// noteHalfSeen lists the remote modules that are seen now, and not as the base has them.
func (c *Comparison) noteHalfSeen(before, after *wiring.Root) {
	remedy := fmt.Sprintf(`run "tfwire fetch --base %s" to get it`, c.Base.Name)
	if hasHalfSeenSource(before, after) && after.Unit != nil && after.Unit.ModuleDir != "" {
		c.skip(after.Unit.Config.Path, "the source that the unit has in the base is not installed; "+remedy)
	}
	for _, call := range halfSeenCalls(before, after) {
		if call.after.To == nil {
			continue // the check lists it
		}
		path := call.after.Block.Header.Written().File.Path
		if call.after.IsRemote() {
			path = after.Dir
		}
		c.skip(path, fmt.Sprintf("the release that module %q has in the base is not installed, "+
			"so only its providers map counts; %s", call.after.Name, remedy))
	}
}
