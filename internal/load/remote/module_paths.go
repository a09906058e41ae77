package remote

import (
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Mapped returns the module that the setting module_paths gives for a source, or nil.
// Of the entries whose directories have the module, the one that says most about the source wins.
func (f *Finder) Mapped(source modulesource.Source, engine addrs.Engine, paths []settings.ModulePath) (best *Module) {
	bestDetail := -1
	for _, entry := range paths {
		key, _ := modulesource.Parse(entry.Source, engine)
		rest, covers := below(key, source)
		detail := 2*len(key.Subdir) + min(len(key.Ref+key.Version), 1)
		if !covers || detail <= bestDetail {
			continue
		}
		if m := f.inPackage(entry.Dir, modulesource.Source{Subdir: rest}, "", ModulePaths); m != nil {
			m.Source, m.Own = source, vfs.Within(f.repository, m.Dir)
			if vfs.Within(m.PackageDir, f.repository) && !m.Own {
				m.PackageDir = m.Dir // the repository's own files are no part of it
			}
			best, bestDetail = m, detail
		}
	}
	return best
}

// below reports whether a key of module_paths covers a source, and returns the rest of the source's subdirectory.
func below(key, source modulesource.Source) (rest string, covers bool) {
	if !samePackage(key, source) || key.Ref != "" && key.Ref != source.Ref || key.Version != "" && key.Version != source.Version {
		return "", false
	}
	if key.Subdir == "" {
		return source.Subdir, true
	}
	return strings.CutPrefix(source.Subdir+"/", key.Subdir+"/")
}

func samePackage(a, b modulesource.Source) bool { return packageName(a) == packageName(b) }

// packageName is equal for a Git repository by any protocol, and for a module in the engines' two public registries,
// which serve the same releases.
func packageName(s modulesource.Source) string {
	if s.Kind == modulesource.Git {
		return "git::" + s.Repository()
	}
	for _, e := range addrs.Engines {
		if name, found := strings.CutPrefix(s.Package, e.Host()+"/"); found {
			return name
		}
	}
	return s.Package
}
