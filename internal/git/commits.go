package git

import (
	"bytes"
	"encoding/hex"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/vfs"
)

// Commits shows the files of a repository's tags and commits. It starts Git only when it is asked something,
// reads a directory only when that is listed, and is safe for concurrent use.
type Commits struct {
	top     string
	objects objects

	mutex sync.Mutex
	// opened is nil until Git has been asked for the remotes.
	opened *repository
	urls   []string
}

// CommitsOf returns those of the repository at top.
func CommitsOf(top string) *Commits { return &Commits{top: top, objects: objects{top: top}} }

// RemoteURLs returns the addresses of the repository's remotes, as they are written.
func (c *Commits) RemoteURLs() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.opened == nil || c.opened.Outdated() {
		repository, _ := openRepository(c.top) // without Git there are no remotes
		output, _ := run(c.top, "config", "-z", "--get-regexp", `^remote\..*\.(push)?url$`)
		c.opened, c.urls = &repository, nil
		for setting := range strings.SplitSeq(output, "\x00") {
			if _, url, found := strings.Cut(setting, "\n"); found {
				c.urls = append(c.urls, url)
			}
		}
	}
	return c.urls
}

var commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// Mount makes the files of a tag or a commit readable through a store. It returns their directory, which is not on
// disk, or "" if the clone lacks the commit. The ref must have been checked to be a name, and not an expression.
func (c *Commits) Mount(store *vfs.Store, ref string) string {
	id, commit, err := c.objects.readAny("refs/tags/"+strings.TrimPrefix(ref, "refs/tags/")+"^{commit}", "commit")
	if err != nil && commitID.MatchString(ref) {
		id, commit, err = c.objects.readAny(ref+"^{commit}", "commit")
		if !strings.HasPrefix(id, ref) { // it is the name of a branch
			return ""
		}
	}
	rest, hasTree := bytes.CutPrefix(commit, []byte("tree "))
	if err != nil || !hasTree || len(rest) < len(id) {
		return ""
	}
	dir := filepath.Join(c.top, mountPrefix+id[:12])
	store.Mount(dir, &commitFiles{objects: &c.objects, dir: dir, tree: string(rest[:len(id)])})
	return dir
}

// mountPrefix starts the name of the directory of a mounted commit.
const mountPrefix = ".git@"

// IsMounted reports whether a path is one that Mount has made up, so that no other program can open it.
func IsMounted(path string) bool {
	return strings.Contains(path, string(filepath.Separator)+mountPrefix)
}

// Close ends the process that reads files. Another starts if more are read.
func (c *Commits) Close() {
	c.objects.mutex.Lock()
	defer c.objects.mutex.Unlock()
	c.objects.stop()
}

// commitFiles is the vfs.FileSystem of one commit, below dir.
type commitFiles struct {
	objects   *objects
	dir, tree string
	// listings holds a map of entries by name for each tree that was read, by its id.
	listings sync.Map
}

func (f *commitFiles) entry(path string) (entry, error) {
	if path == f.dir {
		return entry{id: f.tree, kind: fs.ModeDir}, nil
	}
	siblings, err := f.list(filepath.Dir(path))
	if found, exists := siblings[filepath.Base(path)]; exists || err != nil {
		return found, err
	}
	return entry{}, fs.ErrNotExist
}

// list reads a tree, which has "MODE NAME\0" and the bytes of an id for each entry.
func (f *commitFiles) list(dir string) (map[string]entry, error) {
	tree, err := f.entry(dir)
	if err != nil {
		return nil, err
	}
	if listed, found := f.listings.Load(tree.id); found {
		return listed.(map[string]entry), nil
	}
	_, content, err := f.objects.readAny(tree.id, "tree")
	entries, size := map[string]entry{}, len(tree.id)/2
	for {
		head, rest, found := bytes.Cut(content, []byte{0})
		if !found || len(rest) < size {
			break
		}
		mode, name, _ := strings.Cut(string(head), " ")
		if mode == "40000" {
			mode = "040000"
		}
		entries[name], content = entry{id: hex.EncodeToString(rest[:size]), kind: kinds[mode]}, rest[size:]
	}
	if err == nil {
		f.listings.Store(tree.id, entries)
	}
	return entries, err
}

func (f *commitFiles) Lstat(path string) (fs.FileInfo, error) {
	found, err := f.entry(path)
	return info{name: filepath.Base(path), kind: found.kind}, err
}

func (f *commitFiles) ReadLink(path string) (string, error) {
	found, err := f.entry(path)
	if err != nil || found.kind != fs.ModeSymlink {
		return "", fs.ErrInvalid
	}
	target, err := f.objects.read(found.id)
	return filepath.FromSlash(string(target)), err
}

func (f *commitFiles) ReadDir(dir string) (entries []fs.DirEntry, _ error) {
	listed, err := f.list(dir)
	for name, e := range listed {
		entries = append(entries, fs.FileInfoToDirEntry(info{name: name, kind: e.kind}))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func (f *commitFiles) Open(path string) (fs.File, error) {
	found, err := f.entry(path)
	if err != nil {
		return nil, err
	} else if found.kind != 0 {
		return nil, vfs.ErrNotRegular
	}
	content, err := f.objects.read(found.id)
	if err != nil {
		return nil, err
	}
	return file{bytes.NewReader(content), info{name: filepath.Base(path), size: int64(len(content))}}, nil
}
