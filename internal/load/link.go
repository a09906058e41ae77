package load

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/vfs"
)

type linkKey struct {
	fileSet *fileSet
	engine  addrs.Engine
}

// link returns a place's module with its local calls resolved, once for each engine.
func (l *loader) link(p *fileSet, e addrs.Engine) *Module {
	if p.unit != nil && !l.unitIsIncomplete(p) && slices.Equal(p.files, l.fileSet(p.moduleDir).files) &&
		slices.Equal(p.callees, l.fileSet(p.moduleDir).callees) && !l.mayGainFiles(l.fileSet(p.moduleDir)) {
		p = l.fileSet(p.moduleDir) // units that add nothing share their module
	}
	key := linkKey{p, e}
	if m := l.linked[key]; m != nil {
		return m
	}
	m := &Module{Module: l.moduleOf(p, e), Incomplete: l.unitIsIncomplete(p) || l.mayGainFiles(p)}
	l.linked[key], l.linking[m] = m, true
	for _, call := range m.ModuleCalls {
		m.Links = append(m.Links, l.follow(m, l.locateFrom(p, m.Module, call.Source)))
	}
	delete(l.linking, m)
	return m
}

func (l *loader) follow(from *Module, link Link) Link {
	switch {
	case link.Fault == MissingDirectory && (from.Incomplete || l.mayBeFetched(link.Dir)):
		link.Fault = NoFault
	case link.Dir == "" || link.Fault != NoFault || len(configs.SelectFiles(l.fileSet(link.Dir).files, from.Engine)) == 0:
	default:
		if link.Target = l.link(l.fileSet(link.Dir), from.Engine); l.linking[link.Target] {
			link.Target, link.Fault = nil, Loop
		}
	}
	return link
}

// mayBeFetched reports whether a missing directory could be put there before init:
// a checkout beside this one, something that Git ignores, or part of a submodule that is not checked out.
func (l *loader) mayBeFetched(dir string) bool {
	if !vfs.Within(l.Repository, dir) {
		return l.Store.Has(l.Repository, ".git")
	}
	return l.GitIgnores(dir, true) || l.Store.Has(l.Repository, ".gitmodules") && slices.ContainsFunc(l.upwards(dir), func(above string) bool {
		entries, err := l.Store.List(above)
		return err == nil && len(entries) == 0
	})
}

// tree returns a module and all below it.
func tree(tops ...*Module) map[*Module]bool {
	modules := map[*Module]bool{}
	for _, top := range tops {
		modules[top] = true
	}
	spread(modules, func(m *Module) []*Module {
		var callees []*Module
		for _, link := range m.Links {
			if link.Target != nil {
				callees = append(callees, link.Target)
			}
		}
		return callees
	})
	return modules
}

// skipUnseenCalls records the calls whose modules cannot be judged.
func (l *loader) skipUnseenCalls(m *Module) {
	for i, call := range m.ModuleCalls {
		path, link := call.Block.Header.Written().File.Path, m.Links[i]
		switch {
		case link.Target != nil || link.Fault != NoFault || call.Source == nil:
		case link.Dir != "":
			l.skip(path, finding.SkippedUnknown, fmt.Sprintf("the directory of module %q has no configuration in this checkout", call.Name))
		case !call.Source.Constant:
			l.skip(path, finding.SkippedUnknown, fmt.Sprintf("the source of module %q is computed", call.Name))
		default:
			l.skip(path, finding.SkippedRemote, fmt.Sprintf("module %q is remote and not installed", call.Name))
		}
	}
}
