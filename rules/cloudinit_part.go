package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/cloudinit"
	"github.com/tfwire/tfwire/internal/refactor"
)

var _ = register(&Rule{
	Name:    "tfwire_cloudinit_part",
	Summary: "cloud-init will drop a part or never run it, for its type and first line",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkCloudinitPart,
})

var partFaultMessages = map[cloudinit.PartFault]string{
	cloudinit.Unmarked:      "cloud-init drops this part: neither its type nor its first line says what it is",
	cloudinit.UnknownType:   "cloud-init drops this part: it has no handler for the type %q",
	cloudinit.NeverRuns:     "this script never runs: cloud-init reads a %s part as YAML",
	cloudinit.Unrendered:    "this Jinja template is not rendered: cloud-init applies a %s part as it stands",
	cloudinit.NoTemplate:    `cloud-init fails on this part: a %s part must start with "## template: jinja"`,
	cloudinit.NotExecutable: "this part fails at boot: cloud-init executes a %s part as it stands",
}

func checkCloudinitPart(p *Pass) {
	for _, config := range cloudinit.Configs(p.Modules) {
		for _, part := range config.FaultyParts() {
			p.Report(config.Module, describeFaultyPart(config, part))
		}
	}
}

func describeFaultyPart(config cloudinit.Config, part cloudinit.Part) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: config.Address(), Range: part.Block.Header, Label: "no content_type",
		Message: partFaultMessages[part.Fault], Fix: refactor.LetFirstLineDecide(part),
		Help:    `Start a script with a line such as "#!/bin/sh", and cloud-config with "#cloud-config".`,
		Related: []finding.Related{related(part.Content.NameRange, "this starts with %q", part.Marker)},
	}
	if part.Fault != cloudinit.Unmarked {
		f.Message = fmt.Sprintf(f.Message, part.Type)
	}
	if part.TypeArgument != nil {
		f.Range, f.Label = part.TypeArgument.Range(), "the type"
	}
	if part.Marker == cloudinit.NoMarker {
		f.Related[0].Message = "its first line names no format"
	}
	if part.RightType != "" {
		f.Help = fmt.Sprintf("Set content_type = %q, or leave it out and let the first line decide. %s",
			part.RightType, newUserDataHelp)
	} else if part.Fault == cloudinit.NoTemplate {
		f.Help = "Make this its first line:\n  ## template: jinja"
	}
	return f
}
