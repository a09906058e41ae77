package why

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

type blockerKind string

const (
	byConstraint blockerKind = "constraint"
	byRemote     blockerKind = "remote module"
	byLock       blockerKind = "lock"
)

type versionDocument struct {
	Version int `json:"version"`
	// Wanted is one version, or "7.x".
	Wanted    string               `json:"wanted"`
	Providers []*versionAnswer     `json:"providers"`
	Skipped   []report.JSONSkipped `json:"skipped"`
}

// A versionAnswer is all that blocks the wanted version of one source.
type versionAnswer struct {
	Source string `json:"source"`
	// Required has the trees that install the provider, and Blocked those of them that have a blocker.
	Required dirs           `json:"required"`
	Blocked  dirs           `json:"blocked"`
	Files    []*blockedFile `json:"files"`

	required, blocked []*wiring.Root
	blockers          map[blockerKey]*blocker
}

// dirs is the result of Trees.Dirs.
type dirs struct {
	Roots   []string `json:"roots"`
	Modules []string `json:"modules"`
}

// A blockedFile is a file to edit, or a lock file to write anew.
type blockedFile struct {
	File string `json:"file"`
	dirs
	Blockers []*blocker `json:"blockers"`
}

// blockerKey is what a blocker is, whichever roots have it.
type blockerKey struct {
	Kind blockerKind `json:"kind"`
	Location
	Constraint string `json:"constraint,omitempty"`
	// Call brings in the remote Module; it is empty for the source of a Terragrunt unit.
	// Through is the remote module further down that has the constraint, if it is another.
	Call    string `json:"call,omitempty"`
	Module  string `json:"module,omitempty"`
	Through string `json:"through,omitempty"`
	Locked  string `json:"locked,omitempty"`
	// Newer is set if the constraint or the locked version is past the wanted one.
	Newer bool `json:"newer,omitempty"`
	// Recorded is the result of wiring.Installation.UnseenBlockers.
	Recorded string `json:"recorded,omitempty"`
	Command  string `json:"command,omitempty"`
}

type blocker struct {
	blockerKey
	dirs
	roots []*wiring.Root
}

var versionNumber = regexp.MustCompile(`^v?(\d+)((\.\d+){1,2}(-[0-9A-Za-z.-]+)?|\.x)?$`)

// parseWanted reads the VERSION of PROVIDER@VERSION. A major version alone stands for all its releases.
func parseWanted(written string) (wanted addrs.Constraint, name string, err error) {
	if parts := versionNumber.FindStringSubmatch(written); parts == nil {
		err = addrs.ErrConstraintSyntax
	} else if parts[2] == "" || parts[2] == ".x" {
		wanted, err = addrs.ParseConstraint("~> " + parts[1] + ".0")
		name = parts[1] + ".x"
	} else {
		wanted, err = addrs.ParseConstraint(parts[1] + parts[2])
		name = wanted.String()
	}
	if err != nil {
		return nil, "", fmt.Errorf("%.80q is not a version; write one such as 7.0.1, or 7 for any 7.x", written)
	}
	return wanted, name, nil
}

func (t Trees) explainVersion(w io.Writer, provider, version string, format report.Format, style report.Style) error {
	wanted, name, err := parseWanted(version)
	if err != nil {
		return err
	}
	installations, err := t.Installations(provider)
	if err != nil || provider == "" {
		return cmp.Or(err, fmt.Errorf("name a provider before the version, as in aws@%s", version))
	}
	bySource := map[string]*versionAnswer{}
	for _, i := range installations {
		source := t.Result.Mask.Text(i.Provider.Source(i.Root.Engine()))
		if bySource[source] == nil {
			bySource[source] = &versionAnswer{Source: source, Files: []*blockedFile{}, blockers: map[blockerKey]*blocker{}}
		}
		bySource[source].add(i.Root, t.blockersOf(i, wanted))
	}
	document := versionDocument{Version: jsonVersion, Wanted: name, Skipped: t.Skipped()}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		document.Providers = append(document.Providers, t.groupByFile(bySource[source]))
	}
	if format == report.JSON {
		return report.WriteJSON(w, document)
	}
	_, err = io.WriteString(w, strings.Join(printer{t, style}.versions(document), "\n")+"\n")
	return err
}

// Installations returns what the roots install of the providers that a local name, a type or a source stands for; of all, for "".
func (t Trees) Installations(written string) ([]wiring.Installation, error) {
	var all []wiring.Installation
	for _, root := range t.Roots() {
		all = append(all, root.Installations()...)
	}
	if written == "" {
		return all, nil
	}
	choices, sources := map[string]bool{}, map[string]bool{}
	for _, i := range all {
		names := []string{i.Provider.Type, i.Provider.Short(), i.Provider.String()}
		for _, n := range i.LocalNames {
			if n.Name != i.Provider.Type {
				names = append(names, n.Name)
			}
		}
		for _, name := range names {
			choices[name] = true
			if strings.EqualFold(name, written) {
				sources[i.Provider.Source(i.Root.Engine())] = true
			}
		}
	}
	if len(sources) == 0 {
		return nil, Unknown("provider", written, suggestProvider(written, slices.Collect(maps.Keys(choices))))
	}
	return slices.DeleteFunc(all, func(i wiring.Installation) bool { return !sources[i.Provider.Source(i.Root.Engine())] }), nil
}

