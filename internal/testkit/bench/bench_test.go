//go:build unix

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
	"github.com/tfwire/tfwire/internal/testkit/tools"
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

// BenchmarkBase edits a copy of each repository: three root modules, and then also the module that the most roots call.
func BenchmarkBase(b *testing.B) {
	eachRepository(b, func(b *testing.B, original string) {
		tree := cases.ReadTree(b, original)
		dir := cases.UnpackChange(b, tree, tree)
		result, err := check.NewSession().Check(check.Request{WorkDir: dir, Paths: []string{dir}, Unverified: true})
		if err != nil {
			b.Fatal(err)
		}
		measure := func(name string, files ...string) {
			for i, file := range files {
				relative, _ := filepath.Rel(dir, file)
				added := fmt.Sprintf("\nlocals {\n  added_%s_%d = true\n}\n", name, i)
				cases.WriteTree(b, dir, cases.Tree{relative: tree[filepath.ToSlash(relative)] + added})
			}
			b.Run(name, func(b *testing.B) {
				plain, compared := tfwire(b, dir, "check"), tfwire(b, dir, "check", "--base", "HEAD")
				race(b, plain, compared)
				b.ReportMetric(compared.milliseconds()/plain.milliseconds(), "base/check")
			})
		}
		files := rootFiles(b, dir)
		measure("roots", files[:min(3, len(files))]...)
		shared := slices.MaxFunc(result.Graph.Modules, func(x, y *wiring.Module) int { return len(x.Roots) - len(y.Roots) })
		measure("shared", shared.Files[0].Path)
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

func BenchmarkTenTimesTheModules(b *testing.B) {
	small, large := tfwire(b, cases.Unpack(b, estate.Generate(1000)), "check"), tfwire(b, cases.Unpack(b, estate.Generate(10000)), "check")
	race(b, small, large)
	b.ReportMetric(large.milliseconds(), "large-ms")
	b.ReportMetric(large.megabytes(), "large-MB")
	b.ReportMetric(large.milliseconds()/small.milliseconds(), "time-ratio")
	b.ReportMetric(large.megabytes()/small.megabytes(), "memory-ratio")
}

func BenchmarkFortyLevels(b *testing.B) {
	chain, ladder := cases.Unpack(b, estate.Ladder(40, 1)), cases.Unpack(b, estate.Ladder(40, 2))
	deepest := strings.Repeat("module.next0.", 40) + "aws_s3_bucket.b"
	for _, args := range [][]string{{"check"}, {"graph"}, {"why", deepest}} {
		b.Run(args[0], func(b *testing.B) {
			once, twice := tfwire(b, chain, args...), tfwire(b, ladder, args...)
			race(b, once, twice)
			b.ReportMetric(twice.milliseconds(), "twice-ms")
			b.ReportMetric(twice.milliseconds()/once.milliseconds(), "twice/once")
		})
	}
}
