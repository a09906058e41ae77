package differential

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
)

// known has the verdicts of this run by their keys, since both tests ask about most roots.
var known sync.Map

// An oracle gives one engine's verdicts, and keeps them in a directory if it has one.
type oracle struct {
	engine  cases.Engine
	version string
	dir     string
}

func newOracle(t *testing.T, engine cases.Engine, dir string) *oracle {
	t.Helper()
	version, _, _ := strings.Cut(engines.Open(t, engine, t.TempDir()).Run("version"), "\n")
	return &oracle{engine, version, dir}
}

// ask returns the verdict on a root's files, with the given versions of each provider on offer.
func (o *oracle) ask(t testing.TB, root treegen.Root, files cases.Tree, versions []string) engines.Verdict {
	t.Helper()
	question := files.Archive(fmt.Sprintln(o.version, root.Dir, versions))
	key := fmt.Sprintf("%s-%x.json", o.engine, sha256.Sum256(question))
	if verdict, ok := known.Load(key); ok {
		return verdict.(engines.Verdict)
	}
	verdict, ok := o.load(key)
	if !ok {
		verdict = engines.AskWithVersions(t, o.engine, files, root.Dir, versions)
		o.save(t, key, verdict)
	}
	known.Store(key, verdict)
	return verdict
}

func (o *oracle) load(key string) (verdict engines.Verdict, ok bool) {
	if o.dir == "" {
		return verdict, false
	}
	// A file that an interrupted run left half written does not decode, and is written again.
	data, err := os.ReadFile(filepath.Join(o.dir, key))
	ok = err == nil && json.Unmarshal(data, &verdict) == nil
	return verdict, ok
}

func (o *oracle) save(t testing.TB, key string, verdict engines.Verdict) {
	t.Helper()
	if o.dir == "" {
		return
	}
	data, err := json.Marshal(verdict)
	if err != nil {
		t.Fatal(err)
	}
	cases.WriteTree(t, o.dir, cases.Tree{key: string(data)})
}

// filesOf returns what the engine can read of a root in the checkout at top. A link counts as its target's text.
func filesOf(t testing.TB, top string, root treegen.Root) cases.Tree {
	t.Helper()
	files, disk := cases.Tree{}, os.DirFS(top)
	for _, dir := range root.Reads {
		entries, err := fs.ReadDir(disk, dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			info, err := fs.Stat(disk, name)
			if err != nil {
				// The engine refuses a link that leads nowhere, and so it does this text.
				files[name] = "cannot be read\n"
			} else if !info.IsDir() && name != ".gitignore" {
				files[name] = readFile(t, top, name)
			}
		}
	}
	return files
}

func readFile(t testing.TB, top, name string) string {
	t.Helper()
	data, err := fs.ReadFile(os.DirFS(top), name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
