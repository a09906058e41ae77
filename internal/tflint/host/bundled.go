package host

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/mod/semver"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// Bundled is the name of the ruleset that comes with tflint and is on by default.
const Bundled = "terraform"

const (
	requiredProviders       = "terraform_required_providers"
	unusedRequiredProviders = "terraform_unused_required_providers"

	// The releases of the bundled ruleset that are known to abort. The last is not included.
	firstAborting, firstUntried = "v0.10.0", "v0.16.0"
)

// providerRules lists the bundled rules that read provider references, and abort the run on one that they cannot read.
var providerRules = []string{requiredProviders, unusedRequiredProviders}

// ActiveProviderRules returns those of providerRules that run.
func (c Config) ActiveProviderRules() []string {
	isOff := func(rule string) bool { return !c.Enables(Bundled) || !c.runs(rule) }
	return slices.DeleteFunc(slices.Clone(providerRules), isOff)
}

// HasProviderRules reports whether one of providerRules runs, or would run but for its rule block.
func (c Config) HasProviderRules() bool {
	return len(c.ActiveProviderRules()) > 0 || c.Enables(Bundled) && slices.ContainsFunc(providerRules, c.HasRuleBlock)
}

// WantsVersions reports whether the user has left on the bundled warning about an entry with no version.
func (c Config) WantsVersions() bool {
	return !c.section("rule", requiredProviders).is("version", false)
}

func (c Config) runs(rule string) bool {
	block, plugin := c.section("rule", rule), c.section("plugin", Bundled)
	byDefault := !c.general().is("disabled_by_default", true)
	switch {
	case len(c.flags.values("--only")) > 0:
		return c.flags.has("--only", rule)
	case c.flags.has("--disable-rule", rule):
		return false
	case c.flags.has("--enable-rule", rule):
		return true
	case block != nil:
		return block.is("enabled", true)
	case plugin.text("preset") == "recommended", plugin == nil && byDefault && !c.flags.has("--enable-plugin", Bundled):
		return rule == requiredProviders
	}
	return plugin.text("preset") == "all" || byDefault
}

// UnreadableRef returns the first reference of a module that the providerRules abort on, or the zero range.
func UnreadableRef(m *configs.Module) text.Range {
	var references []*configs.ProviderConfigRef
	for _, resource := range m.ResourceBlocks {
		if resource.Provider != nil && resource.Mode != configs.Action {
			references = append(references, resource.Provider)
		}
	}
	for _, call := range m.ModuleCalls {
		if call.Providers == nil {
			continue
		}
		if call.Providers.Malformed {
			return call.Providers.Attribute.Value.Range
		}
		for _, item := range call.Providers.Items {
			references = append(references, item.InParent)
		}
	}
	for _, r := range references {
		if !isTraversal(r) {
			return r.Range()
		}
	}
	return text.Range{}
}

// MayAbort reports whether the providerRules could abort on a module: at a reference or a
// required_providers entry that they cannot read.
func MayAbort(m *configs.Module) bool {
	isUnreadable := func(e *configs.RequiredProvider) bool {
		malformed := e.Form == configs.MalformedEntry || e.Form == configs.BlockEntry || len(e.UnknownKeys) > 0
		if malformed || e.Version != nil && !e.Version.Constant {
			return true
		}
		if e.Source == nil {
			return false
		}
		_, err := addrs.ParseProvider(e.Source.Text, addrs.Terraform)
		return err != nil
	}
	return !UnreadableRef(m).IsZero() || slices.ContainsFunc(m.RequiredProviders, isUnreadable)
}

func isTraversal(r *configs.ProviderConfigRef) bool {
	if spelt, quoted := r.Expr.String(); quoted {
		_, diags := hclsyntax.ParseTraversalAbs([]byte(spelt), "", hcl.InitialPos)
		return !diags.HasErrors()
	}
	_, diags := hcl.AbsTraversalForExpr(r.Expr.Node())
	return !diags.HasErrors()
}

// KnownToAbort reports whether the run has a release of the bundled ruleset that aborts at an UnreadableRef.
func (r Run) KnownToAbort(c Config) bool {
	version := "v" + c.section("plugin", Bundled).text("version")
	if version == "v" {
		path, _ := c.PluginPath(Bundled)
		if _, err := os.Stat(path); err == nil {
			return false // a build of the user's own
		}
		version = linkedVersion(r.executable)
	}
	return semver.Compare(version, firstAborting) >= 0 && semver.Compare(version, firstUntried) < 0
}

// linkedVersion returns the version of the bundled ruleset, from the list of Go modules in tflint's binary.
// debug/buildinfo cannot find that list in the stripped binaries of some packagers.
func linkedVersion(executable string) string {
	binary, _ := os.ReadFile(executable) // then there is no version
	_, rest, _ := bytes.Cut(binary, []byte("\ndep\tgithub.com/terraform-linters/tflint-ruleset-terraform\t"))
	version, _, _ := strings.Cut(string(rest[:min(len(rest), 64)]), "\t")
	return version
}
