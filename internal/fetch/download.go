package fetch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/project"
)

// An unsupportedError is for a kind of source that tfwire does not download.
type unsupportedError struct{ source modulesource.Source }

func (e unsupportedError) Error() string { return e.source.Reason() }

// isRefused reports whether the source is on this machine, whose files a stranger's address must not reach.
func (e unsupportedError) isRefused() bool {
	return e.source.Scheme == "file" || e.source.Scheme == "absolute"
}

// fetch gets a request's package and records it. The old record is what the request led to before, or zero.
func (f *fetcher) fetch(ctx context.Context, request modulecache.Request, old modulecache.Record) (record modulecache.Record, err error) {
	defer func() { // several parsers see a stranger's bytes here, and an editor must outlive them
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v. This is a fault in tfwire %s; please report it", cause, project.Version())
		}
	}()
	errTooSlow := fmt.Errorf("it took longer than tfwire's limit of %g seconds", f.Limits.Time.Seconds())
	ctx, cancel := context.WithTimeoutCause(ctx, f.Limits.Time, errTooSlow)
	defer cancel()
	switch source := request.Source; {
	case source.Kind == modulesource.Registry:
		record, err = f.fromRegistry(ctx, request)
	case source.Kind == modulesource.Git && old.Commit != "" && f.isStillAt(ctx, source, old.Commit):
		return old, nil
	default:
		source.Subdir = "" // the record serves every directory of the package
		record, err = f.follow(ctx, source)
		record.Version = source.Ref
	}
	switch {
	case err == nil:
		return record, f.Cache.SetRecord(request, record)
	case ctx.Err() != nil:
		return record, context.Cause(ctx)
	}
	return record, err
}

// fromRegistry chooses a version, and gets it unless the cache has it.
func (f *fetcher) fromRegistry(ctx context.Context, request modulecache.Request) (modulecache.Record, error) {
	version := request.Source.Version // Terragrunt asks for it as it is written
	if version == "" {
		versions, err := f.registries.versions(ctx, request.Source)
		if err == nil {
			err = f.Cache.SetVersions(request.Source, versions)
		}
		if err == nil {
			version, err = modulesource.ChooseVersion(versions, request.Constraint, request.Engine)
		}
		if err != nil {
			return modulecache.Record{}, err
		}
	}
	release := request.At(version)
	return f.releases.get(release.Key(), func() (modulecache.Record, error) {
		if record, found := f.Cache.Fetched(release); found {
			return record, nil
		}
		source, err := f.registries.locate(ctx, request.Source, version, request.Engine)
		if err != nil {
			return modulecache.Record{}, err
		}
		record, err := f.follow(ctx, source)
		if err != nil {
			return record, fmt.Errorf("version %s is at %s: %w", version, source, err)
		}
		record.Version = strings.TrimPrefix(version, "v")
		return record, f.Cache.SetRecord(release, record)
	})
}

// follow downloads the package at a source, or at the one that its server names instead.
func (f *fetcher) follow(ctx context.Context, source modulesource.Source) (record modulecache.Record, err error) {
	const mostSteps = 10
	subdir := source.Subdir
	for step := 0; source.Kind == modulesource.HTTP; step++ {
		if step == mostSteps {
			return record, fmt.Errorf("more than %d servers in a row name another source", mostSteps)
		}
		if source, err = f.web.realSource(ctx, source); err != nil {
			return record, err
		}
		subdir = path.Join(source.Subdir, subdir)
	}
	f.secrets.addFrom(source.Location())
	switch source.Kind {
	case modulesource.Git:
		record, err = f.download(ctx, remoteOf(source).key(), source, f.unpackRepository)
	case modulesource.Archive:
		record, err = f.download(ctx, source.Location(), source, f.unpackDownload)
	case modulesource.Registry:
		err = errors.New("a server may not name a registry's module as the source")
	default:
		err = unsupportedError{source}
	}
	record.Subdir = subdir
	return record, err
}

// An unpacker fills a tree from a source, and returns its commit or "". It may write what it likes in scratch.
type unpacker func(ctx context.Context, source modulesource.Source, scratch string, into *tree) (commit string, err error)

// download adds a package to the cache, once for each key. Nothing of it is there until all of it is.
func (f *fetcher) download(ctx context.Context, key string, source modulesource.Source, unpack unpacker) (modulecache.Record, error) {
	return f.downloads.get(key, func() (record modulecache.Record, err error) {
		scratch, err := f.Cache.NewPartial()
		if err != nil {
			return record, err
		}
		defer os.RemoveAll(scratch)
		dir := filepath.Join(scratch, "package")
		into, err := newTree(dir, f.Limits)
		if err != nil {
			return record, err
		}
		record.Commit, err = unpack(ctx, source, scratch, into)
		if err := errors.Join(err, into.root.Close()); err != nil {
			return record, err
		}
		record.Package, err = f.Cache.AddPackage(source, dir)
		return record, err
	})
}
