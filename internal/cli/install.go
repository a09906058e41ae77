package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/tflint/host"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

func installCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Install this binary as a tflint plugin",
		Long: `Copy this binary to where tflint, started in this directory, looks for plugins,
and print the settings to add. That is the first of: plugin_dir in tflint's
settings, $TFLINT_PLUGIN_DIR, ./.tflint.d/plugins if it exists, and
~/.tflint.d/plugins.`,
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			return install(command.OutOrStdout())
		},
	}
}

func install(out io.Writer) error {
	dir, err := workDir()
	if err != nil {
		return err
	}
	config, err := host.Run{}.ConfigIn(vfs.NewStore(), dir)
	if err != nil {
		return err
	}
	target, err := config.PluginPath(project.Name)
	if err != nil {
		return fmt.Errorf("cannot find tflint's plugin directory: %w", err)
	}
	if runtime.GOOS == "windows" {
		target += ".exe"
	}
	if err := copySelf(target); err != nil {
		return fmt.Errorf("cannot install %s: %w", target, err)
	}
	_, err = fmt.Fprintf(out, "Installed %s %s as %s\n\n%s", project.Name, project.Version(), report.Escape(target), nextSteps(config))
	return err
}

// copySelf writes a temporary file and renames it, so that a running tflint never starts half a binary.
func copySelf(target string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(target), ".install-*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	_, err = staged.Write(binary)
	if err := errors.Join(err, staged.Chmod(0o755), staged.Sync(), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), target)
}
