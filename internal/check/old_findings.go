package check

import (
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// oldFindings is what the rules find in the base.
type oldFindings struct {
	store *vfs.Store
	sites []*site
	// unseen lists where the base may have more.
	unseen []finding.Skipped
}

// A findingKind is what a finding keeps wherever it moves.
type findingKind struct {
	rule    finding.RuleName
	subject string
}

func kindOf(f finding.Finding) findingKind {
	if f.SubjectIsPath {
		return findingKind{rule: f.Rule}
	}
	return findingKind{f.Rule, f.Subject}
}

func newOldFindings(base *analysis, unseen []finding.Skipped) *oldFindings {
	return &oldFindings{store: base.graph.Store, sites: base.sites(), unseen: unseen}
}

// newIn returns the shown findings that the base lacks. Each old finding accounts for one at most, of the same kind and
// no graver. The closest pairs are made first, so that of two findings of one kind the added one is left.
func (o *oldFindings) newIn(a *analysis) (added []finding.Finding) {
	v := &versions{then: o.store, now: a.graph.Store, blocks: map[storePath][]block{}, lines: map[storePath][]string{}}
	sites := a.sites()
	m := matching{old: o.sites, now: sites, paired: map[*site]bool{}, versions: v}
	m.pair(func(s *site) string { return s.dir }, func(_, _ *site) bool { return true })

	// What is left can only have moved from a file that is gone into one that is new.
	m.old = slices.DeleteFunc(slices.Clone(m.old), func(s *site) bool { return m.paired[s] || lists(v.now, s.path) })
	m.now = slices.DeleteFunc(slices.Clone(m.now), func(s *site) bool { return m.paired[s] || lists(v.then, s.path) })
	m.pair(func(*site) string { return "" }, v.inRenamedFile)

	for i, f := range a.shown {
		if !m.paired[sites[i]] {
			added = append(added, f)
		}
	}
	return added
}

// A matching pairs sites of the base with present ones.
type matching struct {
	old, now []*site
	paired   map[*site]bool
	versions *versions
}

// A likeness has those parts of a site that another must share.
type likeness struct {
	path, line string
	block      block
}

// likenesses has the ways in which two sites can be alike, the closest first. Any two are alike in the last.
var likenesses = []func(*site) likeness{
	func(s *site) likeness { return likeness{s.path, s.line, s.block} },
	func(s *site) likeness { return likeness{line: s.line, block: s.block} },
	func(s *site) likeness { return likeness{line: s.line, block: block{name: s.block.name}} },
	func(s *site) likeness { return likeness{block: block{name: s.block.name}} },
	func(*site) likeness { return likeness{} },
}

// pair makes the pairs that have the same kind and group, and are near each other.
func (m matching) pair(groupOf func(*site) string, near func(old, now *site) bool) {
	type key struct {
		findingKind
		likeness
		group string
	}
	for i, likenessOf := range likenesses {
		keyOf := func(s *site) key { return key{s.kind, likenessOf(s), groupOf(s)} }
		candidates := map[key][]*site{}
		for _, old := range m.old {
			if !m.paired[old] {
				candidates[keyOf(old)] = append(candidates[keyOf(old)], old)
			}
		}
		for _, now := range m.now {
			if m.paired[now] {
				continue
			}
			alike := candidates[keyOf(now)]
			at := slices.IndexFunc(alike, func(old *site) bool {
				return old.severity >= now.severity && near(old, now) && !m.versions.stopsAnotherRoot(old, now) &&
					(i < len(likenesses)-1 || m.versions.notMendedAndRepeated(old, now))
			})
			if at >= 0 {
				m.paired[alike[at]], m.paired[now] = true, true
				candidates[keyOf(now)] = slices.Delete(alike, at, at+1)
			}
		}
	}
}

// A site is where a finding lies, in terms that outlast a move. Its texts have single spaces for all white space.
type site struct {
	kind            findingKind
	severity        finding.Severity
	path, dir, line string
	block           block
	// stopped holds the directories of the roots that share a version conflict.
	stopped map[string]bool
}

// conflictRule has one finding for all the roots that a constraint stops, although each root has a part in the fault.
const conflictRule finding.RuleName = "tfwire_version_conflict"

// sites returns the site of each finding that is shown.
func (a *analysis) sites() (sites []*site) {
	roots := map[finding.Occurrence][]*wiring.Root{}
	for _, v := range a.outcome.Verdicts {
		if v.Rule == conflictRule {
			roots[v.Occurrence()] = append(roots[v.Occurrence()], v.Roots...)
		}
	}
	squeezed := squeezedTexts{}
	for _, f := range a.shown {
		s := siteOf(a.graph.Store, f, squeezed)
		for _, root := range roots[f.Occurrence()] {
			s.stopped[root.Dir] = true
		}
		sites = append(sites, s)
	}
	return sites
}

// A block is one at the top of a file, named by its type and labels. Where there is none, the file stands in.
type block struct{ name, text string }

func siteOf(store *vfs.Store, f finding.Finding, squeezed squeezedTexts) *site {
	file := f.Range.File
	s := &site{kind: kindOf(f), severity: f.Severity, path: file.Path, dir: filepath.Dir(file.Path), stopped: map[string]bool{}}
	s.line = squeezed.of(file.Line(f.Range.StartPosition().Line))
	blocks := topBlocks(store, file.Path)
	i := sort.Search(len(blocks), func(i int) bool { return f.Range.Start < blocks[i].Range().End })
	if i < len(blocks) && blocks[i].Range().Start <= f.Range.Start {
		s.block = block{nameOf(blocks[i]), squeezed.of(blocks[i].Range())}
	} else {
		s.block = block{filepath.Base(file.Path), squeezed.of(file.Range(0, len(file.Bytes)))}
	}
	return s
}

// squeezedTexts serves the findings that share a line or a block.
type squeezedTexts map[text.Range]string

func (all squeezedTexts) of(r text.Range) string {
	if _, done := all[r]; !done {
		all[r] = squeeze(r.Text())
	}
	return all[r]
}

func topBlocks(store *vfs.Store, path string) []*syntax.Block {
	file, err := store.Read(path)
	if err != nil || !configs.IsConfigFile(filepath.Base(path)) && filepath.Ext(path) != ".hcl" {
		return nil
	}
	return file.Parse(syntax.DialectOf(path)).Blocks
}

func nameOf(b *syntax.Block) string { return b.Type + " " + b.Label(0) + " " + b.Label(1) }

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }
