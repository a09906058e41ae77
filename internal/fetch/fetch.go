// Package fetch downloads remote modules into the user's cache. It is the only part of tfwire that uses the network.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// parallelDownloads is low enough for the rate limits of public registries.
const parallelDownloads = 8

// Options says how to fetch.
type Options struct {
	Cache modulecache.Cache
	// Refresh asks again wherever the answer may have changed: for ranges, Git's refs and URLs.
	Refresh bool
	// Limits is DefaultLimits if it is zero.
	Limits Limits
	// Progress, if set, is called whenever a download starts or ends, and never twice at once.
	Progress func(Progress)
}

// Progress is how far a run has come. Total grows when a module turns out to call others.
type Progress struct {
	Done, Total int
	// Active holds the sources that are being fetched, oldest first.
	Active []modulesource.Source
}

// A Status is what became of a request.
type Status int

// The statuses.
const (
	// Present was on this machine already, and has not changed.
	Present Status = iota
	Fetched
	// Skipped is a kind of source that only an engine can install.
	Skipped
	Failed
)

// An Outcome is the result of one request.
type Outcome struct {
	Status Status
	// Version is that of a registry's module, or the ref of a Git source, or "".
	Version string
	// Cause says why the request was Skipped or has Failed. It holds no credential.
	Cause string
}

// A fetcher is the state of one run.
type fetcher struct {
	Options
	secrets    *secrets
	web        *web
	registries *registries
	// downloads is by address, and releases by the key of a registry's module at one version.
	downloads, releases memo[modulecache.Record]

	// mu guards outcomes, which is by the key of a request, and progress.
	mu       sync.Mutex
	outcomes map[string]Outcome
	progress Progress
}

// fetchListed fetches what list asks for, and calls list again until it asks for nothing new: a module that has
// arrived may call others. It returns the outcome of each request in the last list.
func fetchListed(ctx context.Context, options Options, list func() ([]modulecache.Request, error)) (map[modulecache.Request]Outcome, error) {
	if options.Limits == (Limits{}) {
		options.Limits = DefaultLimits
	}
	f := &fetcher{Options: options, secrets: &secrets{}, outcomes: map[string]Outcome{}}
	f.web = newWeb(f.Limits, f.secrets)
	defer f.web.close()
	f.registries = newRegistries(f.web, f.secrets)
	prepare := sync.OnceValue(f.Cache.Prepare)
	for depth := 0; ; depth++ {
		requests, err := list()
		if err != nil {
			return nil, err
		}
		missing := f.missing(requests)
		switch {
		case len(missing) == 0:
			return f.outcomesOf(requests), nil
		case depth == f.Limits.Depth:
			return nil, fmt.Errorf("remote modules call each other deeper than tfwire's limit of %d", f.Limits.Depth)
		case f.progress.Total+len(missing) > f.Limits.Packages:
			return nil, fmt.Errorf("more packages are missing than tfwire's limit of %d for one run; name fewer paths", f.Limits.Packages)
		}
		if err := prepare(); err != nil {
			return nil, fmt.Errorf("cannot write to the cache: %w", err)
		}
		f.fetchAll(ctx, missing)
		if ctx.Err() != nil {
			return nil, vfs.ErrInterrupted
		}
	}
}

// missing returns the requests that need the network. Each group is the spellings of one package.
func (f *fetcher) missing(requests []modulecache.Request) (groups [][]modulecache.Request) {
	groupOf := map[string]int{}
	for _, request := range requests {
		key := request.Key()
		if _, settled := f.outcomes[key]; settled {
			continue
		}
		if i, found := groupOf[key]; found {
			sameLocation := func(r modulecache.Request) bool { return r.Source.Location() == request.Source.Location() }
			if !slices.ContainsFunc(groups[i], sameLocation) {
				groups[i] = append(groups[i], request)
			}
		} else if outcome, settled := f.withoutNetwork(request); settled {
			f.outcomes[key] = outcome
		} else {
			groupOf[key], groups = len(groups), append(groups, []modulecache.Request{request})
		}
	}
	return groups
}

func (f *fetcher) withoutNetwork(request modulecache.Request) (Outcome, bool) {
	if request.Source.Kind == modulesource.Unsupported {
		return f.failure(unsupportedError{request.Source}), true
	}
	record, found := f.Cache.Fetched(request)
	return Outcome{Status: Present, Version: record.Version}, found && (!f.Refresh || !mayChange(request, record))
}

// mayChange reports whether a request could lead to another package than before.
func mayChange(request modulecache.Request, record modulecache.Record) bool {
	switch request.Source.Kind {
	case modulesource.Registry:
		return request.IsRange()
	case modulesource.Git:
		return !namesCommit(request.Source.Ref, record.Commit)
	}
	return true
}

func (f *fetcher) fetchAll(ctx context.Context, groups [][]modulecache.Request) {
	f.progress.Total += len(groups)
	var workers errgroup.Group
	workers.SetLimit(parallelDownloads)
	for _, group := range groups {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			source := group[0].Source
			f.update(func() { f.progress.Active = append(f.progress.Active, source) })
			outcome := f.fetchAny(ctx, group)
			f.update(func() {
				f.outcomes[group[0].Key()] = outcome
				f.progress.Done++
				i := slices.Index(f.progress.Active, source)
				f.progress.Active = slices.Delete(f.progress.Active, i, i+1)
			})
			return nil
		})
	}
	_ = workers.Wait() // no worker returns an error
}

func (f *fetcher) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
	if f.Progress != nil {
		f.Progress(Progress{f.progress.Done, f.progress.Total, slices.Clone(f.progress.Active)})
	}
}

// fetchAny tries each spelling of a package, since the user may have access by only one: by SSH, say, and not by HTTPS.
func (f *fetcher) fetchAny(ctx context.Context, spellings []modulecache.Request) (outcome Outcome) {
	for _, request := range spellings {
		old, had := f.Cache.Fetched(request)
		record, err := f.fetch(ctx, request, old)
		switch {
		case err != nil:
			outcome = f.failure(err)
		case had && record == old:
			return Outcome{Status: Present, Version: record.Version}
		default:
			return Outcome{Status: Fetched, Version: record.Version}
		}
	}
	return outcome
}

func (f *fetcher) failure(err error) Outcome {
	outcome := Outcome{Status: Failed, Cause: f.secrets.mask(err.Error())}
	if unsupported, ok := errors.AsType[unsupportedError](err); ok && !unsupported.isRefused() {
		outcome.Status = Skipped
	}
	return outcome
}

// outcomesOf adds what differs among the requests for one package: each needs its own directory in it.
func (f *fetcher) outcomesOf(requests []modulecache.Request) map[modulecache.Request]Outcome {
	store, outcomes := vfs.NewStore(), map[modulecache.Request]Outcome{}
	for _, request := range requests {
		outcome := f.outcomes[request.Key()]
		if outcome.Cause == "" {
			if module, _ := f.Cache.Lookup(store, request); module.Dir == "" {
				outcome.Status, outcome.Cause = Failed, "the directory after // is not in the package, or its pattern matches several"
			}
		}
		outcomes[request] = outcome
	}
	return outcomes
}

// A memo does the work for each key once. Those who ask meanwhile wait for it.
type memo[T any] struct{ results sync.Map }

func (m *memo[T]) get(key string, work func() (T, error)) (T, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(work))
	return result.(func() (T, error))()
}
