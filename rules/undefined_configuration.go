package rules

import (
	"cmp"
	"fmt"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/generator"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_undefined_configuration",
	Summary: "A block or a call names a configuration that its module does not hold",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkUndefinedConfiguration,
})

func checkUndefinedConfiguration(p *Pass) {
	for _, m := range p.Modules {
		awaited, others := generator.Awaited(m.UndefinedConfigs())
		for _, group := range awaited {
			p.Report(m, describeAwaited(group))
		}
		for _, u := range others {
			switch {
			case u.Cause == wiring.OnlyInherited:
				p.Report(u.Calls[0].From, describeInherited(u))
			case u.Cause == wiring.NotDefined && m.Installed && len(u.Calls) > 0:
				for _, call := range u.Calls {
					p.Report(call.From, describeNotPassed(u, call))
				}
			default:
				p.Report(m, describeUndefined(u), u.Roots...)
			}
		}
	}
}

func describeUndefined(u wiring.UndefinedConfig) finding.Finding {
	f := finding.Finding{Severity: errorIf(!u.PassesValidate), Subject: u.String(), Range: u.Refs[0].Range(), Label: "no such configuration"}
	f.CallerHelp = fmt.Sprintf("Give the unit a provider block for %s, in a file of its own or in a generate block.", u)
	switch u.Cause {
	case wiring.NotDefined:
		describeNotDefined(&f, u)
	case wiring.NotListed:
		describeNotDefined(&f, u)
		f.Message = fmt.Sprintf("this module uses %s, but does not list it in configuration_aliases", u)
		f.Help = "It works only where a caller happens to pass it. List it in the provider's entry, so that every caller must."
	case wiring.ListedInRoot:
		f.Message = fmt.Sprintf("%s is listed in configuration_aliases, but this is a root and no caller supplies it", u)
		if u.Roots[0].Kind == load.Tested {
			f.Message = fmt.Sprintf("%s is listed in configuration_aliases, but a module that a test runs is validated as a root", u)
		}
		f.Help = "Add a provider block with that alias."
		if u.PassesValidate {
			f.Help = "OpenTofu validates this, and fails at plan. " + f.Help
		}
		if entry := u.Module.Entry(u.Name); entry != nil && entry.ConfigurationAliases != nil {
			f.Related = []finding.Related{related(entry.ConfigurationAliases.Range, "listed here")}
		}
	case wiring.NotInTestFile:
		f.Message = fmt.Sprintf("this test file has no configuration %s; it has %s", u, cmp.Or(list(u.Choices, "and"), "none"))
		f.Help = "A run can pass only the provider and mock_provider blocks of its own file."
		if u.Meant != "" {
			f.Fix = new(refactor.Plan).RespellRefs(u.Refs, u.Meant).Fix("write "+u.Meant, false)
		}
	case wiring.NotStarted:
		f.Message = fmt.Sprintf("%s is passed on for a provider function, but OpenTofu does not start it without a provider block", u)
		f.Help = lines("Add a block to this root. An empty one will do:", fmt.Sprintf("  provider %q {}", u.Name))
		f.Related = []finding.Related{related(u.Function, "this needs it")}
	case wiring.NoSuchInstance:
		f.Subject, f.Label = u.String()+" "+u.Key, "plan fails here"
		f.CallerHelp = ""
		f.Message = fmt.Sprintf("%s has no instance %q; it has %s", u, u.Key, cmp.Or(list(u.Keys, "and"), "none"))
		f.Related = []finding.Related{related(u.ForEach, "its instances")}
	}
	for _, r := range u.Refs[1:] {
		f.Related = append(f.Related, related(r.Range(), "the same here"))
	}
	return f
}