func (t Trees) blockersOf(i wiring.Installation, wanted addrs.Constraint) (found []blockerKey) {
	lowest, end := wanted.Bounds()
	for _, c := range i.Blockers(wanted) {
		start, _ := c.Constraint.Bounds()
		key := blockerKey{Kind: byConstraint, Location: t.Locate(c.Range()), Constraint: c.Argument.Text, Newer: start.Compare(end) >= 0}
		if c.IsRemote() {
			found = append(found, t.remoteBlockers(i.Root, c.Module, key)...)
		} else {
			found = append(found, key)
		}
	}
	if i.Locked == nil {
		return found
	}
	if locked, err := addrs.ParseVersion(i.Locked.Version.Text); err == nil && !wanted.Admits(locked) {
		found = append(found, blockerKey{
			Kind: byLock, Location: t.Locate(i.Locked.Version.Range), Locked: locked.String(), Newer: lowest.Version.LessThan(locked),
			Recorded: i.UnseenBlockers(wanted).String(), Command: i.Root.Command("init", "-upgrade"),
		})
	}
	return found
}

// remoteBlockers moves a constraint of a remote module to each call, or to the unit's source, that brings the module in.
func (t Trees) remoteBlockers(root *wiring.Root, m *wiring.Module, key blockerKey) (found []blockerKey) {
	key.Kind = byRemote
	add := func(at text.Range, call string, named *remote.Module) {
		key.Location, key.Call, key.Module, key.Through = t.Locate(at), t.Result.Mask.Text(call), t.nameOf(named), ""
		if own := t.nameOf(m.Release()); own != key.Module {
			key.Through = own
		}
		found = append(found, key)
	}
	for _, call := range m.OwnCallsIn(root) {
		at := call.Source.Value.Range
		if version := call.Block.Attribute("version"); version != nil {
			at = version.Value.Range
		}
		add(at, "module."+call.Name, call.To.Release())
	}
	switch {
	case len(found) == 0 && root.Unit != nil && !root.Unit.SourceRange.IsZero():
		add(root.Unit.SourceRange, "", root.RootModule.Remote)
	case len(found) == 0: // a test runs it
		key.Module = t.nameOf(m.Release())
		found = append(found, key)
	}
	return found
}

func (t Trees) nameOf(m *remote.Module) string {
	if m == nil {
		return "a remote module"
	}
	return t.Result.Mask.Text(m.String())
}

func (a *versionAnswer) add(root *wiring.Root, keys []blockerKey) {
	a.required = append(a.required, root)
	if len(keys) > 0 {
		a.blocked = append(a.blocked, root)
	}
	for _, key := range keys {
		if a.blockers[key] == nil {
			a.blockers[key] = &blocker{blockerKey: key}
		}
		a.blockers[key].roots = append(a.blockers[key].roots, root)
	}
}

func (t Trees) dirs(roots []*wiring.Root) (d dirs) {
	d.Roots, d.Modules = t.Dirs(roots)
	return d
}

// groupByFile completes an answer. The files that the most roots wait for come first, and lock files last.
func (t Trees) groupByFile(a *versionAnswer) *versionAnswer {
	a.Required, a.Blocked = t.dirs(a.required), t.dirs(a.blocked)
	roots := map[*blockedFile][]*wiring.Root{}
	for _, b := range slices.SortedFunc(maps.Values(a.blockers), func(a, b *blocker) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(fmt.Sprint(a.blockerKey), fmt.Sprint(b.blockerKey)))
	}) {
		if len(a.Files) == 0 || a.Files[len(a.Files)-1].File != b.File {
			a.Files = append(a.Files, &blockedFile{File: b.File})
		}
		file := a.Files[len(a.Files)-1]
		b.dirs, file.Blockers, roots[file] = t.dirs(b.roots), append(file.Blockers, b), append(roots[file], b.roots...)
	}
	for _, file := range a.Files {
		file.dirs = t.dirs(roots[file])
	}
	slices.SortStableFunc(a.Files, func(a, b *blockedFile) int {
		return cmp.Or(a.step()-b.step(), len(b.Roots)-len(a.Roots), len(b.Modules)-len(a.Modules))
	})
	return a
}

// step is 0 for a file to edit, and 1 for a lock file.
func (f *blockedFile) step() int {
	if f.Blockers[0].Kind == byLock {
		return 1
	}
	return 0
}
