package load

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
)

// skipUnseenCalls records the calls of some modules whose own modules cannot be checked.
// One that is written in a remote module is listed under the repository's file that brings that in.
func (l *loader) skipUnseenCalls(roots []*Root, modules map[*Module]bool) {
	unitFile := map[*Module]string{}
	for _, root := range roots {
		if root.Unit != nil {
			unitFile[root.Module] = root.Unit.Config.Path
		}
	}
	below := map[*Module][]finding.Skipped{}
	for m := range modules {
		if m.Installed || l.Settings.Excludes(m.Dir) {
			continue
		}
		for i, call := range m.ModuleCalls {
			path := call.Block.Header.Written().File.Path
			if l.IsRemote(path) {
				path = cmp.Or(unitFile[m], path)
			}
			for _, unseen := range l.unseenThrough(m, i, below) {
				l.skip(path, unseen.Kind, unseen.Reason)
			}
		}
	}
}

// unseenThrough returns, without paths, why a call's module is not seen, or what is not seen in its remote module.
// The map keeps the result for each remote module.
func (l *loader) unseenThrough(m *Module, index int, below map[*Module][]finding.Skipped) []finding.Skipped {
	if kind, reason := l.whyUnseen(m, index); kind != "" {
		return []finding.Skipped{{Kind: kind, Reason: reason}}
	}
	target := m.Links[index].Target
	if known, done := below[target]; done || target == nil || !target.Installed {
		return known
	}
	var unseen []finding.Skipped
	for i := range target.ModuleCalls {
		unseen = append(unseen, l.unseenThrough(target, i, below)...)
	}
	for _, file := range target.Files {
		if file.Source == nil {
			reason := fmt.Sprintf("the file %s of a remote module cannot be read", file.Name)
			unseen = append(unseen, finding.Skipped{Kind: finding.SkippedUnknown, Reason: reason})
		}
	}
	slices.SortFunc(unseen, func(a, b finding.Skipped) int { return cmp.Compare(a.Reason, b.Reason) })
	below[target] = slices.Compact(unseen)
	return below[target]
}

// whyUnseen returns no kind for a call whose module is seen, or whose source is a fault.
func (l *loader) whyUnseen(m *Module, index int) (finding.SkipKind, string) {
	call, link := m.ModuleCalls[index], m.Links[index]
	if link.Target != nil || link.Fault != NoFault || call.Source == nil {
		return "", ""
	}
	name := fmt.Sprintf("module %q", call.Name)
	if m.Installed {
		name += ", which a remote module calls,"
	}
	switch asked, isRemote := l.remoteCall(m, index); {
	case isRemote:
		return l.whyMissing(name, asked.Request)
	case link.Dir != "":
		return finding.SkippedUnknown, "the directory of " + name + " has no configuration in this checkout"
	case !call.Source.Constant:
		return finding.SkippedUnknown, "the source of " + name + " is computed"
	}
	if _, err := modulesource.Parse(call.Source.Text, m.Engine); err != nil {
		return finding.SkippedUnknown, "the source of " + name + " cannot be followed: " + whyNoSource(err)
	}
	return finding.SkippedUnknown, "the version of " + name + " is computed"
}

func whyNoSource(err error) string {
	if err == modulesource.ErrLocal { //nolint:errorlint // Parse does not wrap it
		return "it leaves its package"
	}
	return err.Error()
}

// whyMissing says why a remote module is not seen. The kind tells which command would show it.
func (l *loader) whyMissing(name string, request modulecache.Request) (finding.SkipKind, string) {
	switch {
	case request.Source.Kind == modulesource.Unsupported:
		return finding.SkippedUnfetchable, name + " is remote and not installed, and " + request.Source.Reason()
	case l.finder.Fetched(request):
		return finding.SkippedUnknown, name + " is fetched, but its package has no module at " + request.Source.String()
	}
	return finding.SkippedRemote, name + " is remote and not installed"
}
