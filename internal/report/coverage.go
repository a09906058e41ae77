package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
)

// This file has the sentences of the summary that say what was not judged as a root, or not seen at all.

// remedies says what would let tfwire see each kind of thing that it skips.
var remedies = map[finding.SkipKind]string{
	finding.SkippedUnfetchable: `Run "terraform get" or "tofu get" in the root ("terragrunt init" in a unit), or give a copy in the setting module_paths.`,
	finding.SkippedSnippets:    "To check such a directory, name it, or list it in the setting roots.",
	finding.SkippedLegacy:      `To check a tree that is current, give it a required_version such as ">= 1.0".`,
	finding.SkippedTemplate:    "Check a project that is made from it.",
}

// NotSeen returns the sentences that a summary has for some things that were skipped.
func (p Paths) NotSeen(skipped []finding.Skipped) []string {
	s := Summary{Report: Report{Paths: p, Result: &check.Result{Skipped: skipped}}}
	return slices.Concat(s.notCompared(), s.skipped())
}

// roles names the directories that nothing calls, and that were checked although they are no roots.
func (s Summary) roles() (sentences []string) {
	g := s.Result.Graph
	if g == nil {
		return nil
	}
	reasons := map[load.Role]map[string]string{load.ModuleRole: {}, load.SnippetsRole: {}}
	for _, root := range g.Roots {
		isTop := root.Kind == load.Reusable || root.Purpose.Role == load.SnippetsRole
		if isTop && g.Scope[root.Dir] && !g.Hides(root.Dir) {
			reasons[root.Purpose.Role][s.Relative(root.Dir)] = root.Purpose.Reason
		}
	}
	if found := reasons[load.ModuleRole]; len(found) > 0 {
		sentences = append(sentences, fmt.Sprintf("Judged as a module, not as a root (%d), %s.", len(found), firstWithReason(found)))
	}
	if found := reasons[load.SnippetsRole]; len(found) > 0 {
		sentences = append(sentences, fmt.Sprintf("Snippets, which are never fixed (%d), %s.", len(found), firstWithReason(found)))
	}
	return sentences
}

// skipped has a sentence for each kind of thing that could not be seen: where, why, and what would help.
func (s Summary) skipped() (sentences []string) {
	reasons, counts := map[finding.SkipKind]map[string]string{}, map[finding.SkipKind]int{}
	for _, skipped := range slices.Backward(s.Result.Skipped) {
		if skipped.Kind == finding.SkippedFailure {
			sentences = slices.Insert(sentences, 0, "Not seen: "+skipped.Reason)
			continue
		}
		if skipped.Kind == finding.SkippedComparison {
			continue
		}
		if reasons[skipped.Kind] == nil {
			reasons[skipped.Kind] = map[string]string{}
		}
		reasons[skipped.Kind][s.Relative(skipped.Path)] = skipped.Reason
		counts[skipped.Kind]++
	}
	for _, kind := range slices.Sorted(maps.Keys(reasons)) {
		where := firstWithReason(reasons[kind])
		if kind == finding.SkippedRemote || kind == finding.SkippedExcluded { // the kind is the reason
			where = "at " + ListSome(slices.Sorted(maps.Keys(reasons[kind])), 1)
		}
		sentence := fmt.Sprintf("Not seen: %s (%d), %s.", kind, counts[kind], where)
		if kind == finding.SkippedRemote {
			sentence += fmt.Sprintf(" Run %q to get what is missing.", s.fetchCommand())
		} else if remedy := remedies[kind]; remedy != "" {
			sentence += " " + remedy
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// plainPath matches the paths that mean the same to every shell.
var plainPath = regexp.MustCompile(`^[\w.][\w./-]*$`)

// fetchCommand names the directory that was checked, so that the command gets no more than that needs.
func (s Summary) fetchCommand() string {
	g := s.Result.Graph
	if g == nil || len(g.Named) > 0 || g.SelectedDir == s.WorkDir || !plainPath.MatchString(s.Relative(g.SelectedDir)) {
		return "tfwire fetch" // a named file may concern modules anywhere
	}
	return "tfwire fetch " + s.Relative(g.SelectedDir)
}

// firstWithReason names the first of some paths, each of which has a reason.
func firstWithReason(reasons map[string]string) string {
	first := slices.Min(slices.Collect(maps.Keys(reasons)))
	where, path := "at ", first
	if len(reasons) > 1 {
		where = "such as "
	}
	if path == "." {
		path = "./"
	}
	return where + path + ": " + reasons[first]
}

// compared says what the base was, since "auto" and a merge base can both surprise, and which states were read.
func (s Summary) compared() (sentences []string) {
	past := s.Result.History
	if past == nil {
		return nil
	}
	if base := past.Base; base != nil && base.IsTip {
		sentences = append(sentences, fmt.Sprintf("Compared with the tip of %s (%.7s), since this clone has no merge base.", base.Name, base.Commit))
	} else if base != nil {
		sentences = append(sentences, fmt.Sprintf("Compared with %s (merge base %.7s).", base.Name, base.Commit))
	}
	if s.Result.LeftOut > 0 {
		sentences = append(sentences, "Left out "+Count(s.Result.LeftOut, "finding")+" that the base has too.")
	}
	if past.States > 0 {
		sentences = append(sentences, "Checked against "+Count(past.States, "state")+".")
	}
	return sentences
}

// notCompared gives the reasons for the first few paths, since each has a remedy of its own.
func (s Summary) notCompared() (sentences []string) {
	const most = 5
	for _, skipped := range s.Result.Skipped {
		if skipped.Kind == finding.SkippedComparison {
			sentences = append(sentences, fmt.Sprintf("Not seen: %s is not compared: %s.", s.Relative(skipped.Path), skipped.Reason))
		}
	}
	if len(sentences) > most+1 {
		sentences = append(sentences[:most], fmt.Sprintf("Not seen: %d more; --format json lists all.", len(sentences)-most))
	}
	return sentences
}
