package rules

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_invalid_requirement",
	Summary: "A required_providers block, an entry or a local name is malformed or missing",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkInvalidRequirement,
})

func checkInvalidRequirement(p *Pass) {
	overrides := refactor.OverrideFixes{}
	for _, m := range p.Modules {
		for _, problem := range m.RequirementProblems() {
			f := finding.Finding{Severity: errorIf(!problem.PassesValidate), Subject: problem.Name, Range: problem.Range}
			switch {
			case problem.Block != nil:
				describeRequiredProviders(&f, m, problem, overrides)
			case problem.Entry != nil:
				describeEntry(&f, m, problem)
			case problem.Argument != nil:
				describeEntryArgument(&f, problem)
			default:
				describeLocalName(&f, m, problem)
			}
			p.Report(m, f)
		}
	}
}

func describeRequiredProviders(f *finding.Finding, m *wiring.Module, problem wiring.RequirementProblem, overrides refactor.OverrideFixes) {
	f.Subject = "required_providers"
	switch plan := new(refactor.Plan); problem.Kind {
	case wiring.BlockLabelled:
		f.Message, f.Label = "a required_providers block takes no label", "the provider's name belongs inside"
	case wiring.BlockInTestFile:
		f.Message, f.Label = fmt.Sprintf("a test file cannot have a %s block", problem.Block.Block.Type), "this belongs in the module"
	case wiring.BlockAssigned:
		f.Message, f.Label = "required_providers is a block, so it takes no equals sign", "this is read as an argument"
		f.Fix = plan.DropEquals(problem.Block.Block).Fix("drop the equals sign", true)
	case wiring.BlockAtTopLevel:
		f.Message, f.Label = "required_providers must stand inside a terraform block", "this is at the top level"
		if problem.Kept == nil {
			f.Fix = plan.Wrap(m, problem.Block).Fix("wrap it in a terraform block", true)
		} else {
			f.Fix = plan.Merge(m, problem.Block, problem.Kept).Fix("move its entries to the module's required_providers", true)
		}
	case wiring.BlockRepeated:
		f.Message, f.Label = "a module may have only one required_providers block", "a second block"
		f.Related = []finding.Related{related(problem.First, "the other one")}
		if generated := m.GeneratedFile(problem.Range.File); generated != nil {
			f.Label, f.Fix = "a second block, generated into "+generated.Name, overrides.For(m, generated)
			f.Help = "Generate it alone into a file whose name ends in _override.tf. Each entry there replaces the module's whole entry."
		} else {
			f.Help = "Merge the two, or put one in an override file, whose name ends in _override.tf."
			f.Fix = plan.Merge(m, problem.Block, problem.Kept).Fix("merge the two blocks", true)
		}
	}
}

func describeEntry(f *finding.Finding, m *wiring.Module, problem wiring.RequirementProblem) {
	entry, plan := problem.Entry, new(refactor.Plan)
	switch problem.Kind {
	case wiring.EntryRepeated:
		f.Message, f.Label = fmt.Sprintf("required_providers has the entry %q twice", entry.Name), "a second entry"
		f.Related = []finding.Related{related(problem.First, "the first one")}
		if entry.Value != nil && refactor.SameEntry(entry, entry.Repeats) {
			f.Fix = plan.RemoveValue(entry.Range, entry.Value).Fix("drop the copy", true)
		}
	case wiring.EntryAsBlock:
		f.Message, f.Label = fmt.Sprintf("the entry %q lacks its equals sign", entry.Name), "this is read as a block"
		if problem.Certain {
			f.Fix = plan.AddEquals(entry.NameRange).Fix("add the equals sign", true)
		}
	case wiring.EntryNotObject:
		f.Message, f.Label = fmt.Sprintf("the entry %q is not an object that is written out", entry.Name), "a malformed entry"
		f.Help = lines("An entry is an object with source, version and configuration_aliases:", entryExample(entry.Name, "NAMESPACE/TYPE"))
	case wiring.EntryHasSourceAsVersion:
		f.Message, f.Label = fmt.Sprintf("the source of %q must stand in an object", entry.Name), "a string here is read as a version constraint"
		if problem.Meant != "" {
			f.Fix = declareFix(m.LocalName(entry.Name), problem.Meant, true)
		}
	case wiring.EntryHasUnknownKey:
		f.Message = fmt.Sprintf("the entry %q may hold only source, version and configuration_aliases", entry.Name)
		f.Label, f.Help = "not a key of an entry", "A provider's settings, and alias, belong in a provider block."
		if problem.Meant != "" {
			f.Help = fmt.Sprintf("It may be a misspelling of %q.", problem.Meant)
			f.Fix = plan.ReplaceWord(problem.Range, entry.FirstUnknownKey(), problem.Meant).Fix(fmt.Sprintf("write %q", problem.Meant), false)
		}
	case wiring.EntryHasUnknownBuiltIn:
		f.Message, f.Label = "the only built-in provider is "+addrs.BuiltIn.String(), "no such provider"
	}
}

