//go:build unix

package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/text"
)

// A scene is a repository with one change of each kind. The last one is to z.tf.
type scene struct {
	*testing.T
	dir     string
	changes []text.Change
}

var (
	sceneBefore = map[string]string{"a.tf": "one\r\n", "z.tf": "three"}
	sceneAfter  = map[string]string{"a.tf": "1\r\n", "new.tf": "new\n", "z.tf": "three" + strings.Repeat("!", 8192)}
)

func newScene(t *testing.T) scene {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	s := scene{T: t, dir: dir}
	s.must(err)
	files := map[string]*text.File{}
	for name, content := range sceneBefore {
		files[name] = &text.File{Path: s.path(name), Bytes: []byte(content)}
		s.must(os.WriteFile(s.path(name), []byte(content), 0o644))
	}
	s.changes = text.Changes([]text.Edit{
		text.Replace(files["a.tf"].Range(0, 3), "1"), text.CreateFile(s.path("new.tf"), "new\n"),
		text.Replace(files["z.tf"].Range(5, 5), strings.Repeat("!", 8192)),
	})
	return s
}

func (s scene) path(name string) string { return filepath.Join(s.dir, name) }

func (s scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// files returns all that the directory holds, so a temporary file that is left behind shows.
func (s scene) files() map[string]string {
	entries, err := os.ReadDir(s.dir)
	s.must(err)
	files := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(s.path(entry.Name()))
		files[entry.Name()] = string(content)
	}
	return files
}

func (s scene) holds(want map[string]string) {
	s.Helper()
	if diff := cmp.Diff(want, s.files()); diff != "" {
		s.Error(diff)
	}
}

func (s scene) refused(err, cause error) {
	s.Helper()
	if !errors.Is(err, cause) || !strings.HasSuffix(err.Error(), "; no file was changed") || strings.Contains(err.Error(), ".tmp") {
		s.Errorf("got %v, want %v", err, cause)
	}
}

func TestWriteAppliesAllAndKeepsModeAndOwner(t *testing.T) {
	s := newScene(t)
	const mode, nobody = fs.FileMode(0o767), 65534
	s.must(os.Chmod(s.path("a.tf"), mode))
	owner := os.Geteuid()
	if owner == 0 {
		owner = nobody
		s.must(errors.Join(os.Chown(s.path("a.tf"), nobody, nobody), os.Chown(s.dir, nobody, nobody)))
	}
	s.must(Write(s.dir, s.changes))
	s.holds(sceneAfter)
	for _, name := range []string{"a.tf", "new.tf"} {
		info, err := os.Stat(s.path(name))
		s.must(err)
		if uid := int(info.Sys().(*syscall.Stat_t).Uid); uid != owner || (name == "a.tf") != (info.Mode() == mode) {
			t.Errorf("%s has mode %v and owner %d", name, info.Mode(), uid)
		}
	}
}

func TestWriteRefusesAndTouchesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(scene) error
		want      error
	}{
		"edited":    {func(s scene) error { return os.WriteFile(s.path("z.tf"), []byte("THREE"), 0o644) }, ErrChanged},
		"deleted":   {func(s scene) error { return os.Remove(s.path("z.tf")) }, ErrChanged},
		"created":   {func(s scene) error { return os.WriteFile(s.path("new.tf"), nil, 0o644) }, ErrChanged},
		"read-only": {func(s scene) error { return os.Chmod(s.path("z.tf"), 0o444) }, ErrReadOnly},
		"linked":    {func(s scene) error { return os.Symlink("../elsewhere", s.path("new.tf")) }, ErrThroughLink},
		"directory": {func(s scene) error { return os.Mkdir(s.path("new.tf"), 0o755) }, ErrSpecialFile},
	} {
		t.Run(name+" before", func(t *testing.T) {
			s := newScene(t)
			s.must(test.meanwhile(s))
			before := s.files()
			s.refused(Write(s.dir, s.changes), test.want)
			s.holds(before)
		})
		t.Run(name+" while staging", func(t *testing.T) {
			s, control := newScene(t), newScene(t)
			tx := begin(s.dir, s.changes)
			s.must(errors.Join(tx.stage(), test.meanwhile(s), test.meanwhile(control)))
			s.refused(tx.commit(), test.want)
			tx.end()
			s.holds(control.files())
		})
	}
}

func TestWriteOnAFullDiskTouchesNothing(t *testing.T) {
	s := newScene(t)
	var limit syscall.Rlimit
	s.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	s.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: limit.Max}))
	err := Write(s.dir, s.changes)
	s.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	s.refused(err, ErrNoSpace)
	s.holds(sceneBefore)
}

func TestFailedRenameRollsBackEveryKindOfChange(t *testing.T) {
	s := newScene(t)
	tx := begin(s.dir, s.changes)
	s.must(tx.stage())
	s.must(os.Remove(tx.files[len(tx.files)-1].next))
	s.refused(tx.commit(), fs.ErrNotExist)
	tx.end()
	s.holds(sceneBefore)
}

// raise returns once this signal has been delivered, so that none is on its way when the transaction stops listening.
func (s scene) raise(tx *transaction, signal syscall.Signal) {
	s.must(syscall.Kill(os.Getpid(), signal))
	for len(tx.signals) == 0 {
		runtime.Gosched()
	}
}

func TestSignalBeforeTheCommitLeavesNothingBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		s := newScene(t)
		tx := begin(s.dir, s.changes)
		s.must(tx.stage())
		s.raise(tx, signal)
		s.refused(tx.commit(), ErrInterrupted)
		tx.end()
		s.holds(sceneBefore)
	}
}

func TestSignalDuringTheCommitIsDropped(t *testing.T) {
	s := newScene(t)
	tx := begin(s.dir, s.changes)
	s.must(tx.stage())
	for _, file := range tx.files {
		s.must(file.replace())
		s.raise(tx, syscall.SIGTERM)
		<-tx.signals // or the next raise would take this signal for its own
	}
	tx.end()
	s.holds(sceneAfter)
}

func TestWritable(t *testing.T) {
	s := newScene(t)
	s.must(errors.Join(os.Mkdir(s.path("locked"), 0o555), os.Mkdir(s.path(".git"), 0o755), os.Symlink(t.TempDir(), s.path("out"))))
	for path, want := range map[string]error{
		s.path("a.tf"):           nil,
		s.path("new.tf"):         nil,
		s.path("../x.tf"):        ErrOutside,
		s.dir + "-sibling/x.tf":  ErrOutside,
		s.path(".git/config"):    ErrOutside,
		s.path("out/x.tf"):       ErrThroughLink,
		s.dir + "/out/../new.tf": ErrThroughLink,
		s.path("locked/x.tf"):    ErrReadOnlyDir,
		s.path("missing/x.tf"):   fs.ErrNotExist,
	} {
		if err := Writable(s.dir, path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
