package lsp

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

const editsInRound = 25

// BenchmarkResident edits two files in turn in a real tfwire lsp process, and reads its resident size after each round.
// Each edit is followed by a hover, which checks the workspace without waiting for the debounce.
func BenchmarkResident(b *testing.B) {
	eachRepository(b, func(b *testing.B, dir string) {
		leaf, root := editedFiles(b, dir)
		e, pid := startProcess(b, dir)
		names, edits := []string{leaf, root}, []func(){e.typist(leaf, faultInModule), e.typist(root, faultInModule)}
		var sizes []float64
		for b.Loop() {
			turn := len(sizes) % len(names)
			for range editsInRound {
				edits[turn]()
				ask[any](e, "textDocument/hover", e.at(names[turn], "nobody_server"))
			}
			e.awaitDiagnostics(names[turn])
			sizes = append(sizes, megabytes(b, pid, "VmRSS"))
		}
		fifth := max(len(sizes)/5, 1)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(slices.Max(sizes[:fifth]), "first-fifth-MB")
		b.ReportMetric(slices.Max(sizes[len(sizes)-fifth:]), "last-fifth-MB")
		b.ReportMetric(megabytes(b, pid, "VmHWM"), "peak-MB")
	})
}

func startProcess(b *testing.B, dir string) (e *editor, pid int) {
	command := exec.Command(tools.Tfwire(b), "lsp")
	command.Dir, command.Stderr = dir, os.Stderr
	var pipes struct {
		io.Reader
		io.WriteCloser
	}
	var err error
	if pipes.Reader, err = command.StdoutPipe(); err != nil {
		b.Fatal(err)
	}
	if pipes.WriteCloser, err = command.StdinPipe(); err != nil {
		b.Fatal(err)
	}
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	return connectThrough(b, dir, pipes, func() { _ = command.Wait() }).initialize(modern), command.Process.Pid
}

// megabytes returns a size from the status of a process.
func megabytes(b *testing.B, pid int, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Fatal(err)
	}
	var kibibytes float64
	_, value, _ := strings.Cut(string(status), field+":")
	if _, err := fmt.Sscan(value, &kibibytes); err != nil {
		b.Fatal(err)
	}
	return kibibytes * 1024 / 1e6
}
