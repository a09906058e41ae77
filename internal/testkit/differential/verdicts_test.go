package differential

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

// An oracle gives one engine's verdicts, and keeps them in a directory if it has one.
type oracle struct {
	engine  cases.Engine
	version string
	dir     string
}

func newOracle(t *testing.T, engine cases.Engine, dir string) oracle {
	t.Helper()
	version, _, _ := strings.Cut(engines.Open(t, engine, t.TempDir()).Run("version"), "\n")
	return oracle{engine, version, dir}
}

func (o oracle) ask(t *testing.T, tree cases.Tree) engines.Verdict {
	t.Helper()
	if o.dir == "" {
		return engines.Ask(t, o.engine, tree, ".")
	}
	name := fmt.Sprintf("%s-%x.json", o.engine, sha256.Sum256(tree.Archive(o.version)))
	var verdict engines.Verdict
	// A file that an interrupted run left half written does not decode, and is written again.
	if data, err := os.ReadFile(filepath.Join(o.dir, name)); err == nil && json.Unmarshal(data, &verdict) == nil {
		return verdict
	}
	verdict = engines.Ask(t, o.engine, tree, ".")
	data, err := json.Marshal(verdict)
	if err != nil {
		t.Fatal(err)
	}
	cases.WriteTree(t, o.dir, cases.Tree{name: string(data)})
	return verdict
}
