package fetch

import (
	"slices"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
)

// sourcesOfBase lists what the base of a request asks for, and the working tree no longer does: a comparison needs
// both releases of a module whose version has changed. Only a base that the request itself names counts.
func sourcesOfBase(request check.Request, now *load.Workspace) ([]load.RemoteSource, error) {
	if request.Settings.Base == "" {
		return nil, nil
	}
	base, err := check.NewSessionOver(now.Store).Base(request)
	if base == nil {
		return nil, err
	}
	defer base.Close()
	paths := slices.DeleteFunc(slices.Clone(request.Paths), func(path string) bool { return !base.Store.Exists(path) })
	if len(paths) == 0 {
		return nil, nil
	}
	then, err := load.Load(load.Request{
		Store: base.Store, Cache: base.Cache, Settings: settings.NewTree(base.Store, request.ReadSettings, request.Settings),
		WorkDir: request.WorkDir, Paths: paths, Present: now,
	})
	if err != nil {
		return nil, err
	}
	askedNow := map[string]bool{}
	for _, use := range now.RemoteSources {
		askedNow[use.Key()] = true
	}
	return slices.DeleteFunc(then.RemoteSources, func(use load.RemoteSource) bool { return askedNow[use.Key()] }), nil
}
