package modulecache

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// abandonedAfter is the age at which an unfinished download is taken for that of a run that was killed.
const abandonedAfter = time.Hour

// Prepare makes the cache ready for writing, and removes what killed runs have left.
func (c Cache) Prepare() error {
	if c.dir == "" {
		return errors.New("it has no directory; set TFWIRE_CACHE_DIR")
	}
	for _, name := range []string{"packages", "records", "versions", "partial"} {
		// Private modules are for this user alone.
		if err := os.MkdirAll(filepath.Join(c.dir, name), 0o700); err != nil {
			return err
		}
	}
	partial, err := os.ReadDir(filepath.Join(c.dir, "partial"))
	if err != nil {
		return err
	}
	for _, entry := range partial {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(c.dir, "partial", entry.Name())) // the next run tries again
		}
	}
	// Some CI systems keep a cache only inside the checkout. Neither Git nor a check should then walk it.
	return c.writeFile(filepath.Join(c.dir, ".gitignore"), []byte("*\n"))
}

// NewPartial returns a new directory for a download. The caller removes it.
func (c Cache) NewPartial() (string, error) { return os.MkdirTemp(filepath.Join(c.dir, "partial"), "") }

// AddPackage moves a finished package into the cache from below a directory of NewPartial, and returns its name.
func (c Cache) AddPackage(source modulesource.Source, dir string) (string, error) {
	digest, err := digestOf(dir)
	if err != nil {
		return "", err
	}
	name := readableName(source) + "-" + digest
	target := filepath.Join(c.dir, "packages", name)
	if os.Rename(dir, target) == nil || c.isWhole(name) {
		return name, nil
	}
	_ = os.Rename(target, dir+".damaged") // another run may have moved it already
	if err := os.Rename(dir, target); err != nil && !c.isWhole(name) {
		return "", err
	}
	return name, nil
}

// Fetched returns the record of this very request, if its package is whole. It reads the disk as it is now.
func (c Cache) Fetched(request Request) (Record, bool) {
	var record Record
	if !readJSON(vfs.NewStore(), c.recordPath(request), &record) || !c.isWhole(record.Package) {
		return Record{}, false
	}
	return record, true
}

// SetRecord notes which package a request leads to.
func (c Cache) SetRecord(request Request, record Record) error {
	return c.writeJSON(c.recordPath(request), record)
}

// SetVersions notes which versions a registry lists for a module.
func (c Cache) SetVersions(source modulesource.Source, versions []string) error {
	return c.writeJSON(c.versionsPath(source), versions)
}

// isWhole reports whether a package is there, with the content that gave it its name.
func (c Cache) isWhole(name string) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	digest, err := digestOf(filepath.Join(c.dir, "packages", name))
	return err == nil && strings.HasSuffix(name, "-"+digest)
}

func (c Cache) writeJSON(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.writeFile(path, content)
}

func (c Cache) writeFile(path string, content []byte) error {
	file, err := os.CreateTemp(filepath.Join(c.dir, "partial"), "")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// readableName returns the end of a package's address, so that a person can tell the cache's directories apart.
func readableName(source modulesource.Source) string {
	const longest = 40
	address, _, _ := strings.Cut(strings.ToLower(source.Package), "?")
	steps := strings.Split(address, "/")
	name := notInName.ReplaceAllString(steps[len(steps)-1], "-")
	return strings.TrimLeft(name[:min(len(name), longest)], "-")
}

// digestOf hashes the names, the files and the links below a directory.
func digestOf(dir string) (string, error) {
	sum := sha256.New()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		switch {
		case err != nil:
		case entry.Name() == ".DS_Store": // macOS adds it to a directory that is merely looked at
		case entry.Type().IsRegular():
			content, err = os.ReadFile(path)
			fmt.Fprintf(sum, "file %q %x\n", path[len(dir):], sha256.Sum256(content))
		case entry.IsDir():
			fmt.Fprintf(sum, "directory %q\n", path[len(dir):])
		default:
			var target string
			target, err = os.Readlink(path)
			fmt.Fprintf(sum, "link %q %q\n", path[len(dir):], target)
		}
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:12]), err
}
