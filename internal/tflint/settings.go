package tflint

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/terraform-linters/tflint-plugin-sdk/hclext"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// readBlock reads the plugin block. Each argument is written out as a line of a settings file,
// so that the same parser validates both.
func readBlock(content *hclext.BodyContent) (settings.Settings, error) {
	var block settings.Settings
	for _, name := range settings.Arguments {
		attribute := content.Attributes[name]
		if attribute == nil {
			continue
		}
		value, diags := attribute.Expr.Value(nil)
		if diags.HasErrors() {
			return block, faultAt(attribute.Range, name+" must be a constant, with no variables or functions")
		}
		dir, err := filepath.Abs(filepath.Dir(attribute.Range.Filename))
		if err != nil {
			return block, err
		}
		one, err := settings.Parse(&text.File{
			Path:  filepath.Join(vfs.ResolveLinks(dir), filepath.Base(attribute.Range.Filename)),
			Bytes: fmt.Appendf(nil, "%s = %s\n", name, hclwrite.TokensForValue(value).Bytes()),
		}, nil)
		if fault, ok := errors.AsType[*settings.Error](err); ok {
			return block, faultAt(attribute.Range, fault.Message)
		}
		block = block.Merge(one)
	}
	return block, nil
}

func faultAt(at hcl.Range, message string) error {
	return escaped(fmt.Errorf("%s:%d: %s", at.Filename, at.Start.Line, message))
}

// selection returns the only rules that may run, if tflint's flags or settings limit them.
func (r *ruleset) selection() (only []finding.RuleName, limited bool) {
	if len(r.global.Only) == 0 && (!r.global.DisabledByDefault || r.block.Preset != "") {
		return nil, false
	}
	return slices.DeleteFunc(rules.Names(), func(name finding.RuleName) bool {
		if len(r.global.Only) > 0 {
			return !slices.Contains(r.global.Only, string(name))
		}
		rule := r.global.Rules[string(name)]
		return rule == nil || !rule.Enabled
	}), true
}

func (r *ruleset) anyRuleRuns() bool {
	only, limited := r.selection()
	return !limited || len(only) > 0
}

// requestFor asks for a check of one directory. tflint's flags and settings, except for those of withRuleBlocks,
// override the settings files.
func (r *ruleset) requestFor(workDir, dir string) check.Request {
	s := r.block
	s.Only, _ = r.selection()
	for _, name := range rules.Names() {
		if rule := r.global.Rules[string(name)]; rule != nil {
			s = s.WithRule(name, settings.Rule{Enabled: &rule.Enabled})
		}
	}
	return check.Request{WorkDir: workDir, Dirs: []string{dir}, ReadSettings: settings.ReaderFor(rules.Names()), Settings: s}
}

// withRuleBlocks adds what tflint's rule blocks set besides enabled, which only a runner can read.
func (i *inspection) withRuleBlocks(s settings.Settings) (settings.Settings, error) {
	for _, name := range rules.Names() {
		if i.global.Rules[string(name)] == nil {
			continue
		}
		rule, err := i.readRuleBlock(name)
		if err != nil {
			return s, fmt.Errorf("in the block rule %q: %w", name, err)
		}
		s = s.WithRule(name, rule)
	}
	return s, nil
}

func (i *inspection) readRuleBlock(name finding.RuleName) (rule settings.Rule, err error) {
	var block struct {
		Severity string   `hclext:"severity,optional"`
		Exclude  []string `hclext:"exclude,optional"`
		// Ignorable is here only so that it is no error before tflint 0.64. Later releases keep it to themselves.
		Ignorable bool `hclext:"ignorable,optional"`
	}
	err = i.runner.DecodeRuleConfig(string(name), &block)
	if err == nil && block.Severity != "" {
		rule.Severity, err = settings.ParseSeverity(block.Severity)
	}
	if err != nil {
		return rule, err
	}
	// tflint has read its settings where it started this process, even as a language server.
	dir, err := os.Getwd()
	if err != nil {
		return rule, err
	}
	config, err := i.run.ConfigIn(i.session.Store(), dir)
	if err != nil {
		return rule, err
	}
	rule.NotIgnorable = config.ForbidsIgnoring(string(name))
	if config.Path != "" {
		dir = filepath.Dir(config.Path) // globs start there
	}
	for _, written := range block.Exclude {
		glob, err := settings.ParseGlob(vfs.ResolveLinks(dir), written)
		if err != nil {
			return rule, err
		}
		rule.Exclude = append(rule.Exclude, glob)
	}
	return rule, nil
}
