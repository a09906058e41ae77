package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tfwire/tfwire/internal/text"
)

// ErrInterrupted says that a signal came before any file was replaced.
var ErrInterrupted = errors.New("interrupted")

// Write applies changes to the files of a repository: all of them, or none if it returns an error.
// Each file is replaced in one step, and only if it is still as it was read. Two runs take turns.
// A signal to stop is obeyed until the first file is replaced, and dropped after that.
func Write(repository string, changes []text.Change) error {
	var dirs []string
	for _, change := range changes {
		dirs = append(dirs, filepath.Dir(change.Path()))
	}
	slices.Sort(dirs)
	defer lock(slices.Compact(dirs))()

	t := begin(repository, changes)
	defer t.end()
	if err := t.stage(); err != nil {
		return untouched(err)
	}
	return t.commit()
}

func untouched(err error) error { return fmt.Errorf("%w; no file was changed", err) }

// A transaction keeps the old and the new version of each file beside it until all are in place.
type transaction struct {
	repository string
	files      []*stagedFile
	signals    chan os.Signal
}

type stagedFile struct {
	text.Change
	// next and backup are temporary files. Each is "" if the change needs none.
	next, backup string
}

func begin(repository string, changes []text.Change) *transaction {
	t := &transaction{repository: repository, signals: make(chan os.Signal, 1)}
	signal.Notify(t.signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	for _, change := range changes {
		t.files = append(t.files, &stagedFile{Change: change})
	}
	// A fix that moves a pin adds it before it removes it, so that even a killed run loses nothing.
	shrinks := func(file *stagedFile) int { return min(max(len(file.Before.Bytes)-len(file.After()), 0), 1) }
	slices.SortStableFunc(t.files, func(a, b *stagedFile) int { return shrinks(a) - shrinks(b) })
	return t
}

func (t *transaction) end() {
	for _, file := range t.files {
		for _, temporary := range []string{file.next, file.backup} {
			if temporary != "" {
				_ = os.Remove(temporary) // it is gone already if it was put in place
			}
		}
	}
	signal.Stop(t.signals)
}

// stage writes the temporary files, so that a full disk shows before any file is replaced.
func (t *transaction) stage() error {
	for _, file := range t.files {
		if err := t.verify(file); err != nil {
			return err
		}
		if err := file.stage(); err != nil {
			return failure(file.Path(), err)
		}
	}
	return nil
}

func (t *transaction) verify(file *stagedFile) error {
	if len(t.signals) > 0 {
		return ErrInterrupted
	}
	if !file.Valid() {
		return failure(file.Path(), errors.New("its edits overlap, which is a fault in tfwire"))
	}
	if err := Writable(t.repository, file.Path()); err != nil {
		return err
	}
	content, err := os.ReadFile(file.Path())
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !absent:
		return failure(file.Path(), err)
	case absent != file.Creates() || !bytes.Equal(content, file.Before.Bytes):
		return failure(file.Path(), ErrChanged)
	}
	return nil
}

func (t *transaction) commit() error {
	for _, file := range t.files {
		if err := t.verify(file); err != nil {
			return untouched(err)
		}
	}
	for i, file := range t.files {
		if err := file.replace(); err != nil {
			return rollBack(t.files[:i], failure(file.Path(), err))
		}
	}
	return nil
}

func rollBack(replaced []*stagedFile, cause error) error {
	var left []string
	for _, file := range slices.Backward(replaced) {
		if file.Creates() {
			if os.Remove(file.Path()) != nil {
				left = append(left, "the new file "+file.Path()+" could not be removed again")
			}
		} else if os.Rename(file.backup, file.Path()) != nil {
			left = append(left, file.Path()+" could not be put back, and until the next --fix its old content is in "+file.backup)
			file.backup = "" // so that it is kept
		}
	}
	if len(left) == 0 {
		return untouched(cause)
	}
	return fmt.Errorf("%w; %s", cause, strings.Join(left, "; "))
}

func (f *stagedFile) stage() error {
	// A new file takes its directory's owner, so that root in a container leaves none of its own behind.
	model := f.Path()
	if f.Creates() {
		model = filepath.Dir(model)
	}
	like, err := os.Stat(model)
	if err != nil {
		return err
	}
	if !f.Creates() {
		f.backup = temporaryName(f.Path())
		if os.Link(f.Path(), f.backup) != nil {
			err = writeNew(f.backup, f.Before.Bytes, like) // some file systems have no hard links
		}
	}
	if err != nil {
		return err
	}
	f.next = temporaryName(f.Path())
	return writeNew(f.next, f.After(), like)
}

func (f *stagedFile) replace() error {
	if f.Creates() { // unlike a rename, a link fails if the file has appeared meanwhile
		if err := os.Link(f.next, f.Path()); err == nil {
			return nil
		} else if errors.Is(err, fs.ErrExist) {
			return ErrChanged
		}
	}
	return os.Rename(f.next, f.Path())
}

// writeNew makes a file with the owner of like, and with its mode unless that is a directory's.
func writeNew(path string, content []byte, like fs.FileInfo) error {
	mode := like.Mode()
	if like.IsDir() {
		mode = 0o666
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	copyOwner(file, like)
	_, err = file.Write(content)
	if err == nil && !like.IsDir() {
		_ = file.Chmod(mode) // undoes the umask; a file system without modes may refuse
	}
	return errors.Join(err, file.Sync(), file.Close())
}
