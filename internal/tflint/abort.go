package tflint

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/tflint/host"
	"github.com/tfwire/tfwire/internal/vfs"
)

// explainAbort fails a run that the bundled ruleset is sure to abort with a bare "Invalid expression".
// tflint then drops every issue, so the only way to explain the cause is to fail first.
func (r *ruleset) explainAbort() error {
	dir, err := os.Getwd()
	if err != nil || r.mayServeEditor() || !r.anyRuleRuns() {
		return err
	}
	dir = vfs.ResolveLinks(dir)
	active, ref := r.sureAbort(dir)
	if ref.IsZero() {
		return nil
	}
	result, err := r.session.Check(r.requestFor(dir, dir))
	if err != nil {
		return escaped(err)
	}
	here := location{workDir: dir, speltDir: dir, dir: dir}
	lines := []string{
		fmt.Sprintf("the bundled rule %s cannot read the provider reference at %s, and would abort this run.",
			active[0], here.line(ref)),
		fmt.Sprintf("tfwire covers it: pass --disable-rule=%s, or add the settings that `tfwire install` prints.",
			strings.Join(active, " --disable-rule=")),
	}
	for _, f := range result.Findings {
		if r.run.Recursive && !ref.Contains(f.Range) {
			continue // another worker prints them as issues
		}
		lines = append(lines, "", fmt.Sprintf("%s: %s: %s (%s)", here.line(f.Range), f.Severity, here.message(result, f, false), f.Rule))
	}
	for n, line := range lines {
		lines[n] = report.EscapeLine(line)
	}
	return errors.New(strings.Join(lines, "\n"))
}

// sureAbort returns the bundled rules that will abort and the reference that makes them, or the zero range.
func (r *ruleset) sureAbort(dir string) (active []string, ref text.Range) {
	store := r.session.Store()
	config, err := r.run.ConfigIn(store, dir)
	active = config.ActiveProviderRules()
	if err != nil || len(active) == 0 {
		return nil, text.Range{}
	}
	files := slices.DeleteFunc(configs.SelectFiles(configs.ListFiles(store, dir), addrs.Terraform), func(f configs.File) bool {
		return f.Source == nil || !f.Source.Contains("provider") && !configs.IsOverride(f.Name) // not worth parsing
	})
	ref = host.UnreadableRef(configs.NewModule(dir, files, addrs.Terraform))
	// Under --fix, another bundled rule may rewrite "${aws.west}" before these rules read it.
	if ref.IsZero() || r.global.Fix && strings.HasPrefix(ref.Text(), `"${`) || !r.run.KnownToAbort(config) {
		return nil, text.Range{}
	}
	return active, ref
}
