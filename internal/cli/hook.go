package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/vfs"
)

// hookFiles is the "files" pattern of .pre-commit-hooks.yaml.
var hookFiles = regexp.MustCompile(`\.(tf|tofu|hcl|ya?ml|(tf|tofu|tftest|tofutest|hcl)\.json)$`)

// A hookCall is one call by pre-commit. Its file names are relative to dir, with forward slashes.
type hookCall struct {
	dir string
	// paths is what to check: those of the passed and the deleted files that concern tfwire.
	paths []string
	// otherBatches has the files that pre-commit gives to its other calls in the same run.
	otherBatches map[string]bool
}

func newHookCall(passed []string) (hookCall, error) {
	dir, err := workDir()
	if err != nil {
		return hookCall{}, err
	}
	h := hookCall{dir: dir}
	deleted, err := h.changedFiles("D")
	if err != nil {
		return h, err
	}
	h.paths = slices.DeleteFunc(slices.Concat(passed, deleted), func(name string) bool { return !h.concerns(name) })
	if len(passed) > 0 && len(h.paths) > 0 {
		h.otherBatches, err = h.findOtherBatches(passed)
	}
	return h, err
}

// concerns reports whether a changed file is a reason to check its module. Fixtures and unrelated YAML are not.
func (h hookCall) concerns(name string) bool {
	parts := strings.Split(filepath.ToSlash(name), "/")
	isSkipped := func(dir string) bool { return strings.Trim(dir, ".") != "" && load.SkipsDir(dir) }
	if slices.ContainsFunc(parts[:len(parts)-1], isSkipped) {
		return false
	}
	if extension := path.Ext(name); extension != ".yml" && extension != ".yaml" {
		return true
	}
	file, err := vfs.NewStore().Read(vfs.Absolute(h.dir, name))
	return err == nil && (file.Contains("cloud.terraform") || file.Contains("#cloud-config"))
}

// findOtherBatches returns the files that other calls are given, so that each finding is reported once.
//
// pre-commit splits a list of files that is too long for one command, and does not tell the hook. The hook
// infers it from two facts: the whole list is too long, and each batch either is long or ends that list.
// Anything else, such as a few names after --files, is taken for the only call, which reports all that it finds.
func (h hookCall) findOtherBatches(passed []string) (map[string]bool, error) {
	whole, err := h.changedFiles("d")
	changed := setOf(whole)
	if err == nil && slices.ContainsFunc(passed, func(name string) bool { return !changed[name] }) {
		whole, err = h.git("ls-files", "-z") // the run is one with --all-files
	}
	if err != nil || commandLength(whole) < longestCommand()*9/10 {
		return nil, err
	}
	if commandLength(passed) < longestCommand()/2 && passed[len(passed)-1] != whole[len(whole)-1] {
		return nil, nil
	}
	others := setOf(whole)
	for _, name := range passed {
		delete(others, name)
	}
	return others, nil
}

// isInOtherBatch reports whether another call of the same run reports a finding.
func (h hookCall) isInOtherBatch(f finding.Finding) bool {
	name, err := filepath.Rel(h.dir, f.Range.File.Path)
	return err == nil && h.otherBatches[filepath.ToSlash(name)] && h.concerns(name)
}

// changedFiles lists what the push, or else the staged commit, changes in the ways that a --diff-filter names.
func (h hookCall) changedFiles(filter string) ([]string, error) {
	change := "--cached"
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		change = from + "..." + to
	}
	return h.git("diff", "--name-only", "-z", "--relative", "--no-renames", "--no-ext-diff", "--diff-filter="+filter, change, "--")
}

// git returns the file names that a Git command lists and that match hookFiles.
func (h hookCall) git(args ...string) ([]string, error) {
	var stderr bytes.Buffer
	command := exec.Command("git", args...)
	command.Dir, command.Stderr = h.dir, &stderr
	output, err := command.Output()
	if err != nil {
		cause, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, fmt.Errorf("--pre-commit needs Git and a repository, but git %s failed: %s (%w)", args[0], cause, err)
	}
	names := strings.Split(string(output), "\x00")
	return slices.DeleteFunc(names, func(name string) bool { return !hookFiles.MatchString(name) }), nil
}

// longestCommand is the length, in bytes, at which pre-commit starts another batch.
func longestCommand() int {
	if runtime.GOOS == "windows" {
		return 30 << 10
	}
	return 128 << 10
}

func commandLength(names []string) int { return len(strings.Join(names, " ")) }

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
