//go:build unix

package bench

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"
)

// A job is one command and what its runs have cost.
type job struct {
	dir     string
	env     []string
	command []string
	// highestStatus is the last exit status that means that it did its work.
	highestStatus int
	// output, if set, gets all that it prints.
	output io.Writer

	// times has the wall time of each run, and work the processor time, with that of the programs it has started.
	times, work []time.Duration
	peak        int64
}

func (j *job) run(b *testing.B) {
	b.Helper()
	cmd := exec.Command(j.command[0], j.command[1:]...)
	cmd.Dir, cmd.Env = j.dir, append(os.Environ(), j.env...)
	cmd.Stdout, cmd.Stderr = j.output, j.output
	forgetOwnPeak()
	start := time.Now()
	err := cmd.Run()
	j.times = append(j.times, time.Since(start))
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() < 0 || exit.ExitCode() > j.highestStatus) {
		b.Fatalf("%q in %s: %v", j.command, j.dir, err)
	}
	j.work = append(j.work, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	j.peak = max(j.peak, peak)
}

// forgetOwnPeak makes this process small again. Linux starts a child's peak memory at that of its parent.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file
}

// race runs the jobs in turn, so that whatever else the machine does costs each the same.
func race(b *testing.B, jobs ...*job) {
	b.Helper()
	for b.Loop() {
		for _, j := range jobs {
			j.run(b)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// milliseconds returns the median of the wall times.
func (j *job) milliseconds() float64 { return median(j.times) }

func median(times []time.Duration) (milliseconds float64) {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2]) / float64(time.Millisecond)
}

func (j *job) megabytes() float64 { return float64(j.peak) / 1e6 }
