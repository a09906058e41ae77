package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// settingsFlags are the flags that choose the settings file or override it.
type settingsFlags struct {
	file     string
	exclude  []string
	disabled []finding.RuleName
	// direct has the flags that need no further parsing.
	direct settings.Settings
}

// addReading adds the flags that decide how files are read.
func (f *settingsFlags) addReading(command *cobra.Command) {
	addChoice(command, &f.direct.Engine, "engine", "the engine to judge for", settings.Engines)
	command.Flags().StringArrayVar(&f.exclude, "exclude", nil, "leave out the paths that match a `GLOB` (may be repeated)")
	command.Flags().StringVar(&f.file, "config", "", "judge every module under `FILE`, not its nearest "+settings.FileName)
}

// addBase adds the flag that names the revision to compare with.
func (f *settingsFlags) addBase(command *cobra.Command) {
	command.Flags().Var(&parsedFlag{placeholder: "REV", set: func(revision string) (err error) {
		f.direct.Base, err = settings.ParseBase(revision)
		return err
	}}, "base", `compare with the merge base of REV and HEAD; "auto" is the remote's default branch`)
	completeFlag(command, "base", cobra.FixedCompletions([]string{git.Auto, settings.NoBase}, cobra.ShellCompDirectiveNoFileComp))
}

// addRules adds the flags that decide which findings are shown.
func (f *settingsFlags) addRules(command *cobra.Command) {
	addChoice(command, &f.direct.Preset, "preset", `the findings to show ("all" adds notices)`, settings.Presets)
	addRuleList(command, &f.direct.Only, "only", "run only this rule (may be repeated)")
	addRuleList(command, &f.disabled, "disable", "turn off this rule (may be repeated)")
}

func addRuleList(command *cobra.Command, target *[]finding.RuleName, name, usage string) {
	command.Flags().Var(&parsedFlag{placeholder: "RULE", set: func(list string) error {
		for word := range strings.SplitSeq(list, ",") {
			rule, err := settings.ParseRuleName(strings.TrimSpace(word), rules.Names())
			if err != nil {
				return err
			}
			*target = append(*target, rule)
		}
		return nil
	}}, name, usage)
	completeFlag(command, name, completeRules)
}

// request turns the flags and the PATH arguments into a request. The default PATH is the working directory.
func (f *settingsFlags) request(args []string) (request check.Request, err error) {
	request.WorkDir, err = workDir()
	if err != nil {
		return request, err
	}
	if len(args) == 0 {
		args = []string{"."}
	}
	for _, arg := range args {
		if arg == "" { // most likely a shell variable that is not set
			return request, errors.New("a PATH is empty")
		}
		request.Paths = append(request.Paths, vfs.Absolute(request.WorkDir, arg))
	}
	over, err := f.overrides(request.WorkDir)
	if err != nil {
		return request, err
	}
	if f.file == "" {
		request.ReadSettings, request.Settings = settings.ReaderFor(rules.Names()), over
		return request, nil
	}
	forAll, err := settings.Read(vfs.NewStore(), vfs.Absolute(request.WorkDir, f.file), rules.Names())
	request.Settings = forAll.Merge(over)
	return request, err
}

func (f *settingsFlags) overrides(workDir string) (settings.Settings, error) {
	over := f.direct
	for _, glob := range f.exclude {
		parsed, err := settings.ParseGlob(workDir, glob)
		if err != nil {
			return over, fmt.Errorf("--exclude: %w", err)
		}
		over.Exclude = append(over.Exclude, parsed)
	}
	for _, rule := range f.disabled {
		if slices.Contains(over.Only, rule) {
			return over, fmt.Errorf("both --only and --disable name %s; drop one", rule)
		}
		over = over.WithRule(rule, settings.Rule{Enabled: new(false)})
	}
	return over, nil
}
