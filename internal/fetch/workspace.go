package fetch

import (
	"context"
	"slices"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Result is what a run did.
type Result struct {
	// Workspace is loaded with all that was fetched.
	Workspace *load.Workspace
	// Modules has each remote module that the workspace asks for, in the order of the calls.
	Modules []Module
}

// A Module is one source at one version or constraint.
type Module struct {
	Outcome
	// Uses holds the calls and the units that ask for it. There is at least one.
	Uses []load.RemoteSource
}

// With returns the modules that have a status.
func (r *Result) With(status Status) []Module {
	return slices.DeleteFunc(slices.Clone(r.Modules), func(m Module) bool { return m.Status != status })
}

// Run fetches the remote modules that a check of the request would not see, and those that they call.
//
// A source that fails does not stop the others. Run itself fails where the check would, when the context ends, at the
// limits of a whole run, and for a cache that cannot be written.
func Run(ctx context.Context, request check.Request, options Options) (*Result, error) {
	result := &Result{}
	var uses []load.RemoteSource
	outcomes, err := fetchListed(ctx, options, func() (requests []modulecache.Request, err error) {
		store := vfs.NewStore().With(request.Overlay)
		result.Workspace, err = load.Load(load.Request{
			Store: store, Cache: &load.Cache{}, Settings: settings.NewTree(store, request.ReadSettings, request.Settings),
			WorkDir: request.WorkDir, Paths: request.Paths, Dirs: request.Dirs, Alone: request.Alone, SkipSnippets: request.SkipSnippets,
		})
		if err != nil {
			return nil, err
		}
		earlier, err := sourcesOfBase(request, result.Workspace)
		if err != nil {
			return nil, err
		}
		uses = slices.Concat(result.Workspace.RemoteSources, earlier)
		for _, use := range uses {
			if needsCache(use) {
				requests = append(requests, use.Request)
			}
		}
		return requests, nil
	})
	if err != nil {
		return nil, err
	}
	type key struct {
		request, subdir string
		outcome         Outcome
	}
	indexOf := map[key]int{}
	for _, use := range uses {
		outcome := outcomes[use.Request]
		if !needsCache(use) {
			outcome = Outcome{Status: Present, Version: use.Found.Version}
		}
		k := key{use.Key(), use.Source.Subdir, outcome}
		if _, found := indexOf[k]; !found {
			indexOf[k], result.Modules = len(result.Modules), append(result.Modules, Module{Outcome: outcome})
		}
		module := &result.Modules[indexOf[k]]
		module.Uses = append(module.Uses, use)
	}
	return result, nil
}

// needsCache reports whether no place before the cache has the module.
func needsCache(use load.RemoteSource) bool {
	return use.Found == nil || use.Found.Place == remote.UserCache
}
