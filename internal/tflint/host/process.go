// Package host works out what tflint does and its plugin API does not tell:
// how it was started, which settings apply in a directory, and where it looks for plugins.
package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A process is a running program, as far as the system shows it.
type process struct {
	executable string
	args       []string
	parent     int
}

// A Run is the command line of the tflint that started this process.
// The zero Run is a plain "tflint".
type Run struct {
	// Known is false on a system that does not show the arguments of another process.
	Known      bool
	Langserver bool
	// Recursive is set in a worker of --recursive. Base is then the user's --chdir, where the walk starts.
	Recursive bool
	Base      string

	executable string
	flags      flags
}

// Parent returns the run that this process is a plugin of.
func Parent() Run {
	parent, ok := readProcess(os.Getppid())
	if !ok {
		return Run{}
	}
	run := Run{Known: true, executable: parent.executable, flags: parent.args}
	run.Langserver = slices.Contains(parent.args, "--langserver")
	if slices.Contains(parent.args, "--act-as-worker") {
		if coordinator, ok := readProcess(parent.parent); ok && slices.Contains(coordinator.args, "--recursive") {
			run.Recursive, run.Base = true, flags(coordinator.args).last("--chdir")
		}
	}
	return run
}

// Filtered reports whether tflint drops the findings in some files.
func (r Run) Filtered() bool { return len(r.flags.values("--filter")) > 0 }

// Keeps reports whether tflint prints the findings, and writes the fixes, in a file of the directory that it inspects.
func (r Run) Keeps(name string) bool {
	return !r.Filtered() || slices.ContainsFunc(r.flags.values("--filter"), func(glob string) bool {
		matches, _ := filepath.Match(filepath.Clean(glob), name) // tflint has refused a bad one
		return matches
	})
}

type flags []string

// values returns what a flag is given, as "--name=value" or "--name value".
func (f flags) values(name string) []string {
	var values []string
	for i, arg := range f {
		if value, joined := strings.CutPrefix(arg, name+"="); joined {
			values = append(values, value)
		} else if arg == name && i+1 < len(f) {
			values = append(values, f[i+1])
		}
	}
	return values
}

func (f flags) has(name, value string) bool { return slices.Contains(f.values(name), value) }

func (f flags) last(name string) string {
	if values := f.values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// configFile also takes the flag's short form, whose value needs no separator.
func (f flags) configFile() string {
	long := slices.Clone(f)
	for i, arg := range long {
		if value, short := strings.CutPrefix(arg, "-c"); short {
			long[i] = strings.TrimSuffix("--config="+strings.TrimPrefix(value, "="), "=")
		}
	}
	return long.last("--config")
}
