//go:build unix

package bench

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

var repositories = flag.String("repositories", "", "checkouts to measure beside the estate, as a list like PATH")

func eachRepository(b *testing.B, measure func(b *testing.B, dir string)) {
	b.Run("estate", func(b *testing.B) { measure(b, cases.Unpack(b, estate.Generate(500))) })
	for _, dir := range filepath.SplitList(*repositories) {
		b.Run(filepath.Base(dir), func(b *testing.B) { measure(b, dir) })
	}
}

// rootFiles returns a file of each of some roots, evenly spread over a repository.
func rootFiles(b *testing.B, dir string) []string {
	const most = 9
	result, err := check.NewSession().Check(check.Request{WorkDir: dir, Paths: []string{dir}, Unverified: true})
	if err != nil {
		b.Fatal(err)
	}
	roots := result.Graph.Roots
	files := make([]string, min(most, len(roots)))
	for i := range files {
		files[i] = roots[i*len(roots)/len(files)].RootModule.Files[0].Path
	}
	return files
}

func tfwire(b *testing.B, dir string, args ...string) *job {
	return &job{dir: dir, command: append([]string{tools.Tfwire(b)}, args...), highestStatus: 1}
}

func BenchmarkCheck(b *testing.B) {
	eachRepository(b, func(b *testing.B, dir string) {
		parse, whole := &job{dir: dir, command: []string{tools.Floor(b)}}, tfwire(b, dir, "check")
		var singles []*job
		for _, file := range rootFiles(b, dir) {
			singles = append(singles, tfwire(b, dir, "check", file))
		}
		race(b, append([]*job{parse, whole}, singles...)...)
		slices.SortFunc(singles, func(x, y *job) int { return cmp.Compare(x.milliseconds(), y.milliseconds()) })
		b.ReportMetric(parse.milliseconds(), "floor-ms")
		b.ReportMetric(whole.milliseconds(), "check-ms")
		b.ReportMetric(whole.milliseconds()/parse.milliseconds(), "check/floor")
		b.ReportMetric(whole.megabytes(), "check-MB")
		b.ReportMetric(singles[len(singles)/2].milliseconds()/whole.milliseconds(), "median-file/check")
		b.ReportMetric(singles[len(singles)-1].milliseconds()/whole.milliseconds(), "worst-file/check")
	})
}

// changeOf commits a copy of a repository, and then edits three files. They are chosen to reach as much as a few files
// can: one in the module that most roots call, one in the root with the most modules, and one in a root of median size.
func changeOf(b *testing.B, original string) (dir string) {
	dir = vfs.ResolveLinks(b.TempDir())
	if err := errors.Join(os.CopyFS(dir, os.DirFS(original)), os.RemoveAll(filepath.Join(dir, ".git"))); err != nil {
		b.Fatal(err)
	}
	cases.Git(b, dir, "init", "-q", "--template=")
	cases.Git(b, dir, "add", "-A")
	cases.Git(b, dir, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "-q", "-m", "before")
	cases.Git(b, dir, "repack", "-a", "-d", "-q") // as in a clone
	result, err := check.NewSession().Check(check.Request{WorkDir: dir, Paths: []string{dir}, Unverified: true})
	if err != nil {
		b.Fatal(err)
	}
	roots := slices.Clone(result.Graph.Roots)
	slices.SortStableFunc(roots, func(x, y *wiring.Root) int { return len(x.Modules) - len(y.Modules) })
	mostCalled := slices.MaxFunc(result.Graph.Modules, func(x, y *wiring.Module) int { return len(x.Roots) - len(y.Roots) })
	for i, m := range []*wiring.Module{mostCalled, roots[len(roots)-1].RootModule, roots[len(roots)/2].RootModule} {
		file := m.Files[min(i, len(m.Files)-1)].Doc.File
		edited := fmt.Appendf(slices.Clone(file.Bytes), "\nlocals {\n  added_%d = true\n}\n", i)
		if err := os.WriteFile(file.Path, edited, 0o666); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

func BenchmarkBase(b *testing.B) {
	eachRepository(b, func(b *testing.B, original string) {
		dir := changeOf(b, original)
		plain := tfwire(b, dir, "check", "--base", "none")
		base, onlyNew := tfwire(b, dir, "check", "--base", "auto"), tfwire(b, dir, "check", "--only-new")
		race(b, plain, base, onlyNew)
		b.ReportMetric(plain.milliseconds(), "check-ms")
		b.ReportMetric(base.milliseconds()/plain.milliseconds(), "base/check")
		b.ReportMetric(median(base.work)/median(plain.work), "base/check-cpu")
		b.ReportMetric(onlyNew.milliseconds()/plain.milliseconds(), "only-new/check")
		b.ReportMetric(median(onlyNew.work)/median(plain.work), "only-new/check-cpu")
	})
}

func BenchmarkTflint(b *testing.B) {
	eachRepository(b, func(b *testing.B, dir string) {
		// Some repositories name plugins in their own settings, which would have to be downloaded.
		plugins := cases.Unpack(b, cases.Tree{"empty.hcl": ""})
		if err := os.Symlink(tools.Tfwire(b), filepath.Join(plugins, "tflint-ruleset-tfwire")); err != nil {
			b.Fatal(err)
		}
		tflint := func(args ...string) *job {
			command := append([]string{tools.Need(b, "tflint"), "--recursive", "--config", filepath.Join(plugins, "empty.hcl")}, args...)
			return &job{dir: dir, env: []string{"TFLINT_PLUGIN_DIR=" + plugins}, command: command, highestStatus: 2}
		}
		alone, plugged, whole := tflint(), tflint("--enable-plugin=tfwire"), tfwire(b, dir, "check")
		race(b, alone, plugged, whole, whole, whole)
		b.ReportMetric(alone.milliseconds(), "tflint-ms")
		b.ReportMetric(alone.milliseconds()/whole.milliseconds(), "tflint/check")
		b.ReportMetric(plugged.milliseconds()/alone.milliseconds(), "plugin/tflint")
	})
}
