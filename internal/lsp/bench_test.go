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
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

var repository = flag.String("repository", "", "the `DIR` that the benchmark opens as a workspace, instead of a generated estate; it is only read")

// BenchmarkEdit measures the time from an edit to its diagnostics, through the protocol and without the debounce.
// Each edit is a new text of a file with a fault: it changes a line, and every 50th edit moves to another part of the file.
// The floor is the time to parse every file on all cores.
func BenchmarkEdit(b *testing.B) {
	dir := benchedWorkspace(b)
	floor := parseFloor(b, dir)
	leaf, root := editedFiles(b, dir)
	for _, place := range []struct{ kind, name string }{{"leaf", leaf}, {"root", root}} {
		b.Run(place.kind, func(b *testing.B) {
			e := connect(b, dir, newServer(Options{Poll: time.Second})).initialize(modern)
			lines := strings.SplitAfter(e.text(place.name)+"\nresource \"nobody_server\" \"new\" {}\n", "\n")
			b.Logf("editing %s (%d bytes)", place.name, len(e.text(place.name)))
			edit := func(number int) (own, all time.Duration) {
				at := (len(lines)/2 + number/50*37) % len(lines)
				edited := fmt.Sprintf("%s# edit %d\n%s", strings.Join(lines[:at], ""), number, strings.Join(lines[at:], ""))
				begun := time.Now()
				e.set(place.name, edited)
				if !e.await(func() bool {
					version := e.published(place.name).Version
					return version != nil && *version == e.buffers[place.name].version
				}) {
					b.Fatal("the edit brought no diagnostics")
				}
				own = time.Since(begun)
				e.refusal("$/none", nil) // its answer follows the diagnostics of all other files
				return own, time.Since(begun)
			}
			edit(0)
			var times, allTimes []time.Duration
			heapBefore, busyBefore := liveHeap(), busyTime(b)
			b.ReportAllocs()
			for b.Loop() {
				own, all := edit(len(times) + 1)
				times, allTimes = append(times, own), append(allTimes, all)
			}
			b.ReportMetric(milliseconds(busyTime(b)-busyBefore)/float64(len(times)), "cpu-ms/op")
			slices.Sort(times)
			p95 := times[len(times)*95/100]
			b.ReportMetric(milliseconds(times[len(times)/2]), "p50-ms")
			b.ReportMetric(milliseconds(p95), "p95-ms")
			b.ReportMetric(milliseconds(slices.Sorted(slices.Values(allTimes))[len(times)*95/100]), "all-files-p95-ms")
			b.ReportMetric(milliseconds(floor), "floor-ms")
			b.ReportMetric(float64(p95)/float64(floor), "p95/floor")
			b.ReportMetric(heapBefore, "heap-before-MB")
			b.ReportMetric(liveHeap(), "heap-after-MB")
		})
	}
}

func benchedWorkspace(b *testing.B) string {
	if *repository == "" {
		return cases.Unpack(b, estate.Generate(500))
	}
	dir, err := filepath.Abs(*repository)
	if err != nil {
		b.Fatal(err)
	}
	return vfs.ResolveLinks(dir)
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

// parseFloor returns the median of some runs of the program that only parses.
func parseFloor(b *testing.B, dir string) time.Duration {
	program := tools.Floor(b)
	var times []time.Duration
	for range 9 {
		command, begun := exec.Command(program), time.Now()
		command.Dir = dir
		if err := command.Run(); err != nil {
			b.Fatal(err)
		}
		times = append(times, time.Since(begun))
	}
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func busyTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeap() (megabytes float64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
