package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/text"
)

func completionCommand() *cobra.Command {
	const bash, zsh, fish, powerShell = "bash", "zsh", "fish", "powershell"
	shells := []string{bash, zsh, fish, powerShell}
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the script that completes commands, flags and rules",
		Example: `  source <(tfwire completion bash)       in ~/.bashrc; needs bash-completion
  source <(tfwire completion zsh)        in ~/.zshrc, after compinit
  tfwire completion fish | source        in ~/.config/fish/config.fish
  tfwire completion powershell | Out-String | Invoke-Expression`,
		Args:      atMost(1),
		ValidArgs: shells,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("completion needs a shell: " + strings.Join(shells, ", "))
			}
			root, out := command.Root(), command.OutOrStdout()
			shell, err := text.ChooseWord("shell", args[0], shells)
			switch shell {
			case bash:
				err = root.GenBashCompletionV2(out, true)
			case zsh:
				err = root.GenZshCompletion(out)
			case fish:
				err = root.GenFishCompletion(out, true)
			case powerShell:
				err = root.GenPowerShellCompletionWithDesc(out)
			}
			return err
		},
	}
}
