package lsp

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// A home is the top of a repository and a settings file, if there is one. The zero home is that of a missing directory.
type home struct{ top, settingsFile string }

// A scope is what one run checks: the folders and open files that share a repository and a settings file.
type scope struct {
	home
	paths    []string
	settings settings.Settings
	// fault is what is wrong with the settings file, or nil. Its last valid content is used meanwhile.
	fault *settings.Error
}

func (sc scope) request(overlay vfs.Overlay) check.Request {
	return check.Request{WorkDir: sc.top, Paths: sc.paths, Settings: sc.settings, Overlay: overlay, Unverified: true}
}

func (sc scope) equal(other scope) bool {
	sameFault := (sc.fault == nil) == (other.fault == nil) && (sc.fault == nil || sc.fault.Error() == other.fault.Error())
	sc.fault, other.fault = nil, nil
	return sameFault && reflect.DeepEqual(sc, other)
}

// plan divides the folders and open files into scopes. Open files are named even within a folder, since the walk may skip them.
func (s *server) plan() []scope {
	var scopes []scope
	folders := slices.Sorted(maps.Values(s.folders))
	add := func(dir, path string) {
		h := s.homeOf(dir, folders)
		if h == (home{}) {
			return
		}
		i := slices.IndexFunc(scopes, func(sc scope) bool { return sc.home == h })
		if i < 0 {
			i, scopes = len(scopes), append(scopes, s.newScope(h))
		}
		scopes[i].paths = append(scopes[i].paths, path)
	}
	for _, folder := range folders {
		add(folder, folder)
	}
	for _, uri := range slices.Sorted(maps.Keys(s.files.documents)) {
		if member := s.files.documents[uri].member; !isDownloaded(member) {
			add(filepath.Dir(member), member)
		}
	}
	return scopes
}

func (s *server) homeOf(dir string, folders []string) home {
	h, known := s.homes[dir]
	if known {
		return h
	}
	if s.session.Store().IsDir(dir) {
		h.top = s.topOf(dir, folders)
		h.settingsFile, _ = settings.Find(s.session.Store(), dir)
	}
	s.homes[dir] = h
	return h
}

// isDownloaded reports whether a file is a copy that init made, which is judged only through its call.
func isDownloaded(path string) bool {
	return slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), func(name string) bool {
		return name == ".terraform" || name == ".terragrunt-cache"
	})
}

// topOf returns the directory in which callers are looked for.
func (s *server) topOf(dir string, folders []string) string {
	if top, inGit := s.session.Store().GitTop(dir); inGit {
		return top
	}
	userHome, _ := os.UserHomeDir()
	for _, top := range append([]string{s.WorkDir}, folders...) {
		if top != "" && top != userHome && top != filepath.Dir(top) && vfs.Within(top, dir) {
			return top
		}
	}
	return dir
}

func (s *server) newScope(h home) scope {
	sc, settingsFile := scope{home: h}, h.settingsFile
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
		s.goodSettings[settingsFile] = sc.settings
		return sc
	}
	sc.settings = s.goodSettings[settingsFile]
	if !errors.As(err, &sc.fault) {
		sc.fault = &settings.Error{Range: (&text.File{Path: settingsFile}).Range(0, 0), Message: err.Error()}
	}
	return sc
}

// lookAtDisk notices what other programs have done to the files and the settings.
func (s *server) lookAtDisk() {
	clear(s.homes)
	if s.session.Refresh() || !s.stale && !slices.EqualFunc(s.plan(), s.latest.runs, func(sc scope, r run) bool { return sc.equal(r.scope) }) {
		s.changed()
	}
}
