package lsp

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// A scopeKey is a repository and its settings file, if it has one.
type scopeKey struct{ repository, settingsFile string }

// A scope is what one run checks: the folders and open files that share a repository and a settings file.
type scope struct {
	scopeKey
	paths    []string
	settings settings.Settings
	// fault is what is wrong with the settings file, or nil. Until it is corrected, the last valid settings apply.
	fault *settings.Error
}

// request asks for a check of the scope that also masks the credentials known so far.
func (sc scope) request(overlay vfs.Overlay, known finding.Mask) check.Request {
	return check.Request{
		WorkDir: sc.repository, Paths: sc.paths, Settings: sc.settings,
		Overlay: overlay, Unverified: true, Secrets: known.Secrets(),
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
		key := scopeKey{repository: s.repositoryOf(dir, folders)}
		key.settingsFile, _ = settings.Find(store, dir)
		i := slices.IndexFunc(scopes, func(sc scope) bool { return sc.scopeKey == key })
		if i < 0 {
			i, scopes = len(scopes), append(scopes, s.newScope(key))
		}
		scopes[i].paths = append(scopes[i].paths, path)
	}
	for _, folder := range folders {
		add(folder, folder)
	}
	byURI := func(a, b *document) int { return cmp.Compare(a.uri, b.uri) }
	for _, doc := range slices.SortedFunc(slices.Values(s.files.documents), byURI) {
		if !isDownloaded(doc.path) {
			add(filepath.Dir(doc.path), doc.path)
		}
	}
	return scopes
}

// isDownloaded reports whether a file is in a copy that init made. Such a module is checked only through its call.
func isDownloaded(path string) bool {
	path = filepath.ToSlash(path)
	return strings.Contains(path, "/.terraform/") || strings.Contains(path, "/.terragrunt-cache/")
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

func (s *server) newScope(key scopeKey) scope {
	sc, settingsFile := scope{scopeKey: key}, key.settingsFile
	if settingsFile == "" {
		return sc
	}
	var err error
	if doc := s.files.at(settingsFile); doc != nil {
		sc.settings, err = settings.Parse(doc.file.File, rules.Names())
	} else {
		sc.settings, err = settings.Read(s.session.Store(), settingsFile, rules.Names())
	}
	if err == nil {
		s.validSettings[settingsFile] = sc.settings
		return sc
	}
	sc.settings = s.validSettings[settingsFile]
	if !errors.As(err, &sc.fault) {
		sc.fault = &settings.Error{Range: (&text.File{Path: settingsFile}).Range(0, 0), Message: err.Error()}
	}
	return sc
}
