package tflint

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/tflint/host"
	"github.com/tfwire/tfwire/internal/vfs"
)

// forestallAbort fails a run that the bundled ruleset is sure to abort with a bare "Invalid expression".
// tflint would drop every issue then, so an error that comes first is the only way to explain.
func (r *ruleset) forestallAbort() error {
	dir, err := os.Getwd()
	if err != nil || r.mayServeEditor() || !r.anyRuleRuns() {
		return err
	}
	dir = resolved(dir)
	active, stumble := r.sureAbort(dir)
	if stumble.IsZero() {
		return nil
	}
	request := check.Request{WorkDir: dir, Dirs: []string{dir}}
	if request.Settings, err = r.settingsIn(dir); err != nil {
		return escaped(err)
	}
	result, err := r.session.Check(request)
	if err != nil {
		return escaped(err)
	}
	here, mask := place{start: dir, entryAs: dir, entry: dir}, report.Masker(result.Secrets)
	lines := []string{
		fmt.Sprintf("the bundled rule %s cannot read the provider reference at %s, and would abort this run.", active[0], here.line(stumble)),
		fmt.Sprintf("tfwire covers it: pass --disable-rule=%s, or add the settings that `tfwire install` prints.", strings.Join(active, " --disable-rule=")),
	}
	for _, f := range result.Findings {
		if r.run.Recursive && !stumble.Contains(f.Range) {
			continue // another worker prints them as issues
		}
		lines = append(lines, "", mask(fmt.Sprintf("%s: %s: %s (%s)", here.line(f.Range), f.Severity, here.message(f, false), f.Rule)))
	}
	for n, line := range lines {
		lines[n] = report.EscapeLine(line)
	}
	return errors.New(strings.Join(lines, "\n"))
}

// sureAbort returns the bundled rules that will abort and the reference that makes them, or the zero range.
func (r *ruleset) sureAbort(dir string) (active []string, stumble text.Range) {
	store := r.session.Store()
	config, err := r.run.ConfigIn(store, dir)
	if active = config.ActiveProviderRules(); err != nil || len(active) == 0 {
		return nil, text.Range{}
	}
	stumble = unreadableRefIn(store, dir)
	// Under --fix another bundled rule may unwrap "${aws.west}" in time.
	if stumble.IsZero() || r.global.Fix && strings.HasPrefix(stumble.Text(), `"${`) || !r.run.KnownToAbort(config) {
		return nil, text.Range{}
	}
	return active, stumble
}

func unreadableRefIn(store *vfs.Store, dir string) text.Range {
	members := slices.DeleteFunc(configs.SelectFiles(configs.ListFiles(store, dir), addrs.Terraform), func(m configs.File) bool {
		return m.Source == nil || !m.Source.Contains("provider") && !configs.IsOverride(m.Name)
	})
	return host.UnreadableRef(configs.NewModule(dir, members, addrs.Terraform))
}
