package graph

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/text"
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
	return s.providers == nil || passed.Child != nil && s.providers[passed.Child.Provider] || passed.Parent != nil && s.providers[passed.Parent.Provider]
}

func narrow(request Request) (selection, error) {
	s := selection{calls: map[*wiring.Call]bool{}}
	for _, start := range request.Starts {
		s.addBelow(start.Module)
	}
	for _, start := range request.Starts {
		s.addWayTo(start)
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

// addWayTo adds a start's root, or, for a module that is only called, every root and call above it.
func (s *selection) addWayTo(start why.Start) {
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
	if s.calls[call] = true; call.To != nil {
		s.addBelow(call.To)
	}
}

func (s *selection) leadsOn(m *wiring.Module) bool {
	return slices.ContainsFunc(m.Calls, func(call *wiring.Call) bool { return s.calls[call] })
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

// keepModule keeps the ways to a module, and all below it.
func (s *selection) keepModule(request Request) error {
	if a := why.ParseAddress(request.Module); len(a.Calls) > 0 && a.Resource == "" {
		return s.keepAddress(a, request)
	}
	dir := request.Module
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(request.Paths.WorkDir, dir)
	}
	var choices []string
	below := selection{calls: map[*wiring.Call]bool{}}
	named := map[*wiring.Module]bool{}
	for _, m := range s.modules() {
		dir := m.Graph.Store.ResolveAsFarAsPossible(dir)
		choices = append(choices, request.Paths.Relative(m.Dir))
		if named[m] = m.Dir == dir || slices.ContainsFunc(m.RootOf, func(root *wiring.Root) bool { return root.Dir == dir }); named[m] {
			below.addBelow(m)
		}
		for _, call := range m.Calls {
			if choices = append(choices, call.Name); call.Name == request.Module {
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
			s.addWayTo(start)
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

// keepProvider keeps the modules that name a provider, and the ways to them.
func (s *selection) keepProvider(written string) error {
	modules := s.modules()
	if s.providers = why.Providers(written, modules); len(s.providers) == 0 {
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
		for _, call := range m.Calls {
			s.calls[call] = s.calls[call] && (wantsCall(call) || leads[call.To])
		}
		leads[m] = wantsModule(m) || s.leadsOn(m)
	}
	s.roots = slices.DeleteFunc(s.roots, func(root *wiring.Root) bool { return !leads[root.RootModule] })
}
