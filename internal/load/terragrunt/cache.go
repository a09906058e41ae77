package terragrunt

import (
	"reflect"
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Cache spares a later Load the directories that unsaved text has not changed. It keeps one outcome for each
// directory, and none for what a stack generates. The zero Cache is ready for use.
type Cache struct{ byDir sync.Map }

// inputs is all that the outcome of an evaluation depends on. Which paths exist is a part of the layout.
type inputs struct {
	layout     vfs.Layout
	repository string
	doubt      text.Range
	// files has each file whose content was looked at, by path. It is nil for one that cannot be read.
	files   map[string]*vfs.File
	sources []foundSource
	// These hold what the evaluation has taken from the loader's generatedFiles and sharedLocals.
	generated map[string]*generatedFile
	locals    map[localKey]*sharedLocal
}

// A foundSource is a call of FindSource.
type foundSource struct {
	asked RemoteSource
	found *remote.Module
}

// outcomes evaluates the configuration in each directory, unless the cache has what that would give.
func (c *Cache) outcomes(l *loader, dirs []string, doubts []unseenAutoinclude) []*outcome {
	// These come first, so that the new evaluations share their generated files and large locals.
	kept := map[string]*outcome{}
	for i, o := range parallel.Map(dirs, func(dir string) *outcome { return c.reuse(l, dir, doubtAbout(dir, doubts)) }) {
		kept[dirs[i]] = o
	}
	return parallel.Map(dirs, func(dir string) *outcome {
		if kept[dir] != nil {
			return kept[dir]
		}
		o := l.evaluate(site{dir: dir, from: dir}, doubts).outcome()
		c.byDir.Store(dir, o)
		return o
	})
}

// reuse returns the last outcome for a directory, or nil if that may be out of date.
// It gives back to the loader what the outcome shares with other units.
func (c *Cache) reuse(l *loader, dir string, doubt text.Range) *outcome {
	cached, found := c.byDir.Load(dir)
	if !found {
		return nil
	}
	o := cached.(*outcome)
	if o.layout != l.layout || o.repository != l.repository || o.doubt != doubt {
		return nil
	}
	for path, file := range o.files {
		if now, _ := l.store.Read(path); now != file {
			return nil
		}
	}
	// The files of the source are not among the inputs, or each edit of a module would cost all units that run it.
	callDiffers := func(u *Unit) bool { return l.findUncopiedCall(u) != u.uncopiedCall }
	sourceDiffers := func(s foundSource) bool { return !reflect.DeepEqual(l.findSource(s.asked), s.found) }
	if slices.ContainsFunc(o.units, callDiffers) || slices.ContainsFunc(o.sources, sourceDiffers) {
		return nil
	}
	for path, file := range o.generated {
		if shared, _ := l.generatedFiles.LoadOrStore(path, file); shared != file {
			return nil
		}
	}
	for key, local := range o.locals {
		if _, known := l.sharedLocals.LoadOrStore(key, local); !known {
			l.largeLocals.Store(local.code, true)
		}
	}
	return o
}

// read reads a file, and notes it as an input.
func (e *evaluation) read(path string) (*vfs.File, error) {
	file, err := e.store.Read(path)
	e.inputs.files[path] = file
	return file, err
}
