package git

import (
	"bytes"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfwire/tfwire/internal/vfs"
)

// A Revision is the files of a commit, and the names of those that Git tracks now. It is safe for concurrent use.
type Revision struct {
	// Name is the revision that was asked for, or the one that Auto stands for. Commit is its merge base with HEAD.
	Name, Commit string
	// IsTip is set if there is no merge base, and Commit is the revision itself.
	IsTip bool

	repository
	// entries and names are by a path from the top, with slashes. Names lists the entries of each directory.
	entries map[string]entry
	names   map[string][]string
	objects objects
	// compared has the last comparison of each path, so that an editor does not hash every file after each edit.
	compared sync.Map
}

// An entry is a path that is in the commit, or is tracked now.
type entry struct {
	// id is "" if the commit lacks the path.
	id string
	// kind is 0 for a file. A submodule is a directory with no entries.
	kind fs.FileMode
	// skipped is set if Git is told to pass over the file in the working tree, and it is staged as it was.
	skipped bool
}

var kinds = map[string]fs.FileMode{"040000": fs.ModeDir, "160000": fs.ModeDir, "120000": fs.ModeSymlink}

// An OpenError gives the cause and the remedy. It stands until it is Outdated.
type OpenError struct {
	error
	repository
}

// Open lists the merge base of a revision and HEAD in the repository at top. An error is an *OpenError.
func Open(top, revision string) (*Revision, error) { return open(top, revision, false) }

// OpenOrTip is Open, but lists the revision itself if it has no merge base with HEAD.
func OpenOrTip(top, revision string) (*Revision, error) { return open(top, revision, true) }

func open(top, revision string, tipWillDo bool) (*Revision, error) {
	repository, err := openRepository(top)
	if err == nil && revision == Auto {
		revision, err = repository.defaultBranch()
	}
	var r *Revision
	if err == nil {
		r, err = openRevision(repository, revision, tipWillDo)
	}
	if err != nil {
		return nil, &OpenError{err, repository}
	}
	return r, nil
}

func openRevision(repository repository, revision string, tipWillDo bool) (*Revision, error) {
	var err error
	top := repository.top
	r := &Revision{Name: revision, repository: repository, objects: objects{top: top}}
	var tree, index string
	var listings errgroup.Group
	listings.Go(func() (err error) {
		index, err = run(top, "ls-files", "-z", "-t", "--stage")
		return err
	})
	r.Commit, err = repository.mergeBase(revision)
	if err != nil && tipWillDo && !strings.HasPrefix(revision, "-") && repository.hasCommit(revision) {
		r.IsTip = true
		r.Commit, err = run(top, "rev-parse", revision+"^{commit}")
	}
	if err != nil {
		_ = listings.Wait()
		return nil, err
	}
	listings.Go(func() (err error) {
		tree, err = run(top, "ls-tree", "-z", "-r", "-t", r.Commit)
		return err
	})
	if err := listings.Wait(); err != nil {
		return nil, fmt.Errorf("%w; if this is a partial clone, clone again with its trees", err)
	}
	r.list(tree, index)
	return r, nil
}

// list reads lines of "MODE TYPE ID\tPATH" from ls-tree, and of "TAG MODE ID STAGE\tPATH" from ls-files.
func (r *Revision) list(tree, index string) {
	r.entries, r.names = make(map[string]entry, strings.Count(tree, "\x00")), map[string][]string{}
	r.entries["."] = entry{id: r.Commit, kind: fs.ModeDir}
	for line := range strings.SplitSeq(tree, "\x00") {
		if head, name, ok := strings.Cut(line, "\t"); ok {
			fields := strings.Fields(head)
			r.add(name, entry{id: fields[2], kind: kinds[fields[0]]})
		}
	}
	for line := range strings.SplitSeq(index, "\x00") {
		head, name, ok := strings.Cut(line, "\t")
		old, inCommit := r.entries[name]
		switch {
		case !ok:
		case !inCommit:
			r.add(name, entry{})
		case strings.HasPrefix(head, "S ") && strings.Fields(head)[2] == old.id:
			old.skipped = true
			r.entries[name] = old
		}
	}
}

func (r *Revision) add(name string, e entry) {
	dir := path.Dir(name)
	r.entries[name], r.names[dir] = e, append(r.names[dir], path.Base(name))
}

// Close ends the process that reads files. Another starts if more are read.
func (r *Revision) Close() {
	r.objects.mutex.Lock()
	defer r.objects.mutex.Unlock()
	r.objects.stop()
}

// relative returns the key of an absolute path, or "" if it lies outside the repository.
func (r *Revision) relative(absolute string) string {
	if !vfs.Within(r.top, absolute) {
		return ""
	}
	return path.Clean("./" + filepath.ToSlash(absolute[len(r.top):]))
}

// Had reports whether the commit has an absolute path.
func (r *Revision) Had(path string) bool { return r.entries[r.relative(path)].id != "" }

// Files yields the absolute path of each file and link in the commit, in no order.
func (r *Revision) Files() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, e := range r.entries {
			if e.id != "" && !e.kind.IsDir() && !yield(filepath.Join(r.top, filepath.FromSlash(name))) {
				return
			}
		}
	}
}

// Names returns the names in a directory that are in the commit or are tracked now. The caller must not change them.
func (r *Revision) Names(dir string) []string { return r.names[r.relative(dir)] }

// Differs reports whether a file or link in a resolved directory of the working tree is not as in the commit.
// One that Git does not track, and did not then, does not differ. Nor does one that has only gained CRLF line ends.
func (r *Revision) Differs(work *vfs.Store, path string) bool {
	old, known := r.entries[r.relative(path)]
	switch {
	case !known || old.skipped || old.kind.IsDir():
		return false
	case old.id == "":
		return true
	}
	if old.kind == fs.ModeSymlink { // where links are not supported, Git writes the target into a plain file
		if target, err := os.Readlink(path); err == nil {
			return !hasID([]byte(filepath.ToSlash(target)), old.id)
		}
	}
	file, err := work.Read(path)
	if err != nil {
		return true
	}
	type comparison struct {
		file    *vfs.File
		differs bool
	}
	if last, found := r.compared.Load(path); found && last.(comparison).file == file {
		return last.(comparison).differs
	}
	differs := !hasID(file.Bytes, old.id) && !hasID(bytes.ReplaceAll(file.Bytes, []byte("\r\n"), []byte("\n")), old.id)
	r.compared.Store(path, comparison{file, differs})
	return differs
}
