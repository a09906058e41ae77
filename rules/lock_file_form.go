package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
)

func (p lockPass) malformed(where text.Range, subject, format string, args ...any) finding.Finding {
	return finding.Finding{Severity: finding.Error, Subject: subject, Range: where, Message: fmt.Sprintf(format, args...), Help: p.regenerate()}
}

// abnormal reports a string that the engine would have written otherwise.
func (p lockPass) abnormal(where text.Range, subject, what, normal string) {
	f := p.malformed(where, subject, "%s in the lock file is not in the form that the engine writes", what)
	f.Label, f.Help = fmt.Sprintf("it must be %q", normal), ""
	f.Fix = new(refactor.Plan).Replace(where, strconv.Quote(normal)).Fix(fmt.Sprintf("write %q", normal), true)
	p.report(f)
}

func (p lockPass) checkForm() {
	lock := p.root.Lock
	for _, stray := range lock.Doc.Attributes {
		p.report(p.malformed(stray.NameRange, stray.Name, "a lock file has no argument %s", stray.Name))
	}
	for _, stray := range lock.Doc.Blocks {
		if stray.Type != "provider" && stray.Type != "module" {
			p.report(p.malformed(stray.Header, stray.Type, "a lock file has no %s blocks", stray.Type))
		}
	}
	for _, entry := range lock.Entries {
		if p.checkLabel(entry) {
			p.checkLockedVersion(entry)
			p.checkLockedConstraints(entry)
			p.checkHashes(entry)
		}
	}
}

// checkLabel reports whether the entry is worth a further look.
func (p lockPass) checkLabel(entry *configs.LockEntry) bool {
	label, header := entry.Block.Label(0), entry.Block.Header
	switch first := p.root.Lock.Entry(entry.Provider); {
	case !entry.Provider.Known() || len(entry.Block.Labels) != 1:
		p.report(p.malformed(header, label, "the lock file has an entry whose label is no provider's address"))
	case entry.Provider.IsBuiltIn() || entry.Provider.Namespace == addrs.LegacyNamespace:
		p.report(p.malformed(header, label, "%s cannot be locked", entry.Provider))
	case first != entry:
		f := p.malformed(header, label, "the lock file has two entries for %s", entry.Provider)
		f.Label, f.Help = "a second entry", "Delete one of them."
		f.Related = []finding.Related{related(first.Block.Header, "the first one")}
		p.report(f)
	case label != entry.Provider.String():
		p.abnormal(entry.Block.Labels[0].Range, label, "a provider's address", entry.Provider.String())
	default:
		return true
	}
	return false
}

func (p lockPass) checkLockedVersion(entry *configs.LockEntry) {
	subject := entry.Provider.Short() + " version"
	if entry.Version == nil {
		p.report(p.malformed(entry.Block.Header, subject, "the lock entry of %s has no version", entry.Provider))
		return
	}
	switch version, err := addrs.ParseVersion(strings.TrimPrefix(entry.Version.Text, "v")); {
	case err != nil:
		p.report(p.malformed(entry.Version.Value.Range, subject, "the locked version of %s is not one version number", entry.Provider))
	case version.String() != entry.Version.Text:
		p.abnormal(entry.Version.Value.Range, subject, "a version", version.String())
	}
}

func (p lockPass) checkLockedConstraints(entry *configs.LockEntry) {
	written, subject := entry.Constraints, entry.Provider.Short()+" constraints"
	if written == nil || written.Constant && written.Text == "" {
		return
	}
	switch parsed, err := p.Constraint(written.Text); {
	case err != nil:
		p.report(p.malformed(written.Value.Range, subject, "the recorded constraints of %s are malformed", entry.Provider))
	case parsed.String() != written.Text:
		p.abnormal(written.Value.Range, subject, "a constraint", parsed.String())
	}
}

func (p lockPass) checkHashes(entry *configs.LockEntry) {
	subject := entry.Provider.Short() + " hashes"
	for _, argument := range entry.Block.Attributes {
		if !slices.Contains([]string{"version", "constraints", "hashes"}, argument.Name) {
			p.report(p.malformed(argument.NameRange, subject, "a lock entry has no argument %s", argument.Name))
		}
	}
	if entry.Hashes == nil {
		return
	}
	hashes, _ := entry.Hashes.Value.Elements()
	if len(hashes) == 0 {
		p.report(p.malformed(entry.Hashes.Value.Range, subject, "the hashes of %s must be a list of at least one", entry.Provider))
	}
	for _, hash := range hashes {
		if written, _ := hash.String(); strings.Index(written, ":") < 1 {
			p.report(p.malformed(hash.Range, subject, "a hash of %s lacks its scheme, such as h1:", entry.Provider))
			return
		}
	}
}
