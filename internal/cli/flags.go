package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/text"
)

// A parsedFlag hands each value to a function at once, so that a bad one is refused before any work.
type parsedFlag struct {
	placeholder, value string
	set                func(string) error
}

func (f *parsedFlag) String() string { return f.value }

func (f *parsedFlag) Type() string { return f.placeholder }

func (f *parsedFlag) Set(value string) error {
	f.value = value
	return f.set(value)
}

// addChoice adds a flag that takes one of a few words, and completes them. The value of target is the default.
func addChoice[Word ~string](command *cobra.Command, target *Word, name, usage string, choices []Word) {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	command.Flags().Var(&parsedFlag{placeholder: "WORD", value: string(*target), set: func(word string) (err error) {
		*target, err = text.ChooseWord("value", word, choices)
		return err
	}}, name, usage+": "+strings.Join(words, ", "))
	completeFlag(command, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func completeFlag(command *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag is missing, or has a function already
	}
}
