package lsp

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// A scope is what one run checks: the folders and open files of one repository.
type scope struct {
	repository   string
	paths        []string
	readSettings settings.Reader
	// baseFrom is the first folder, or else the first open file. Its settings name the base, whatever else is opened.
	baseFrom string
	// faults has what is wrong with each settings file that the run has read.
	faults map[string]*settings.Error
}

// request asks for a check of the scope that also masks the credentials known so far.
func (sc scope) request(overlay vfs.Overlay, known finding.Mask) check.Request {
	return check.Request{
		WorkDir: sc.repository, Paths: sc.paths, ReadSettings: sc.readSettings,
		Overlay: overlay, Unverified: true, Secrets: known.Secrets(),
		DefaultBase: git.Auto, BaseFrom: sc.baseFrom, BaseOptional: true,
	}
}

// scopes divides the folders and open files into scopes. An open file is listed even if it is in a folder,
// because the search for modules may skip its directory.
func (s *server) scopes() []scope {
	var scopes []scope
	store, folders := s.session.Store(), slices.Sorted(maps.Values(s.folders))
	add := func(dir, path string) {
		if !store.IsDir(dir) {
			return
		}
		repository := s.repositoryOf(dir, folders)
		i := slices.IndexFunc(scopes, func(sc scope) bool { return sc.repository == repository })
		if i < 0 {
			i, scopes = len(scopes), append(scopes, s.newScope(repository))
			scopes[i].baseFrom = path
		}
		scopes[i].paths = append(scopes[i].paths, path)
	}
	for _, folder := range folders {
		add(folder, folder)
	}
	byURI := func(a, b *document) int { return cmp.Compare(a.uri, b.uri) }
	for _, doc := range slices.SortedFunc(slices.Values(s.files.documents), byURI) {
		if !remote.IsDownload(store, doc.path) { // such a module is checked only through its call
			add(filepath.Dir(doc.path), doc.path)
		}
	}
	return scopes
}

// repositoryOf returns the directory in which callers are looked for.
func (s *server) repositoryOf(dir string, folders []string) string {
	if repository, inGit := s.session.Store().GitTop(dir); inGit {
		return repository
	}
	userHome, _ := os.UserHomeDir()
	for _, candidate := range append([]string{s.WorkDir}, folders...) {
		tooWide := candidate == userHome || candidate == filepath.Dir(candidate)
		if candidate != "" && !tooWide && vfs.Within(candidate, dir) {
			return candidate
		}
	}
	return dir
}

// newScope returns a scope in which a settings file with a fault says what it did when it last was valid.
func (s *server) newScope(repository string) scope {
	faults := map[string]*settings.Error{}
	read := func(store *vfs.Store, path string) (settings.Settings, error) {
		now, err := settings.Read(store, path, rules.Names())
		switch fault, inContent := errors.AsType[*settings.Error](err); {
		case err == nil:
			s.validSettings[path] = now
		case inContent:
			faults[path] = fault
		default:
			faults[path] = &settings.Error{Range: (&text.File{Path: path}).Range(0, 0), Message: err.Error()}
		}
		return s.validSettings[path], nil
	}
	return scope{repository: repository, readSettings: read, faults: faults}
}
