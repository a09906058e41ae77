package load

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/settings"
)

// notInstalled starts the keys of calls that are not looked for among a root's downloads. No key there starts so.
const notInstalled = "?"

// remoteLinker links the remote calls of all roots.
//
// It never changes the links of a Module, since roots share it. A module that leads to a remote call is copied
// instead, and roots whose remote modules have the same content share that copy.
type remoteLinker struct {
	*loader
	copies   map[copyKey]*Module
	releases map[releaseKey]*Module
	digests  map[*Module]string
	// firstTree holds, for each module, the first tree in which it was resolved.
	firstTree map[*Module]*resolvedTree
	// sharedTrees holds the trees of the roots that have installed nothing, by settingsDir.
	sharedTrees map[string]*resolvedTree
}

type copyKey struct {
	original *Module
	targets  string
}

// A releaseKey tells apart the releases that have the same files.
type releaseKey struct {
	original *Module
	name     string
}

// A resolvedTree is where one root looks for remote modules, and what that has made of each module.
type resolvedTree struct {
	install *remote.Install
	paths   []settings.ModulePath
	// settingsDir is the directory of the root's settings file, or "".
	settingsDir string
	modules     map[*Module]*Module
}

func (l *loader) linkRemoteCalls() {
	r := remoteLinker{
		loader: l, copies: map[copyKey]*Module{}, releases: map[releaseKey]*Module{}, digests: map[*Module]string{},
		firstTree: map[*Module]*resolvedTree{}, sharedTrees: map[string]*resolvedTree{},
	}
	var called []*Root
	for _, root := range l.RootModules {
		if tree := r.treeOf(root); tree.install == nil && (root.Kind == Tested || root.Kind == CallerUnknown) {
			called = append(called, root)
		} else {
			r.linkRoot(tree, root)
		}
	}
	// A module that is a root only because of a test stays the module that the other root calls or tests.
	for _, root := range called {
		r.linkRoot(cmp.Or(r.firstTree[root.Module], r.treeOf(root)), root)
	}
}

func (r remoteLinker) treeOf(root *Root) *resolvedTree {
	unitSource := ""
	if root.Unit != nil {
		unitSource = root.Module.Dir
	}
	tree := &resolvedTree{r.finder.InstallOf(root.Dir, unitSource), r.modulePaths(root.Dir), r.Settings.Home(root.Dir), map[*Module]*Module{}}
	if tree.install != nil {
		return tree
	}
	key := fmt.Sprint(tree.settingsDir, tree.paths)
	r.sharedTrees[key] = cmp.Or(r.sharedTrees[key], tree)
	return r.sharedTrees[key]
}

func (r remoteLinker) linkRoot(tree *resolvedTree, root *Root) {
	root.Module = r.linkModule(tree, root.Module, "")
	for _, test := range root.TestFiles {
		for i, link := range test.Links {
			// What init installs for a test alone is not looked for.
			test.Links[i].Target = r.linkModule(tree, link.Target, notInstalled)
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
		target, key := links[i].Target, keyPrefix+call.Name
		if asked, isRemote := r.remoteCall(m, i); isRemote {
			asked.Key = key
			paths := tree.paths
			if !r.IsRemote(m.Dir) {
				paths = slices.Concat(r.modulePaths(m.Dir), paths)
			}
			found := r.finder.ForCall(asked, paths, tree.install)
			target = r.remoteModule(found, m.Engine, tree.settingsDir)
			if found != nil && found.Place != remote.Installed && found.Place != remote.ModulePaths {
				key = notInstalled // init would download this module, and then all that it calls anew
			}
		}
		links[i].Target = r.linkModule(tree, target, key+".")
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

// remoteModule returns what was found as a module with its local calls resolved, or nil if the engine reads none of it.
func (r remoteLinker) remoteModule(found *remote.Module, e addrs.Engine, settingsDir string) *Module {
	if found == nil {
		return nil
	}
	r.addPackage(found)
	set := r.fileSet(found.Dir)
	if len(configs.SelectFiles(set.files, e)) == 0 {
		return nil
	}
	m := r.linkUnder(set, e, settingsDir)
	if !m.Installed {
		return m
	}
	key := releaseKey{m, found.String()}
	if r.releases[key] == nil {
		release := *m
		release.Remote = found
		r.releases[key] = &release
	}
	return r.releases[key]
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
			digest := fmt.Sprint(m.SettingsDir, m.Remote, r.digest(m.Links))
			for _, file := range m.Files {
				digest += fmt.Sprintf("%q %x", file.Name, sha256.Sum256(file.Doc.File.Bytes))
			}
			r.digests[m] = digest
		}
		fmt.Fprintln(sum, r.digests[m])
	}
	return string(sum.Sum(nil))
}
