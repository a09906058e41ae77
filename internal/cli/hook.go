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

// A hook is one call by pre-commit. Its names start at the working directory, with forward slashes.
type hook struct {
	dir string
	// paths is what to check: those of the passed and the deleted files that concern tfwire.
	paths []string
	// otherBatches holds the files that other calls of the same run are given.
	otherBatches map[string]bool
}

func newHook(passed []string) (hook, error) {
	dir, err := workDir()
	if err != nil {
		return hook{}, err
	}
	h := hook{dir: dir}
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

// concerns keeps a commit of fixtures, or of the YAML of other tools, from being judged for the module above it.
func (h hook) concerns(name string) bool {
	steps := strings.Split(filepath.ToSlash(name), "/")
	if slices.ContainsFunc(steps[:len(steps)-1], func(step string) bool { return strings.Trim(step, ".") != "" && load.SkipsDir(step) }) {
		return false
	}
	if extension := path.Ext(name); extension != ".yml" && extension != ".yaml" {
		return true
	}
	file, err := vfs.NewStore().Read(absolute(h.dir, name))
	return err == nil && (file.Contains("cloud.terraform") || file.Contains("#cloud-config"))
}

// findOtherBatches tells a part of a list that pre-commit had to split from a short list given with --files.
// Every part but the last is long, and the last ends where the whole list does.
func (h hook) findOtherBatches(passed []string) (map[string]bool, error) {
	whole, err := h.changedFiles("d")
	if changed := setOf(whole); err == nil && slices.ContainsFunc(passed, func(name string) bool { return !changed[name] }) {
		whole, err = h.git("ls-files", "-z")
	}
	if err != nil || commandLength(whole) < longestCommand()*9/10 ||
		commandLength(passed) < longestCommand()/2 && passed[len(passed)-1] != whole[len(whole)-1] {
		return nil, err
	}
	others := setOf(whole)
	for _, name := range passed {
		delete(others, name)
	}
	return others, nil
}

// leavesToAnother reports whether another call of the same run reports a finding.
func (h hook) leavesToAnother(f finding.Finding) bool {
	name, err := filepath.Rel(h.dir, f.Range.File.Path)
	return err == nil && h.otherBatches[filepath.ToSlash(name)] && h.concerns(name)
}

// changedFiles lists what the push, or else the staged commit, changes in the ways that a --diff-filter names.
func (h hook) changedFiles(filter string) ([]string, error) {
	change := "--cached"
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		change = from + "..." + to
	}
	return h.git("diff", "--name-only", "-z", "--relative", "--no-renames", "--no-ext-diff", "--diff-filter="+filter, change, "--")
}

// git returns the names that a command lists, as far as the hook's pattern takes them.
func (h hook) git(args ...string) ([]string, error) {
	var stderr bytes.Buffer
	command := exec.Command("git", args...)
	command.Dir, command.Stderr = h.dir, &stderr
	output, err := command.Output()
	if err != nil {
		cause, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, fmt.Errorf("--pre-commit needs Git and a repository, but git %s failed: %s (%w)", args[0], cause, err)
	}
	return slices.DeleteFunc(strings.Split(string(output), "\x00"), func(name string) bool { return !hookFiles.MatchString(name) }), nil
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
