//go:build unix

package lsp

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
	"github.com/tfwire/tfwire/internal/testkit/shapes"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

var repositories = flag.String("repositories", "", "Git clones to measure beside the generated ones, as a list like PATH; they are only read")

// These give the edited file a finding, so that each edit brings diagnostics.
const (
	faultInModule = "\nresource \"nobody_server\" \"new\" {}\n"
	faultInUnit   = `
generate "new" {
  path      = "new.tf"
  if_exists = "overwrite"
  contents  = "resource \"nobody_server\" \"new\" {}"
}
`
)

// BenchmarkEdit measures the time from an edit to the diagnostics of its file, through the protocol and without
// the debounce, against that of a cold tfwire check. Every workspace is a Git repository, so the base is on.
func BenchmarkEdit(b *testing.B) {
	for _, shape := range shapes.All() {
		if strings.HasPrefix(shape.Name, "units_share_") {
			b.Run(shape.Name, func(b *testing.B) {
				dir := committed(b, shape.Build(300))
				b.Run("unit", func(b *testing.B) { measureEdits(b, dir, "live/u150/terragrunt.hcl", faultInUnit) })
				b.Run("module", func(b *testing.B) { measureEdits(b, dir, "lib/main.tf", faultInModule) })
			})
		}
	}
	eachRepository(b, func(b *testing.B, dir string) {
		leaf, root := editedFiles(b, dir)
		b.Run("leaf", func(b *testing.B) { measureEdits(b, dir, leaf, faultInModule) })
		b.Run("root", func(b *testing.B) { measureEdits(b, dir, root, faultInModule) })
	})
}

func measureEdits(b *testing.B, dir, name, fault string) {
	cold, coldBusy := coldCheck(b, dir)
	defer runtime.KeepAlive(make([]byte, 32<<20)) // the headroom that tfwire lsp gives to the collector
	e := connect(b, dir, newServer(Options{Poll: time.Second})).initialize(modern)
	edit := e.typist(name, fault)
	edit()
	e.awaitDiagnostics(name)
	if heard := e.log(); strings.Contains(heard, "without a base") {
		b.Fatal(heard)
	}
	var own, all []time.Duration
	busyBefore := busyTime(b)
	b.ReportAllocs()
	for b.Loop() {
		begun := time.Now()
		edit()
		e.awaitDiagnostics(name)
		own = append(own, time.Since(begun))
		e.refusal("$/none", nil) // its answer follows the diagnostics of all other files
		all = append(all, time.Since(begun))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(cold), "check-ms")
	b.ReportMetric(milliseconds(percentile(own, 50)), "p50-ms")
	b.ReportMetric(milliseconds(percentile(own, 95)), "p95-ms")
	b.ReportMetric(float64(percentile(own, 95))/float64(cold), "p95/check")
	b.ReportMetric(float64(percentile(all, 95))/float64(cold), "all-files-p95/check")
	b.ReportMetric(float64(busyTime(b)-busyBefore)/float64(len(all))/float64(coldBusy), "cpu/check")
}

func eachRepository(b *testing.B, measure func(b *testing.B, dir string)) {
	b.Run("estate", func(b *testing.B) { measure(b, committed(b, estate.Generate(500))) })
	for _, path := range filepath.SplitList(*repositories) {
		dir, err := filepath.Abs(path)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(dir), func(b *testing.B) { measure(b, vfs.ResolveLinks(dir)) })
	}
}

func committed(b *testing.B, tree cases.Tree) string { return cases.UnpackChange(b, tree, tree) }

// typist returns a function that sends a new text of a file each time: one line differs from the last,
// and every 50th edit moves to another part of the file.
func (e *editor) typist(name, fault string) func() {
	lines, number := strings.SplitAfter(e.text(name)+fault, "\n"), 0
	return func() {
		at := (len(lines)/2 + number/50*37) % len(lines)
		e.set(name, fmt.Sprintf("%s# edit %d\n%s", strings.Join(lines[:at], ""), number, strings.Join(lines[at:], "")))
		number++
	}
}

// awaitDiagnostics waits for those of the latest text of a file.
func (e *editor) awaitDiagnostics(name string) {
	arrived := func() bool {
		version := e.published(name).Version
		return version != nil && *version == e.buffers[name].version
	}
	if !e.await(arrived) {
		e.Fatal("the edit brought no diagnostics")
	}
}

// editedFiles returns the largest file of the leaf that most roots reach, and that of the root with the most files.
func editedFiles(b *testing.B, dir string) (leaf, root string) {
	result, err := check.NewSession().Check(check.Request{WorkDir: dir, Paths: []string{dir}, Unverified: true})
	if err != nil {
		b.Fatal(err)
	}
	largestOf := func(rank func(*wiring.Module) int) string {
		m := slices.MaxFunc(result.Graph.Modules, func(x, y *wiring.Module) int { return rank(x) - rank(y) })
		file := slices.MaxFunc(m.Files, func(x, y configs.ParsedFile) int { return len(x.Doc.File.Bytes) - len(y.Doc.File.Bytes) })
		return strings.TrimPrefix(file.Path, dir+"/")
	}
	leaf = largestOf(func(m *wiring.Module) int {
		if len(m.Calls) > 0 {
			return 0
		}
		return len(m.Roots) + len(m.Callers)
	})
	return leaf, largestOf(func(m *wiring.Module) int { return len(m.Files) * min(len(m.ProviderConfigs)+len(m.RootOf), 1) })
}

// coldCheck returns the median wall time and processor time of tfwire check, without a base.
func coldCheck(b *testing.B, dir string) (wall, busy time.Duration) {
	program := tools.Tfwire(b)
	var walls, busies []time.Duration
	for range 5 {
		command, begun := exec.Command(program, "check"), time.Now()
		command.Dir = dir
		if err := command.Run(); err != nil && command.ProcessState.ExitCode() != 1 {
			b.Fatal(err)
		}
		walls = append(walls, time.Since(begun))
		busies = append(busies, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
	}
	return percentile(walls, 50), percentile(busies, 50)
}

func busyTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100]
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
