package tflint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

// undoRule is the name under which an undone fix is reported. No setting turns it off.
const undoRule finding.RuleName = project.Name

// A damage is a fix of the bundled ruleset that must not be written.
type damage struct {
	// what says what the fix does. Its range is in the file on disk.
	what finding.Finding
	// remedy says what the user can do instead.
	remedy string
}

// isIgnored reports whether an ignore comment would make tflint drop the issue that takes the fix back. The same
// comment may have failed to stop the fix, since tflint does not update its line number when other fixes move it.
func (d damage) isIgnored() bool {
	return finding.IgnoresOf(d.what.Range.File).Covers(undoRule, d.what.Range)
}

// guard looks for damage in what other rulesets have fixed so far. The first time, it takes back all fixes, so that
// tfwire's fixes go first and remove what the others reacted to. If damage returns, it fails the run, and tflint
// writes nothing.
func (i *inspection) guard(changes fileRewrite) ([]issue, error) {
	if len(i.request.Overlay) == 0 {
		return nil, nil
	}
	damages, err := i.damages()
	if err != nil || len(damages) == 0 {
		return nil, err
	}
	if i.undone || slices.ContainsFunc(damages, damage.isIgnored) {
		message := "nothing was written in this directory, because a fix of the bundled terraform ruleset would do harm."
		for _, d := range damages {
			message += "\n  " + report.EscapeLine(fmt.Sprintf("%s: it %s. %s", i.line(d.what.Range), d.what.Message, d.remedy))
		}
		return nil, errors.New(message)
	}
	i.undone, i.request.Overlay, i.repaired = true, nil, nil
	for _, file := range i.files {
		if file.changed() {
			changes[file.Path] = rewritten{file, file.disk}
		}
	}
	var issues []issue
	for _, d := range damages {
		d.what.Rule, d.what.Severity = undoRule, finding.Notice
		d.what.Message = "took back a fix of the bundled terraform ruleset that " + d.what.Message
		issues = append(issues, issue{Finding: d.what, fixable: true, rewrite: changes})
	}
	return issues, nil
}

// damages compares tflint's files with the disk.
func (i *inspection) damages() ([]damage, error) {
	// A wrong source is wrong whichever rules are shown.
	request := i.request
	request.Overlay, request.Settings.Only, request.Settings.Rules = nil, nil, nil
	request.ReadSettings = func(store *vfs.Store, path string) (settings.Settings, error) {
		s, err := i.request.ReadSettings(store, path)
		s.Rules = nil
		return s, err
	}
	saved, err := i.session.Check(request)
	if err != nil {
		return nil, err
	}
	disk := i.session.Store()
	before, after := readModule(disk, i.dir), readModule(disk.With(i.request.Overlay), i.dir)
	lost := lostBlocks(cmp.Or(i.repaired, before), after, saved.Mask)
	return append(i.wrongSources(before, after, saved), lost...), nil
}

// readModule returns a module as tflint loads it.
func readModule(store *vfs.Store, dir string) *configs.Module {
	return configs.NewModule(dir, configs.SelectFiles(configs.ListFiles(store, dir), addrs.Terraform), addrs.Terraform)
}

// wrongSources finds the required_providers entries that were given the source hashicorp/NAME,
// although a finding says that this is not the provider they need.
func (l location) wrongSources(before, after *configs.Module, saved *check.Result) []damage {
	var damages []damage
	for _, old := range before.RequiredProviders {
		guess, now := addrs.HashiCorp+"/"+old.Name, after.Entry(old.Name)
		if old.Source != nil || now == nil || now.Source == nil || now.Source.Text != guess {
			continue
		}
		at := slices.IndexFunc(saved.Findings, func(f finding.Finding) bool {
			if f.Rule == "tfwire_implicit_namespace" {
				return f.Dir == l.dir && f.Subject == old.Name || old.Range.Contains(f.Range)
			}
			return old.HasSourceForVersion() && old.Range.Contains(f.Range)
		})
		if at >= 0 {
			damages = append(damages, damage{
				what:   finding.Finding{Range: old.NameRange, Message: fmt.Sprintf("writes source = %q", saved.Mask.Text(guess))},
				remedy: "Declare the right source first: " + l.message(saved, saved.Findings[at], false),
			})
		}
	}
	return damages
}

// lostBlocks finds the provider blocks that were deleted as unused. The files cannot prove that a block is unused,
// since state may need it. The bundled ruleset also misses many references that the files do have.
func lostBlocks(before, after *configs.Module, mask finding.Mask) []damage {
	var damages []damage
	for _, c := range before.MergedProviderBlocks {
		same := func(other *configs.ProviderConfig) bool { return other.LocalProviderConfig == c.LocalProviderConfig }
		if !slices.ContainsFunc(after.MergedProviderBlocks, same) {
			damages = append(damages, damage{
				what: finding.Finding{Range: c.Block.Header, Message: "deletes the provider block " + mask.Text(c.String())},
				remedy: "State, or a reference that it cannot see, may need the block. " +
					"Pass --disable-rule=terraform_unused_declarations, or delete the block yourself.",
			})
		}
	}
	return damages
}
