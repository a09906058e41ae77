package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_invalid_configuration",
	Summary: "A provider block has a bad alias, a duplicate, a reserved argument or a misused for_each",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkInvalidConfiguration,
})

var reservedArgumentHelp = map[string]string{
	"source":     "The source belongs in the provider's entry in required_providers.",
	"count":      "A provider that nothing uses is never configured, so put count on its resources or module calls.",
	"depends_on": "A provider waits for whatever its arguments refer to.",
}

func checkInvalidConfiguration(p *Pass) {
	for _, m := range p.Modules {
		for _, problem := range m.BlockProblems() {
			f := finding.Finding{Severity: finding.Error, Subject: problem.Config.String(), Range: problem.Range}
			describeBlockProblem(&f, m, problem)
			p.Report(m, f)
		}
	}
}

func describeBlockProblem(f *finding.Finding, m *wiring.Module, problem wiring.BlockProblem) {
	c, plan := problem.Config, new(refactor.Plan)
	switch problem.Kind {
	case wiring.SecondLabel:
		f.Message, f.Label = "a provider block has one label, its local name", "a second label"
		f.Help = fmt.Sprintf("  alias = %q", problem.Word)
	case wiring.AliasNotIdentifier:
		f.Message, f.Label = fmt.Sprintf("%q cannot be an alias", problem.Word), "not an identifier"
		f.Help = "An alias has letters, digits, underscores and dashes, and does not start with a digit."
		f.Fix = plan.Correct(c.AliasArgument, problem.Meant).Fix(fmt.Sprintf("write %q", problem.Meant), false)
	case wiring.AliasUnquoted:
		f.Message, f.Label = "an alias must be a constant string", "this is not evaluated"
		f.Fix = plan.Correct(c.AliasArgument, problem.Meant).Fix("put it in quotes", true)
	case wiring.AliasNotConstant:
		f.Message, f.Label, f.Help = "an alias must be a constant string", "this is not evaluated", loopAdvice(m, c.Name)
	case wiring.NothingToOverride:
		f.Message, f.Label = fmt.Sprintf("an override file changes %s, which no other file defines", c), "nothing to override"
	case wiring.ConfiguredTwice:
		f.Message, f.Label = fmt.Sprintf("%s is configured twice", c), "a second block"
		f.Help = "Give each further configuration of a provider an alias of its own."
		f.Related = []finding.Related{related(problem.Other, "the first one")}
	case wiring.ReservedArgument:
		f.Message, f.Label = "a provider block cannot have the argument "+problem.Word, "a reserved name"
		n, title := m.ResolveLocalName(c.Name), "move it to required_providers"
		if n.Explicit() {
			title = "drop it, since the entry has that source"
		}
		f.Help, f.Fix = reservedArgumentHelp[problem.Word], plan.MoveSourceToEntry(n, problem.Argument).Fix(title, true)
	case wiring.ReservedBlock:
		f.Message, f.Label = fmt.Sprintf("a provider block cannot hold a %s block", problem.Word), "a reserved name"
	case wiring.SecondEscapingBlock:
		f.Message, f.Label = "a provider block may hold only one escaping block", "a second block"
	case wiring.VersionInTestFile:
		f.Message, f.Label = "Terraform allows no version constraint in a test file", "this belongs in required_providers"
		f.Fix = plan.RemoveArgument(c.Version).Fix("drop it", true)
	case wiring.SettingInMock:
		f.Message = fmt.Sprintf("%s allows no %s in a mock_provider block", m.Engine.Title(), problem.Word)
		f.Label = "a mock takes no settings"
	default:
		describeForEachProblem(f, m, problem)
	}
}

func describeForEachProblem(f *finding.Finding, m *wiring.Module, problem wiring.BlockProblem) {
	const wrongType = "a provider's for_each must be a map or a set of strings"
	switch c := problem.Config; problem.Kind {
	case wiring.ForEachUnsupported:
		f.Message, f.Label = "Terraform does not allow for_each in a provider block", "only OpenTofu has this"
		f.Help = lines(loopAdvice(m, c.Name), `If OpenTofu runs this root, set engine = "opentofu" in the settings.`)
	case wiring.ForEachWithoutAlias:
		f.Message, f.Label, f.Help = "a default configuration cannot have for_each", "the block has no alias", loopAdvice(m, c.Name)
	case wiring.EachWithoutForEach:
		f.Message, f.Label = problem.Word+" is used in a provider block without for_each", "not in scope"
		f.Help = loopAdvice(m, c.Name)
	case wiring.ForEachNotStatic:
		f.Message, f.Label = "a provider's for_each must be known before planning, but this needs "+problem.Word, "not static"
		f.Help = "It may use only constants, variables, locals and built-in functions."
		f.Related = []finding.Related{related(problem.Other, "known only at plan or apply")}
	case wiring.ForEachSensitive:
		f.Message, f.Label = "a provider's for_each cannot be sensitive", "a sensitive value"
	case wiring.ForEachEphemeral:
		f.Message, f.Label = "a provider's for_each cannot be ephemeral", "an ephemeral value"
	case wiring.ForEachListOfStrings:
		f.Message, f.Label = wrongType, "a list"
		f.Fix = new(rewrite.Plan).WrapInCall(&c.ForEach.Value, "toset").Fix("wrap it in toset()", true)
	case wiring.ForEachList:
		f.Message, f.Label = wrongType, "a list"
	case wiring.ForEachWrongType:
		f.Message, f.Label = wrongType, "a value of another kind"
	case wiring.ForEachShared:
		f.Severity, f.Subject, f.Label = finding.Warning, problem.Word, "the same as its provider's"
		f.Message = fmt.Sprintf("this shares its for_each with %s, so removing a key also removes the provider that has to destroy it", c)
		f.Help = "Loop here over a subset, such as the keys whose value is not null, " +
			"so that a provider instance can outlive its resources for one apply."
		f.Related = []finding.Related{related(problem.Other, "the provider's for_each")}
	}
}
