package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// This file moves a finding out of a remote module, which the user cannot edit, to the lines that bring that module in.

const (
	authorsHelp = "Only the module's authors can mend this. Use a release that is free of it, or a fork."
	unitHelp    = "Use a release that is free of this, or replace the source's file with one of the same name in the unit."
)

func (p *Pass) isRemote(r text.Range) bool { return !r.IsZero() && p.IsRemote(r.Written().File.Path) }

func (p *Pass) editsRemote(fix *finding.Fix) bool {
	return fix != nil && slices.ContainsFunc(fix.Edits, func(e text.Edit) bool { return p.IsRemote(e.Path()) })
}

// reportAtCalls reports a fault of an installed module at each of the repository's calls that has it.
func (p *Pass) reportAtCalls(m *wiring.Module, f finding.Finding, roots []*wiring.Root) {
	var calls []*wiring.Call
	rootsOf, seen := map[*wiring.Call][]*wiring.Root{}, map[*wiring.Root]bool{}
	remoteEnds, ownEnds := p.splitRelated(f)
	endsAt := func(call *wiring.Call) []finding.Related {
		block := call.Block.Range()
		outside := func(end finding.Related) bool { return !block.Contains(end.Range) }
		return slices.DeleteFunc(slices.Clone(ownEnds[block.File]), outside)
	}
	for _, root := range roots {
		if seen[root] {
			continue
		}
		seen[root] = true
		leading := m.OwnCallsIn(root)
		if len(leading) == 0 {
			p.reportAtUnit(m, f, root)
		}
		// If the rule points to some of the calls, the others do not have the fault.
		named := slices.DeleteFunc(slices.Clone(leading), func(call *wiring.Call) bool { return len(endsAt(call)) == 0 })
		if len(named) > 0 && (f.Severity == finding.Error || f.CallerHelp != "") {
			leading = named
		}
		for _, call := range leading {
			if rootsOf[call] == nil {
				calls = append(calls, call)
			}
			rootsOf[call] = append(rootsOf[call], root)
		}
	}
	for _, call := range calls {
		moved := f
		if len(seen) > 1 { // the other ends are those of other roots
			moved.Related = slices.Concat(remoteEnds, endsAt(call))
		}
		moved = p.movedTo(call.Block.Header, moved, authorsHelp)
		// The rule may have pointed to the call already.
		moved.Related = slices.DeleteFunc(moved.Related, func(end finding.Related) bool { return end.Range == moved.Range })
		name := m.RemoteName()
		if call.To != m && call.To.Remote != nil && !strings.HasSuffix(name, call.To.Remote.String()) {
			name += ", through " + call.To.Remote.String()
		}
		moved.Message = fmt.Sprintf("in module %q (%s): %s", call.Name, name, f.Message)
		moved.Subject = call.Name + " " + f.Subject
		p.Report(call.From, moved, rootsOf[call]...)
	}
}

// splitRelated returns the related ranges that lie in remote modules, and the others by file.
func (p *Pass) splitRelated(f finding.Finding) (remote []finding.Related, own map[*text.File][]finding.Related) {
	own = map[*text.File][]finding.Related{}
	for _, end := range f.Related {
		if p.isRemote(end.Range) {
			remote = append(remote, end)
		} else {
			own[end.Range.File] = append(own[end.Range.File], end)
		}
	}
	return remote, own
}

// reportAtUnit reports a fault in or below the remote source of a unit. If lines of the unit have a part in it, as a
// generated block that repeats one of the source has, it goes there. Otherwise it goes on the unit's source.
func (p *Pass) reportAtUnit(m *wiring.Module, f finding.Finding, root *wiring.Root) {
	if root.Unit == nil || root.Unit.SourceRange.IsZero() || p.isRemote(root.Unit.SourceRange) {
		return
	}
	f.Dir = root.Dir
	at := slices.IndexFunc(f.Related, func(end finding.Related) bool {
		return !end.Range.IsZero() && !end.ExampleOnly && !p.isRemote(end.Range)
	})
	moved := p.movedTo(root.Unit.SourceRange, f, unitHelp)
	if at >= 0 && m == root.RootModule && (f.Severity == finding.Error || f.CallerHelp == "") {
		moved.Range, moved.Label = f.Related[at].Range, f.Related[at].Message
		moved.Related = slices.Delete(moved.Related, at+1, at+2)
		moved.Severity, moved.Help = f.Severity, cmp.Or(f.CallerHelp, f.Help)
	}
	moved.Message = fmt.Sprintf("in the unit's source (%s): %s", m.RemoteName(), f.Message)
	p.ReportOutside(moved, root)
}

// movedTo makes a finding's range its first related one. A warning that the caller can do nothing about becomes a notice.
func (p *Pass) movedTo(at text.Range, f finding.Finding, help string) finding.Finding {
	if p.editsRemote(f.Fix) {
		f.Fix = nil
	}
	if f.Severity == finding.Warning && f.CallerHelp == "" && f.Fix == nil {
		f.Severity = finding.Notice
	}
	f.Related = slices.Concat([]finding.Related{{Message: cmp.Or(f.Label, "here"), Range: f.Range}}, f.Related)
	f.AlsoAt = append(slices.Clip(f.AlsoAt), f.Range.Written())
	f.Range, f.Label, f.Dir = at, "this brings in the remote module", choose(p.IsRemote(f.Dir), "", f.Dir)
	if f.Fix == nil || f.CallerHelp != "" {
		f.Help = cmp.Or(f.CallerHelp, help)
	}
	return f
}

// withRelease adds the version to a finding on a call whose other end lies in the remote module.
func (p *Pass) withRelease(m *wiring.Module, f finding.Finding) finding.Finding {
	if !slices.ContainsFunc(f.Related, func(end finding.Related) bool { return p.isRemote(end.Range) }) {
		return f
	}
	remote := m.Remote
	for _, call := range m.Calls {
		if call.To != nil && call.To.Remote != nil && call.Block.Range().Contains(f.Range) {
			remote = call.To.Remote
		}
	}
	if remote != nil && !strings.Contains(f.Message, remote.String()) {
		f.Message += fmt.Sprintf(" (%s)", remote)
	}
	return f
}
