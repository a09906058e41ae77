package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/wiring"
)

// requirers lists who requires a provider, with which constraint, and where it is configured and locked.
func (s Start) requirers(provider addrs.Provider, names []*wiring.LocalName, paths report.Paths) Chain {
	chain := Chain{facts: facts{provider: provider}}
	if !provider.Known() {
		chain.Conclusion = "the files do not show which provider is meant"
		for _, n := range names {
			chain.Steps = append(chain.Steps, localNameStep(n))
		}
		return chain
	}
	var combined addrs.Constraint
	var blocks []Step
	for _, n := range names {
		for _, written := range Constraints(n) {
			if parsed, err := n.Module.Graph.Constraint(written); err == nil {
				combined = append(combined, parsed...)
			}
		}
		requirer := localNameStep(n)
		requirer.Text = fmt.Sprintf("%s %s", paths.Module(n.Module), howRequired(n))
		chain.Steps = append(chain.Steps, requirer)
		for _, c := range n.ProviderConfigs() {
			blocks = append(blocks, providerBlockStep(c))
		}
	}
	chain.Steps = append(chain.Steps, blocks...)
	if s.Root != nil {
		if entry := s.Root.Lock.Entry(provider); entry != nil && entry.Version != nil {
			locked := step(entry.Version.Range, "the lock file selects %s", entry.Version.Text)
			locked.about = entry.Block.Range()
			chain.Steps, chain.facts.locked = append(chain.Steps, locked), entry.Version.Text
		}
	}
	chain.facts.constraint = combined.String()
	switch source := provider.Source(s.Module.Engine); {
	case len(combined) == 0:
		chain.Conclusion = source + " is required in any version"
	case combined.Satisfiable():
		chain.Conclusion = fmt.Sprintf("%s is required at %s", source, combined)
	default:
		chain.Conclusion = fmt.Sprintf("%s is required at %s, which no version meets", source, combined)
	}
	return chain
}

func howRequired(n *wiring.LocalName) string {
	words := fmt.Sprintf("declares it as %q", n.Name)
	if !n.Explicit() {
		words = fmt.Sprintf("implies it by the name %q", n.Name)
	}
	if constraints := Constraints(n); len(constraints) > 0 {
		words += ", at " + strings.Join(constraints, ", ")
	}
	return words
}

// Constraints returns the version constraints that a module writes for a name, valid or not.
func Constraints(n *wiring.LocalName) []string {
	written := []string{}
	if n.Entry != nil && n.Entry.Version != nil && n.Entry.Version.Constant {
		written = append(written, n.Entry.Version.Text)
	}
	for _, c := range n.ProviderConfigs() {
		if c.Version != nil && c.Version.Constant && !slices.Contains(written, c.Version.Text) {
			written = append(written, c.Version.Text)
		}
	}
	return written
}

// KindOf says what kind of root it is.
func KindOf(root *wiring.Root) string {
	switch {
	case root.Unit != nil:
		return "Terragrunt unit"
	case root.Purpose.Role == load.SnippetsRole:
		return "snippets"
	case root.Kind == load.Reusable:
		return "reusable module"
	case root.Kind == load.Tested:
		return "test module"
	case root.Kind == load.CallerUnknown:
		return "module with an unseen caller"
	}
	return "root"
}

// UnseenReason says why the module of a call is not loaded.
func UnseenReason(call *wiring.Call) string {
	switch {
	case call.Link.Fault == load.Loop:
		return "part of a loop of calls"
	case call.Link.Fault == load.MissingDotSlash:
		return `its source lacks "./"`
	case call.Link.Dir != "":
		return "its directory is missing or empty"
	case call.Source == nil || !call.Source.Constant:
		return "its source cannot be read"
	}
	return "remote, not installed"
}

// RemoteSource returns the source of a call to a remote module, without its credentials, and the call's version argument.
// Both are empty for any other call.
func RemoteSource(call *wiring.Call) (source, version string) {
	if call.Link.Dir != "" || call.Link.Fault != load.NoFault || call.Source == nil || !call.Source.Constant {
		return "", ""
	}
	if argument := call.Block.Attribute("version"); argument != nil {
		version, _ = argument.Value.String()
	}
	return modulesource.Mask(call.Source.Text), version
}
