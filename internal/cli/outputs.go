package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// An output is a report that goes to a file.
type output struct {
	format report.Format
	file   string
}

type outputs []output

func (o *outputs) add(command *cobra.Command) {
	const name = "output"
	command.Flags().Var(&parsedFlag{placeholder: "FORMAT=FILE", set: o.parse}, name, "also write a report to a file (may be repeated)")
	completeFlag(command, name, func(*cobra.Command, []string, string) (starts []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, format := range report.Formats {
			starts = append(starts, string(format)+"=")
		}
		return starts, cobra.ShellCompDirectiveNoSpace
	})
}

func (o *outputs) parse(value string) error {
	word, file, _ := strings.Cut(value, "=")
	if file == "" {
		return fmt.Errorf("%q is not FORMAT=FILE, such as sarif=tfwire.sarif", value)
	}
	format, err := text.ChooseWord("format", word, report.Formats)
	*o = append(*o, output{format: format, file: file})
	return err
}

// check fails early, before any fix is written, if a report cannot be written. It also keeps a symbolic link
// in an untrusted repository from redirecting a report onto a file elsewhere.
func (o outputs) check(r report.Report, settingsFile string) error {
	paths := r.Paths
	for _, out := range o {
		path := vfs.Absolute(paths.WorkDir, out.file)
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return out.failure(err)
		}
		info, err := os.Lstat(path)
		if err == nil && info.IsDir() {
			return out.failure(errors.New("it is a directory"))
		}
		linked := err == nil && info.Mode()&fs.ModeSymlink != 0
		if vfs.Within(paths.Repository, path) && (linked || !vfs.Within(paths.Repository, dir)) {
			return out.failure(errors.New("its path goes through a symbolic link in the repository"))
		}
		target := vfs.ResolveLinks(path)
		isSettings := settingsFile != "" && target == vfs.ResolveLinks(vfs.Absolute(paths.WorkDir, settingsFile))
		if isSettings || r.Result.Graph.Store.HasRead(target) || isInputName(path) || isInputName(target) {
			return out.failure(errors.New("tfwire or the engine reads that file; choose another name"))
		}
	}
	return nil
}

// isInputName reports whether the engines or Terragrunt would read a file of that name, if it were there.
func isInputName(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return configs.IsConfigFile(name) || configs.IsTest(name) || slices.Contains([]string{".hcl", ".tfvars", ".tfstate"}, extension)
}

// write tries every report, and returns the first failure.
func (o outputs) write(r report.Report) (first error) {
	for _, out := range o {
		first = cmp.Or(first, out.write(r))
	}
	return first
}

func (o output) write(r report.Report) error {
	var content bytes.Buffer
	if err := r.Write(&content, o.format, report.Style{}); err != nil {
		return err
	}
	if err := os.WriteFile(vfs.Absolute(r.WorkDir, o.file), content.Bytes(), 0o666); err != nil {
		return o.failure(err)
	}
	return nil
}

func (o output) failure(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write the %s report to %s: %w", o.format, o.file, err)
}
