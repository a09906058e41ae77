package wiring

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A LockKind is one way in which a lock file is malformed.
type LockKind int

// The kinds. The engine accepts an address, a version or a constraint only in the form that it writes itself.
const (
	LockUnknownArgument LockKind = iota + 1
	LockUnknownBlock
	LockLabelMalformed
	LockLabelNotLockable
	LockLabelRepeated
	LockLabelNotNormal
	LockVersionMissing
	LockVersionMalformed
	LockVersionNotNormal
	LockConstraintsMalformed
	LockConstraintsNotNormal
	LockEntryUnknownArgument
	LockHashesEmpty
	LockHashMalformed
)

// A LockProblem is a fault in the form of a lock file.
type LockProblem struct {
	Kind LockKind
	// Range is what is wrong, and First is what that repeats.
	Range, First text.Range
	// Word is the unknown name, or the normal form.
	Word string
	// About tells apart the problems of one file.
	About    string
	Provider addrs.Provider
}

// LockProblems returns the faults in the form of the root's lock file, which must parse.
func (r *Root) LockProblems() (found []LockProblem) {
	for _, a := range r.Lock.Doc.Attributes {
		found = append(found, LockProblem{Kind: LockUnknownArgument, Range: a.NameRange, Word: a.Name, About: a.Name})
	}
	for _, block := range r.Lock.Doc.Blocks {
		if block.Type != "provider" && block.Type != "module" {
			found = append(found, LockProblem{Kind: LockUnknownBlock, Range: block.Header, Word: block.Type, About: block.Type})
		}
	}
	for _, entry := range r.Lock.Entries {
		p := LockProblem{Range: entry.Block.Header, About: entry.Block.Label(0), Provider: entry.Provider}
		switch earliest := r.Lock.Entry(entry.Provider); {
		case !entry.Provider.Known() || len(entry.Block.Labels) != 1:
			p.Kind = LockLabelMalformed
		case entry.Provider.IsBuiltIn() || entry.Provider.Namespace == addrs.LegacyNamespace:
			p.Kind = LockLabelNotLockable
		case earliest != entry:
			p.Kind, p.First = LockLabelRepeated, earliest.Block.Header
		case entry.Block.Label(0) != entry.Provider.String():
			p.Kind, p.Range, p.Word = LockLabelNotNormal, entry.Block.Labels[0].Range, entry.Provider.String()
		default:
			found = append(found, r.RootModule.Graph.lockEntryProblems(entry)...)
			continue
		}
		found = append(found, p)
	}
	return found
}

func (g *Graph) lockEntryProblems(entry *configs.LockEntry) (found []LockProblem) {
	add := func(kind LockKind, at text.Range, argument, word string) {
		about := entry.Provider.Short() + " " + argument
		found = append(found, LockProblem{Kind: kind, Range: at, Word: word, About: about, Provider: entry.Provider})
	}
	if written := entry.Version; written == nil {
		add(LockVersionMissing, entry.Block.Header, "version", "")
	} else if version, err := addrs.ParseVersion(strings.TrimPrefix(written.Text, "v")); err != nil {
		add(LockVersionMalformed, written.Value.Range, "version", "")
	} else if version.String() != written.Text {
		add(LockVersionNotNormal, written.Value.Range, "version", version.String())
	}
	if written := entry.Constraints; written != nil && (!written.Constant || written.Text != "") {
		if parsed, err := g.Constraint(written.Text); err != nil {
			add(LockConstraintsMalformed, written.Value.Range, "constraints", "")
		} else if parsed.String() != written.Text {
			add(LockConstraintsNotNormal, written.Value.Range, "constraints", parsed.String())
		}
	}
	for _, a := range entry.Block.Attributes {
		if a.Name != "version" && a.Name != "constraints" && a.Name != "hashes" {
			add(LockEntryUnknownArgument, a.NameRange, "hashes", a.Name)
		}
	}
	if entry.Hashes == nil {
		return found
	}
	hashes, _ := entry.Hashes.Value.Elements()
	if len(hashes) == 0 {
		add(LockHashesEmpty, entry.Hashes.Value.Range, "hashes", "")
	}
	for _, hash := range hashes {
		if written, _ := hash.String(); strings.Index(written, ":") < 1 {
			add(LockHashMalformed, hash.Range, "hashes", "")
			break
		}
	}
	return found
}

// A LockStatus says how a root's lock file fits one provider that the root requires.
type LockStatus int

const (
	// LockUnknown means that the file, or the requirement, has another fault.
	LockUnknown LockStatus = iota
	// Locked has an entry under the engine's own registry.
	Locked
	// NotLocked has no entry.
	NotLocked
	// LockedByOtherEngine has an entry only under the other engine's registry.
	LockedByOtherEngine
)

// LockStatus returns how the root's lock file fits a requirement, and the entry whose version the engine enforces, or nil.
func (r *Root) LockStatus(requirement *Requirement) (LockStatus, *configs.LockEntry) {
	status, entry := r.lockEntry(requirement.Provider)
	if status == NotLocked && slices.ContainsFunc(requirement.LocalNames, func(n *LocalName) bool { return !n.HasRightProvider() }) {
		return LockUnknown, nil
	}
	return status, entry
}

// lockEntry is LockStatus for a provider that is taken to be the right one.
func (r *Root) lockEntry(provider addrs.Provider) (LockStatus, *configs.LockEntry) {
	e, elsewhere := r.Engine(), provider
	elsewhere.Host = e.Other().Host()
	own, foreign := r.Lock.Entry(provider), r.Lock.Entry(elsewhere)
	switch {
	case own != nil:
		return Locked, own
	case foreign == nil || provider.Host != e.Host():
	case e == addrs.OpenTofu && elsewhere.Namespace == addrs.HashiCorp:
		return LockedByOtherEngine, foreign // OpenTofu adopts these versions, and then enforces them
	default:
		return LockedByOtherEngine, nil
	}
	return NotLocked, nil
}

// RefusesLocked reports whether init refuses a locked version, and returns the constraint that rules it out.
// That is nil for a prerelease, which init refuses unless some constraint names it exactly.
func (r *Root) RefusesLocked(entry *configs.LockEntry, requirement *Requirement) (version addrs.Version, by *VersionConstraint, refused bool) {
	upgrades := r.Unit != nil && r.Unit.MayUpgrade
	if upgrades || entry == nil || entry.Version == nil || !r.RootModule.Graph.Satisfiable(requirement.Constraints) {
		return version, nil, false
	}
	version, err := addrs.ParseVersion(entry.Version.Text)
	if err != nil {
		return version, nil, false
	}
	for _, c := range distinct(requirement.Constraints) {
		if c.Constraint.Excludes(version) {
			return version, &c, true
		}
	}
	return version, nil, version.Prerelease != "" && !requirement.Constraint().Admits(version) && r.Complete()
}

// LockedForOnePlatform returns the entries whose only hash is of one unpacked package. init refuses the package of any other platform.
func (r *Root) LockedForOnePlatform() []*configs.LockEntry {
	return where(r.Lock.Entries, func(entry *configs.LockEntry) bool {
		if entry.Hashes == nil {
			return false
		}
		hashes, _ := entry.Hashes.Value.Elements()
		return len(hashes) == 1 && strings.HasPrefix(hashes[0].Range.Text(), `"h1:`)
	})
}
