// Package list takes stock of the providers of many roots: as a table, JSON and CSV.
package list

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/wiring"
)

// CSV has one row for each source in each root.
const CSV report.Format = "csv"

// Formats lists the formats of an inventory.
var Formats = []report.Format{report.Text, report.JSON, CSV}

// jsonVersion changes only when a field goes or changes its meaning.
const jsonVersion = 1

// An Inventory is what every format shows. Its texts quote users' files, so each format escapes them.
type Inventory struct {
	Version   int                  `json:"version"`
	Providers []*Provider          `json:"providers"`
	Skipped   []report.JSONSkipped `json:"skipped"`

	trees why.Trees
	// whole is set if the table must name every root, however long it gets.
	whole bool
}

// A Provider is one source. The registries of the two engines count as one.
type Provider struct {
	Source string `json:"source"`
	// Drift is set if roots differ in their locked version or their constraint.
	Drift bool `json:"drift"`
	// Constraints has each constraint as it is written in any module, and Locked each locked version, from old to new.
	Constraints []string `json:"constraints"`
	Locked      []string `json:"locked"`
	Roots       []Use    `json:"roots"`
}

// A Use is a provider in one root, or in a module that nothing calls.
type Use struct {
	Dir     string       `json:"dir"`
	Kind    string       `json:"kind"`
	Engine  addrs.Engine `json:"engine"`
	Address string       `json:"address"`
	// Constraint joins those of all the root's modules, without the terms that others imply.
	Constraint string `json:"constraint"`
	Locked     string `json:"locked"`
	// Complete is false if a part of the tree cannot be seen, which may have further constraints.
	Complete bool `json:"complete"`

	root *wiring.Root
	// conflict is set if no version meets the constraint.
	conflict bool
	// version is the locked one, or else the lowest that the constraint admits.
	version addrs.Version
}

// New takes stock. If provider is not empty, it lists only what that local name, type or source stands for, and in full.
func New(trees why.Trees, provider string) (*Inventory, error) {
	installations, err := trees.Installations(provider)
	if err != nil {
		return nil, err
	}
	bySource := map[string][]wiring.Installation{}
	for _, i := range installations {
		source := trees.Result.Mask.Text(i.Provider.Source(i.Root.Engine()))
		bySource[source] = append(bySource[source], i)
	}
	inventory := &Inventory{Version: jsonVersion, Providers: []*Provider{}, Skipped: trees.Skipped(), trees: trees, whole: provider != ""}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		inventory.Providers = append(inventory.Providers, newProvider(trees, source, bySource[source]))
	}
	return inventory, nil
}

func newProvider(trees why.Trees, source string, installations []wiring.Installation) *Provider {
	p := &Provider{Source: source, Constraints: []string{}, Locked: []string{}}
	written, locked := map[string]bool{}, map[string]addrs.Version{}
	constraintsOfRoots, locksOfRoots := map[string]bool{}, map[string]bool{}
	for _, i := range installations {
		use := newUse(trees, i)
		p.Roots = append(p.Roots, use)
		for _, c := range i.Constraints {
			written[c.Argument.Text] = true
		}
		if use.Locked != "" {
			locked[use.Locked] = use.version
		}
		if why.IsRun(i.Root) {
			locksOfRoots[use.Locked] = true
			if use.Constraint != "" || use.Complete {
				constraintsOfRoots[use.Constraint] = true
			}
		}
	}
	delete(locksOfRoots, "")
	p.Drift = len(constraintsOfRoots) > 1 || len(locksOfRoots) > 1
	p.Constraints = append(p.Constraints, slices.Sorted(maps.Keys(written))...)
	p.Locked = append(p.Locked, slices.SortedFunc(maps.Keys(locked), func(a, b string) int {
		return cmp.Or(addrs.CompareVersions(locked[a], locked[b]), cmp.Compare(a, b))
	})...)
	return p
}

func newUse(trees why.Trees, i wiring.Installation) Use {
	mask, constraint := trees.Result.Mask.Text, i.Constraint().Simplified()
	lowest, _ := constraint.Bounds()
	use := Use{
		Dir: mask(trees.Paths.Relative(i.Root.Dir)), Kind: why.KindOf(i.Root), Engine: i.Root.Engine(),
		Address: mask(i.Provider.String()), Constraint: constraint.String(), Complete: i.Complete,
		root: i.Root, conflict: !i.Root.RootModule.Graph.Satisfiable(i.Constraints), version: lowest.Version,
	}
	if i.Locked != nil {
		use.Locked = mask(i.Locked.Version.Text)
		use.version, _ = addrs.ParseVersion(i.Locked.Version.Text) // check reports one that does not parse
	}
	return use
}

// Write renders the inventory. Only the text format has a style.
func (v *Inventory) Write(w io.Writer, format report.Format, style report.Style) error {
	switch format {
	case report.JSON:
		return report.WriteJSON(w, v)
	case CSV:
		return v.writeCSV(w)
	}
	_, err := io.WriteString(w, strings.Join(v.text(style), "\n")+"\n")
	return err
}
