package cli

import (
	"cmp"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tfwire/tfwire/internal/report"
)

type colorChoice string

const (
	colorFlag = "color"

	colorAuto   colorChoice = "auto"
	colorAlways colorChoice = "always"
	colorNever  colorChoice = "never"

	// widestText keeps sentences readable in a very wide terminal.
	widestText = 120
)

func addColorFlag(root *cobra.Command) {
	addChoice(root, new(colorAuto), colorFlag, "when to use colour", []colorChoice{colorAuto, colorAlways, colorNever})
	root.PersistentFlags().AddFlag(root.Flags().Lookup(colorFlag))
}

// styleOf returns how text for people should look on one of a command's outputs.
func styleOf(command *cobra.Command, w io.Writer) report.Style {
	var style report.Style
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		columns, _, _ := term.GetSize(int(file.Fd())) // 0, the usual width, if it is not known
		style.Width = min(columns, widestText)
		style.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	if choice := colorChoice(command.Flag(colorFlag).Value.String()); choice != colorAuto {
		style.Color = choice == colorAlways
	}
	return style
}

// unwrappedInPipe is styleOf for output that people search line by line.
func unwrappedInPipe(command *cobra.Command, w io.Writer) report.Style {
	style := styleOf(command, w)
	style.Width = cmp.Or(style.Width, report.Unwrapped)
	return style
}