func describeNotDefined(f *finding.Finding, u wiring.UndefinedConfig) {
	m, n := u.Module, u.Module.LocalName(u.Name)
	for _, call := range u.Calls {
		f.Related = append(f.Related, related(call.Block.Header, "this call does not pass it"))
	}
	if u.Alias == "" {
		f.Message = fmt.Sprintf("%s is passed on, but this root has neither an entry nor a provider block for it", u)
		if catalog.IsOfficial(n.Provider) || n.Provider == addrs.BuiltIn || m.KnownToExist(n.Provider) {
			f.Fix = new(refactor.Plan).Declare(n).Fix("declare "+n.Source(), true)
		}
		return
	}
	f.Message, f.Help = fmt.Sprintf("this module has no configuration %s", u), "Add a provider block with that alias."
	if len(u.Choices) > 0 {
		f.Message += "; it has " + list(u.Choices, "and")
	}
	if len(m.Callers) > 0 {
		f.Help = "An alias is never inherited: the module lists it in configuration_aliases, and each call passes it in providers."
	}
	f.Fix = new(refactor.Plan).Supply(n, u.Alias).Fix(fmt.Sprintf("declare %s and pass it down", u), false)
	if u.Meant != "" && (f.Fix == nil || len(m.Callers) == 0) {
		f.Label = "it may be a misspelling of " + u.Meant
		f.Fix = new(refactor.Plan).RespellRefs(m.RefsTo(u.LocalProviderConfig), u.Meant).Fix("write "+u.Meant, false)
	}
}

func describeInherited(u wiring.UndefinedConfig) finding.Finding {
	call, n := u.Calls[0], u.Module.LocalName(u.Name)
	return finding.Finding{
		Severity: finding.Error, Subject: call.Name + " " + n.Name, Range: call.Block.Header, Label: "this call does not pass " + n.Name,
		Message: fmt.Sprintf("module %q passes %s on, but only inherits it", call.Name, n.Name),
		Help:    lines("A module can pass on only what it configures or is passed:", fmt.Sprintf("  providers = { %s = %s }", n.Name, n.Name)),
		Related: []finding.Related{related(u.Refs[0].Range(), "passed on here")},
		Fix:     new(refactor.Plan).Declare(n).PassProvider(call, n, "").Fix("pass "+n.Name, true),
	}
}

// describeNotPassed is for a remote module that selects an alias which it does not list. The engines let a call pass it.
func describeNotPassed(u wiring.UndefinedConfig, call *wiring.Call) finding.Finding {
	n := u.Module.LocalName(u.Name)
	f := finding.Finding{
		Severity: errorIf(!u.PassesValidate), Subject: call.Name + " " + u.String(), Range: call.Block.Header, Label: "called here",
		Message: fmt.Sprintf("module %q uses %s, which this call does not pass", call.Name, u),
		Help: lines("An alias is never inherited. Pass it in providers, although the module does not list it:",
			fmt.Sprintf("  providers = { %s = ... }", u)),
		Related: []finding.Related{related(u.Refs[0].Range(), "used here")},
		Fix:     new(refactor.Plan).PassProvider(call, n, u.Alias).Fix("pass "+u.String(), true),
	}
	if f.Fix == nil {
		if inScope := call.From.InScopeFor(n.Provider); len(inScope) > 0 {
			f.Help = lines(f.Help, "This module can pass "+list(inScope, "or")+".")
		}
	}
	return f
}

func describeAwaited(group generator.AwaitedConfigs) finding.Finding {
	writer := group.Writer.Address()
	f := finding.Finding{
		Severity: finding.Error, Subject: "written by " + writer, Range: group.Refs[0].Range(), Label: "no such configuration yet",
		Message: fmt.Sprintf("this module has no configuration %s until %s is applied, and nothing can be applied until it has",
			list(group.Refs, "or"), writer),
		Help:    "Put the provider blocks in an ordinary file.",
		Related: []finding.Related{related(group.Writer.Block.Header, "this would write the provider blocks")},
	}
	for _, r := range group.Refs[1:] {
		f.Related = append(f.Related, related(r.Range(), "the same here"))
	}
	return f
}
