package load

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A resolver finds the modules that the remote calls of one root get.
type resolver interface {
	// resolve returns the directory of a call's module and the directory of the download that it lies in, or "".
	// The key is the names of the calls that lead from the root to the module, joined by dots.
	resolve(key string, call *configs.ModuleCall) (dir, download string)
}

// remoteLinker links the remote calls of all roots.
//
// It never changes the links of a Module, since roots share it. A module that leads to a remote call is copied
// instead, and roots whose remote modules have the same content share that copy.
type remoteLinker struct {
	*loader
	copies  map[copyKey]*Module
	digests map[*Module]string
	// firstTree holds, for each module, the first tree in which it was resolved.
	firstTree map[*Module]*resolvedTree
}

type copyKey struct {
	original *Module
	targets  string
}

// A resolvedTree is one root's resolver and what it has made of each module.
type resolvedTree struct {
	resolver
	modules map[*Module]*Module
}

func (l *loader) linkRemoteCalls() {
	r := remoteLinker{l, map[copyKey]*Module{}, map[*Module]string{}, map[*Module]*resolvedTree{}}
	for _, root := range l.RootModules {
		if manifest := readManifest(l.Store, root.Dir); manifest != nil {
			r.linkRoot(&resolvedTree{manifest, map[*Module]*Module{}}, root)
		}
	}
	// A module that is a root only because of a test stays the module that the other root calls or tests.
	for _, root := range l.RootModules {
		if tree := r.firstTree[root.Module]; tree != nil && (root.Kind == Tested || root.Kind == CallerUnknown) {
			r.linkRoot(tree, root)
		}
	}
}

func (r remoteLinker) linkRoot(tree *resolvedTree, root *Root) {
	root.Module = r.linkModule(tree, root.Module, "")
	for _, test := range root.TestFiles {
		for i, link := range test.Links {
			// No key starts with a path: what init installs for a test alone is not looked for.
			test.Links[i].Target = r.linkModule(tree, link.Target, test.Path)
		}
	}
}

// linkModule returns a module as one root gets it. The first path to the module decides, so other paths cost nothing.
func (r remoteLinker) linkModule(tree *resolvedTree, m *Module, keyPrefix string) *Module {
	if resolved, seen := tree.modules[m]; seen || m == nil {
		return resolved
	}
	tree.modules[m] = nil // which ends a loop through a remote module
	r.firstTree[m] = cmp.Or(r.firstTree[m], tree)
	links := slices.Clone(m.Links)
	for i, call := range m.ModuleCalls {
		target := links[i].Target
		if links[i] == (Link{}) {
			dir, download := tree.resolve(keyPrefix+call.Name, call)
			target = r.remoteModule(dir, download, m.Engine)
		}
		links[i].Target = r.linkModule(tree, target, keyPrefix+call.Name+".")
	}
	tree.modules[m] = m
	if !slices.Equal(links, m.Links) {
		key, resolved := copyKey{m, r.digest(links)}, *m
		resolved.Links = links
		r.copies[key] = cmp.Or(r.copies[key], &resolved)
		tree.modules[m] = r.copies[key]
	}
	return tree.modules[m]
}

func (r remoteLinker) remoteModule(dir, download string, e addrs.Engine) *Module {
	if dir == "" || !r.hasModule(dir) {
		return nil
	}
	remote := r.link(r.fileSet(dir), e)
	for m := range withCallees(remote) {
		m.Installed = m.Installed || vfs.Within(download, m.Dir)
	}
	return remote
}

// digest is the same for links that lead to the same local modules, and to remote modules with the same content.
func (r remoteLinker) digest(links []Link) string {
	sum := sha256.New()
	for _, link := range links {
		m := link.Target
		if m == nil || !m.Installed {
			fmt.Fprintf(sum, "%p ", m)
			continue
		}
		if r.digests[m] == "" {
			digest := fmt.Sprint(m.Incomplete, r.digest(m.Links))
			for _, file := range m.Files {
				digest += fmt.Sprintf("%q %x", file.Name, sha256.Sum256(file.Doc.File.Bytes))
			}
			r.digests[m] = digest
		}
		fmt.Fprintln(sum, r.digests[m])
	}
	return string(sum.Sum(nil))
}
