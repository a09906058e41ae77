package rules

import (
	"fmt"
	"strconv"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_lock_file",
	Summary: "The lock file is malformed, or does not fit what the tree requires",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkLockFile,
})

func checkLockFile(p *Pass) {
	for _, root := range p.Roots {
		if root.Lock == nil {
			continue
		}
		for _, f := range lockFindings(p, root) {
			f.Dir = root.Dir
			p.ReportOutside(f, root)
		}
	}
}

func lockFindings(p *Pass, root *wiring.Root) (found []finding.Finding) {
	if f, faulty := describeParseFault(p, root.Lock.ParsedFile); faulty {
		f.Help = lines(f.Help, regenerateHelp(root))
		return []finding.Finding{f}
	}
	for _, problem := range root.LockProblems() {
		found = append(found, describeLockProblem(root, problem))
	}
	if entries := root.LockedForOnePlatform(); len(entries) > 0 && p.WantsNotices() {
		found = append(found, describeOnePlatform(root, entries))
	}
	byStatus := map[wiring.LockStatus][]*wiring.Requirement{}
	for _, requirement := range root.Requirements() {
		status, entry := root.LockStatus(requirement)
		byStatus[status] = append(byStatus[status], requirement)
		if version, by, refused := root.RefusesLocked(entry, requirement); refused {
			found = append(found, describeRefusedVersion(root, requirement.Provider, entry, version, by))
		}
	}
	if e, foreign := root.Engine(), byStatus[wiring.LockedByOtherEngine]; foreign != nil {
		start := fmt.Sprintf("the lock file was written by %s, so under %s it does not lock", e.Other().Title(), e.Title())
		return append(found, describeNotLocked(root, foreign, start))
	}
	if absent := byStatus[wiring.NotLocked]; absent != nil {
		return append(found, describeNotLocked(root, absent, "the lock file has no entry for"))
	}
	return found
}

func describeLockProblem(root *wiring.Root, problem wiring.LockProblem) finding.Finding {
	f := finding.Finding{Severity: finding.Error, Subject: problem.About, Range: problem.Range, Help: regenerateHelp(root)}
	notNormal := func(what string) {
		f.Message = what + " in the lock file is not in the form that the engine writes"
		f.Label, f.Help = fmt.Sprintf("it must be %q", problem.Word), ""
		f.Fix = new(rewrite.Plan).Replace(problem.Range, strconv.Quote(problem.Word)).Fix(fmt.Sprintf("write %q", problem.Word), true)
	}
	switch provider := problem.Provider; problem.Kind {
	case wiring.LockUnknownArgument:
		f.Message = "a lock file has no argument " + problem.Word
	case wiring.LockUnknownBlock:
		f.Message = fmt.Sprintf("a lock file has no %s blocks", problem.Word)
	case wiring.LockLabelMalformed:
		f.Message = "the lock file has an entry whose label is no provider's address"
	case wiring.LockLabelNotLockable:
		f.Message = fmt.Sprintf("%s cannot be locked", provider)
	case wiring.LockLabelRepeated:
		f.Message, f.Label, f.Help = fmt.Sprintf("the lock file has two entries for %s", provider), "a second entry", "Delete one of them."
		f.Related = []finding.Related{related(problem.First, "the first one")}
	case wiring.LockLabelNotNormal:
		notNormal("a provider's address")
	case wiring.LockVersionMissing:
		f.Message = fmt.Sprintf("the lock entry of %s has no version", provider)
	case wiring.LockVersionMalformed:
		f.Message = fmt.Sprintf("the locked version of %s is not one version number", provider)
	case wiring.LockVersionNotNormal:
		notNormal("a version")
	case wiring.LockConstraintsMalformed:
		f.Message = fmt.Sprintf("the recorded constraints of %s are malformed", provider)
	case wiring.LockConstraintsNotNormal:
		notNormal("a constraint")
	case wiring.LockEntryUnknownArgument:
		f.Message = "a lock entry has no argument " + problem.Word
	case wiring.LockHashesEmpty:
		f.Message = fmt.Sprintf("the hashes of %s must be a list of at least one", provider)
	case wiring.LockHashMalformed:
		f.Message = fmt.Sprintf("a hash of %s lacks its scheme, such as h1:", provider)
	}
	return f
}

func describeNotLocked(root *wiring.Root, requirements []*wiring.Requirement, start string) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: "absent", Range: root.Lock.Doc.File.Line(1),
		Help: lines("init chooses a version and rewrites the file, and fails with -lockfile=readonly. Run this and commit the result:",
			"  "+root.Command("init")),
	}
	var sources []string
	for _, requirement := range requirements {
		sources = append(sources, requirement.LocalNames[0].Source())
		f.Related = append(f.Related, related(requirement.LocalNames[0].Range(), "required here"))
		for _, n := range requirement.LocalNames {
			f.Causes = append(f.Causes, n.Module.Dir)
		}
	}
	f.Message = start + " " + list(sources, "or")
	return f
}

func describeRefusedVersion(
	root *wiring.Root, provider addrs.Provider, entry *configs.LockEntry, version addrs.Version, by *wiring.VersionConstraint,
) finding.Finding {
	source := provider.Source(root.Engine())
	f := finding.Finding{
		Severity: finding.Error, Subject: provider.Short(), Range: entry.Version.Value.Range, Label: "the locked version",
		Message: fmt.Sprintf("%s is locked at the prerelease %s, which no constraint names exactly", source, version),
		Help:    lines("Choose a new version, and commit the result:", "  "+root.Command("init", "-upgrade")),
	}
	if by != nil {
		f.Message = fmt.Sprintf("%s is locked at %s, which does not meet %q in %s", source, version, by.Argument.Text, describe(by.Module))
		f.Related = []finding.Related{related(by.Argument.Value.Range, "this rules it out")}
	}
	return f
}

func describeOnePlatform(root *wiring.Root, entries []*configs.LockEntry) finding.Finding {
	f := finding.Finding{
		Severity: finding.Notice, Subject: "platform", Range: entries[0].Block.Header, Label: "one h1 hash and no zh hash",
		Message: fmt.Sprintf("%s is locked for one platform only, and init fails on any other", entries[0].Provider.Source(root.Engine())),
		Help: lines("If colleagues or CI use another platform, lock each:",
			"  "+root.Command("providers", "lock", "-platform=linux_amd64", "-platform=darwin_arm64")),
	}
	for _, entry := range entries[1:] {
		f.Related = append(f.Related, related(entry.Block.Header, "the same here"))
	}
	return f
}

func regenerateHelp(root *wiring.Root) string {
	return lines("Restore the file from version control, or delete it and choose versions anew:", "  "+root.Command("init"))
}
