package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_lock_file",
	Summary: "The lock file is malformed, or does not fit what the tree requires",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkLockFile,
})

// A lockPass is a pass over one root's lock file.
type lockPass struct {
	*Pass
	root *wiring.Root
}

func (p lockPass) report(f finding.Finding) {
	f.Dir = p.root.Dir
	p.ReportOutside(f, p.root)
}

func checkLockFile(pass *Pass) {
	for _, root := range pass.Roots {
		switch p := (lockPass{pass, root}); {
		case root.Lock == nil:
		case root.Lock.Doc.Fault != nil:
			f := faultFinding(pass, root.Lock.ParsedFile)
			f.Help = lines(f.Help, p.regenerate())
			p.report(f)
		default:
			p.checkForm()
			p.checkRequirements()
		}
	}
}

func (p lockPass) command(arguments string) string {
	if p.root.Unit != nil {
		return "  terragrunt " + arguments
	}
	return "  " + p.root.Engine().Command() + " " + arguments
}

func (p lockPass) regenerate() string {
	return lines("Restore the file from version control, or delete it and choose versions anew:", p.command("init"))
}

func (p lockPass) checkRequirements() {
	e, lock := p.root.Engine(), p.root.Lock
	var absent, foreign []*wiring.Requirement
	for _, requirement := range p.root.Requirements() {
		entry, elsewhere := lock.Entry(requirement.Provider), requirement.Provider
		if elsewhere.Host = e.Other().Host(); entry == nil && requirement.Provider.Host == e.Host() && lock.Entry(elsewhere) != nil {
			foreign = append(foreign, requirement)
			if e == addrs.OpenTofu && elsewhere.Namespace == addrs.HashiCorp {
				entry = lock.Entry(elsewhere) // OpenTofu adopts these versions, and then enforces them
			}
		} else if entry == nil && !slices.ContainsFunc(requirement.LocalNames, wronglyMeant) {
			absent = append(absent, requirement)
		}
		if entry != nil {
			p.checkVersion(entry, requirement)
		}
	}
	switch {
	case len(foreign) > 0:
		p.report(p.describeAbsent(foreign, fmt.Sprintf("the lock file was written by %s, so under %s it does not lock", e.Other().Title(), e.Title())))
	case len(absent) > 0:
		p.report(p.describeAbsent(absent, "the lock file has no entry for"))
	}
}

// wronglyMeant reports whether a name's address is itself a fault, so that the lock file is right to lack it.
func wronglyMeant(n *wiring.LocalName) bool {
	return !installable(n) || onCodeHost(n) || impliedFaultOf(n).severity != 0
}

func (p lockPass) describeAbsent(requirements []*wiring.Requirement, start string) finding.Finding {
	var sources []string
	var ends []finding.Related
	for _, requirement := range requirements {
		sources = append(sources, requirement.LocalNames[0].Source())
		ends = append(ends, related(requirement.LocalNames[0].Range(), "required here"))
	}
	file := p.root.Lock.Doc.File
	return finding.Finding{
		Severity: finding.Warning, Subject: "absent", Range: file.Line(1), Message: start + " " + list(sources, "or"),
		Help:    lines("init chooses a version and rewrites the file, and fails with -lockfile=readonly. Run this and commit the result:", p.command("init")),
		Related: firstFew(ends),
	}
}

func (p lockPass) checkVersion(entry *configs.LockEntry, requirement *wiring.Requirement) {
	if entry.Version == nil || !p.Satisfiable(requirement.Constraints) {
		return
	}
	version, err := addrs.ParseVersion(entry.Version.Text)
	if err != nil {
		return
	}
	f := finding.Finding{
		Severity: finding.Error, Subject: requirement.Provider.Short(), Range: entry.Version.Value.Range, Label: "the locked version",
		Help: lines("Choose a new version, and commit the result:", p.command("init -upgrade")),
	}
	source, limits := requirement.Provider.Source(p.root.Engine()), wiring.DistinctConstraints(requirement.Constraints)
	if i := slices.IndexFunc(limits, func(limit wiring.VersionConstraint) bool { return limit.Constraint.Excludes(version) }); i >= 0 {
		f.Message = fmt.Sprintf("%s is locked at %s, which does not meet %q in %s", source, version, limits[i].Argument.Text, describe(limits[i].Module))
		f.Related = []finding.Related{related(limits[i].Argument.Value.Range, "this rules it out")}
		p.report(f)
	} else if version.Prerelease != "" && !requirement.Constraint().Admits(version) && seesAll(p.root.Modules) {
		f.Message = fmt.Sprintf("%s is locked at the prerelease %s, which no constraint names exactly", source, version)
		p.report(f)
	}
}
