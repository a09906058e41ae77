package graph

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A selection is the part of the trees that is drawn.
type selection struct {
	roots []*wiring.Root
	calls map[*wiring.Call]bool
	// providers is nil when all are drawn.
	providers map[addrs.Provider]bool
}

func (s *selection) hasProvider(p addrs.Provider) bool { return s.providers == nil || s.providers[p] }

func (s *selection) hasPassed(passed *wiring.PassedProvider) bool {
	selected := func(n *wiring.LocalName) bool { return n != nil && s.providers[n.Provider] }
	return s.providers == nil || selected(passed.Child) || selected(passed.Parent)
}

// narrow selects the starts' trees, and then only the parts that concern the requested module and provider.
func narrow(request Request) (selection, error) {
	s := selection{calls: map[*wiring.Call]bool{}}
	for _, start := range request.Starts {
		s.addBelow(start.Module)
	}
	// This comes second, because addBelow does not descend into a call that is already selected.
	for _, start := range request.Starts {
		s.addAbove(start)
	}
	if request.Module != "" {
		if err := s.keepModule(request); err != nil {
			return s, err
		}
	}
	if request.Provider != "" {
		return s, s.keepProvider(request.Provider)
	}
	return s, nil
}

// addAbove adds a start's root, or, for a module that is only called, every root and call above it.
func (s *selection) addAbove(start why.Start) {
	if start.Root != nil {
		s.addRoots(start.Root)
		return
	}
	for _, m := range append(start.Module.Ancestors(), start.Module) {
		s.addRoots(m.RootOf...)
		for _, call := range m.Callers {
			s.calls[call] = true
		}
	}
}

func (s *selection) addRoots(roots ...*wiring.Root) {
	for _, root := range roots {
		if !slices.Contains(s.roots, root) {
			s.roots = append(s.roots, root)
		}
	}
}

func (s *selection) addBelow(m *wiring.Module) {
	for _, call := range m.Calls {
		if !s.calls[call] {
			s.addCall(call)
		}
	}
}

func (s *selection) addCall(call *wiring.Call) {
	s.calls[call] = true
	if call.To != nil {
		s.addBelow(call.To)
	}
}

// modules returns each module that the selection reaches, after all that it calls.
func (s *selection) modules() []*wiring.Module {
	var modules []*wiring.Module
	seen := map[*wiring.Module]bool{nil: true}
	var visit func(*wiring.Module)
	visit = func(m *wiring.Module) {
		if seen[m] {
			return
		}
		seen[m] = true
		for _, call := range m.Calls {
			if s.calls[call] {
				visit(call.To)
			}
		}
		modules = append(modules, m)
	}
	for _, root := range s.roots {
		visit(root.RootModule)
	}
	return modules
}

// keepModule keeps a module, the calls that lead to it, and all that it calls.
func (s *selection) keepModule(request Request) error {
	if a := why.ParseAddress(request.Module); len(a.Calls) > 0 && a.Resource == "" {
		return s.keepAddress(a, request)
	}
	dir := request.Result.Graph.Store.ResolveAsFarAsPossible(vfs.Absolute(request.Paths.WorkDir, request.Module))
	var choices []string
	below := selection{calls: map[*wiring.Call]bool{}}
	named := map[*wiring.Module]bool{}
	for _, m := range s.modules() {
		choices = append(choices, request.Paths.Relative(m.Dir))
		if m.Dir == dir || slices.ContainsFunc(m.RootOf, func(root *wiring.Root) bool { return root.Dir == dir }) {
			named[m] = true
			below.addBelow(m)
		}
		for _, call := range m.Calls {
			choices = append(choices, call.Name)
			if call.Name == request.Module {
				below.addCall(call)
			}
		}
	}
	s.keep(func(m *wiring.Module) bool { return named[m] }, func(call *wiring.Call) bool { return below.calls[call] })
	if len(s.roots) == 0 {
		return why.Unknown("module", request.Module, text.SuggestWord(request.Module, choices))
	}
	return nil
}

func (s *selection) keepAddress(a why.Address, request Request) error {
	*s = selection{calls: map[*wiring.Call]bool{}}
	var paths []*wiring.Call
	for _, start := range request.Starts {
		if path := a.Path(start.Module); len(path) == len(a.Calls) {
			paths = append(paths, path...)
			s.addCall(path[len(path)-1])
			s.addAbove(start)
		}
	}
	for _, call := range paths {
		s.calls[call] = true
	}
	if len(s.roots) == 0 {
		return why.Unknown("module", request.Module, a.Nearest(request.Starts))
	}
	return nil
}

// keepProvider keeps the modules that have a local name for a provider, and the calls that lead to them.
func (s *selection) keepProvider(written string) error {
	modules := s.modules()
	s.providers = why.Providers(written, modules)
	if len(s.providers) == 0 {
		return why.Unknown("provider", written, why.NearestProvider(written, modules))
	}
	s.keep(func(m *wiring.Module) bool {
		return slices.ContainsFunc(m.LocalNames, func(n *wiring.LocalName) bool { return s.providers[n.Provider] })
	}, func(call *wiring.Call) bool { return slices.ContainsFunc(call.PassedProviders, s.hasPassed) })
	return nil
}

// keep drops each call and root that leads to no wanted module or call.
func (s *selection) keep(wantsModule func(*wiring.Module) bool, wantsCall func(*wiring.Call) bool) {
	leads := map[*wiring.Module]bool{}
	for _, m := range s.modules() {
		leads[m] = wantsModule(m)
		for _, call := range m.Calls {
			s.calls[call] = s.calls[call] && (wantsCall(call) || leads[call.To])
			leads[m] = leads[m] || s.calls[call]
		}
	}
	s.roots = slices.DeleteFunc(s.roots, func(root *wiring.Root) bool { return !leads[root.RootModule] })
}
