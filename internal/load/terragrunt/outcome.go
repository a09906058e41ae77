package terragrunt

import (
	"path/filepath"
	"slices"
)

// An outcome is what remains of the evaluation of a directory: its units, and what decides whether they are run.
// It never changes.
type outcome struct {
	inputs
	units []*Unit
	// path is that of the configuration, or "" if it cannot be read or parsed.
	path string
	// includes holds the paths of the included files, and hasUnknownInclude is set if there may be more.
	includes          []string
	hasUnknownInclude bool
	// lacksSource is set if the unit runs its own directory.
	lacksSource                     bool
	hasOwnCode, writtenToBeIncluded bool
}

func (e *evaluation) outcome() *outcome {
	for path := range e.reads {
		_, _ = e.read(path)
	}
	o := &outcome{inputs: e.inputs, units: e.units}
	if own := e.own; own != nil {
		o.path, o.hasUnknownInclude, o.lacksSource = own.path, own.incomplete, e.unit.ModuleDir == e.unit.Dir
		o.hasOwnCode, o.writtenToBeIncluded = e.hasOwnCode(), own.writtenToBeIncluded()
		for _, include := range own.includes {
			o.includes = append(o.includes, include.config.path)
		}
	}
	return o
}

// includedPaths returns the configurations that another one includes, or may include.
func includedPaths(outcomes []*outcome) map[string]bool {
	included, withoutSource := map[string]bool{}, map[string]string{}
	for _, o := range outcomes {
		if o.lacksSource {
			withoutSource[filepath.Dir(o.path)] = o.path
		}
	}
	for _, o := range outcomes {
		for _, path := range o.includes {
			included[path] = true
		}
		// An unknown include may be any configuration above that has no source.
		for dir := filepath.Dir(o.path); o.hasUnknownInclude && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if path, found := withoutSource[filepath.Dir(dir)]; found {
				included[path] = true
			}
		}
	}
	return included
}

// runs reports whether the configuration is a unit, and not one that exists only to be included.
func (o *outcome) runs(included map[string]bool) bool {
	switch {
	case o.path == "", o.hasOwnCode:
		return true
	case included[o.path], o.writtenToBeIncluded:
		return false
	}
	return slices.ContainsFunc(o.units, func(u *Unit) bool {
		return u.ModuleDir != u.OwnDir || len(u.Generated) > 0 || len(u.Faults) > 0
	})
}