func describeEntryArgument(f *finding.Finding, problem wiring.RequirementProblem) {
	name, argument, plan := problem.Name, problem.Argument, new(refactor.Plan)
	f.Label = "this is not evaluated"
	switch problem.Kind {
	case wiring.SourceNotConstant:
		f.Message = fmt.Sprintf("the source of %q must be a constant string", name)
	case wiring.SourceMalformed:
		f.Message, f.Label = fmt.Sprintf("the source of %q is malformed: %v", name, problem.Err), "not a source address"
		f.Fix = plan.Correct(argument, problem.Meant).Fix("write "+problem.Meant, problem.Certain)
	case wiring.SourceHasUnderscore:
		f.Message, f.Label = fmt.Sprintf("the source of %q is malformed: its namespace may not have underscores", name), "not a source address"
		f.Help = `Only Terraform 1.16 and later allow them. If you use that, say so with required_version = ">= 1.16".`
	case wiring.VersionNotConstant:
		f.Message = fmt.Sprintf("the version of %q must be a constant string", name)
	case wiring.VersionMalformed:
		f.Message, f.Label = fmt.Sprintf("the version constraint %q of %q is malformed", argument.Text, name), "not a version constraint"
		f.Help = "A constraint is terms joined by commas. A term is =, !=, >, >=, <, <= or ~>, at most one space, and one to three numbers."
		f.Fix = plan.Correct(argument, problem.Meant).Fix(fmt.Sprintf("write %q", problem.Meant), problem.Certain)
	case wiring.VersionOfBuiltIn:
		f.Message, f.Label = "the built-in provider takes no version constraint", "it has the engine's version"
		f.Help, f.Fix = "To ask for a version of the engine, use required_version.", plan.RemoveArgument(argument).Fix("drop the version", true)
	case wiring.AliasesNotList:
		f.Message, f.Help = "configuration_aliases must be a list that is written out", fmt.Sprintf("  configuration_aliases = [%s.ALIAS]", name)
		if problem.Meant != "" {
			f.Fix = plan.Set(argument.Value, rewrite.References([]string{problem.Meant})).Fix("put it in a list", true)
		}
	}
}

func describeLocalName(f *finding.Finding, m *wiring.Module, problem wiring.RequirementProblem) {
	n, meant, plan := m.ResolveLocalName(problem.Name), problem.Meant, new(refactor.Plan)
	switch problem.Kind {
	case wiring.AliasOfOtherName:
		f.Subject, f.Label = problem.Ref.String(), "write it as "+meant
		f.Message = fmt.Sprintf("an item of configuration_aliases must start with its entry's name, %q", n.Name)
		f.Fix = plan.Set(problem.Ref.Expr, rewrite.Reference(meant)).Fix("write "+meant, problem.Certain)
	case wiring.NameInvalid, wiring.KeyNameInvalid:
		f.Message, f.Label = fmt.Sprintf("%q cannot be a provider's local name", n.Name), "not a local name"
		f.Help = "A local name has lower-case letters, digits and single dashes between them."
		switch {
		case strings.Contains(n.Name, "."):
			f.Help = "The alias belongs in the block's alias argument only. In JSON, several blocks of one provider form an array under its name."
		case meant != "" && problem.Kind == wiring.NameInvalid:
			f.Fix = plan.Rename(m, n.Name, meant).Fix(fmt.Sprintf("rename it to %q", meant), true)
		case meant != "":
			f.Fix = plan.ReplaceWord(problem.Range, n.Name, meant).Fix(fmt.Sprintf("write %q", meant), true)
		}
	case wiring.FunctionMalformed:
		f.Message, f.Label = "a provider function is called as provider::NAME::FUNCTION()", "no provider has this function"
	case wiring.FunctionAliasUnsupported:
		f.Message, f.Label = "Terraform allows no alias in the name of a provider function", "only OpenTofu has this"
	case wiring.FunctionWithoutEntry:
		f.Message = fmt.Sprintf("a provider function needs an entry %q in this module's own required_providers", n.Name)
		f.Label, f.Help = "no entry of this name", "A resource that implies the provider, or an entry in a caller, is not enough."
		if problem.PassesValidate {
			f.Help = "validate may not evaluate this call, but it can never succeed."
		}
		if n.HasUsualSource() {
			f.Fix = declareFix(n, n.Source(), true)
		} else {
			adviseSource(f, n, n.SourceCandidates(), n.Required())
		}
	case wiring.ProviderMetaNotConstant:
		f.Message, f.Label = "the arguments of a provider_meta block must be constants", "this is not evaluated"
	case wiring.ProviderMetaRepeated:
		f.Subject, f.Label = "provider_meta "+n.Name, "a second block"
		f.Message = "a module may have only one provider_meta block for " + n.Source()
		f.Related = []finding.Related{related(problem.First, "the first one")}
	}
}
