package rules

import (
	"fmt"
	"strings"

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
	cloudinit.UnmarkedData:  "cloud-init drops this user data: its first line does not say what it is",
	cloudinit.UnknownType:   `cloud-init drops this part: it has no handler for the type "TYPE"`,
	cloudinit.NeverRuns:     "this script never runs: cloud-init reads a TYPE part as YAML",
	cloudinit.Unrendered:    "this Jinja template is not rendered: cloud-init applies a TYPE part as it stands",
	cloudinit.NoTemplate:    `cloud-init fails on this part: a TYPE part must start with "## template: jinja"`,
	cloudinit.NotExecutable: "this part fails at boot: cloud-init executes a TYPE part as it stands",
	cloudinit.NoInterpreter: `this script fails at boot: on Ubuntu and Debian its first two characters must be "#!"`,
}

func checkCloudinitPart(p *Pass) {
	for _, part := range cloudinit.FaultyParts(p.Graph) {
		p.Report(part.Module, describeFaultyPart(part))
	}
}

func describeFaultyPart(part cloudinit.Part) finding.Finding {
	content := related(part.ContentRange, "this starts with %q", part.Marker)
	if part.Marker == cloudinit.NoMarker {
		content.Message = "its first line names no format"
	}
	f := finding.Finding{
		Severity: finding.Warning, Subject: part.Address, Range: part.Range, Label: "no content_type",
		Message: strings.ReplaceAll(partFaultMessages[part.Fault], "TYPE", string(part.Type)),
		Help:    `Start a script with a line such as "#!/bin/sh", and cloud-config with "#cloud-config".`,
		Related: []finding.Related{content, related(part.Image, "the image")}, Fix: refactor.LetFirstLineDecide(part),
	}
	if part.TypeArgument != nil {
		f.Range, f.Label = part.TypeArgument.Range(), "the type"
	} else if part.Content == nil {
		f.Label = "the user data"
	}
	if part.RightType != "" {
		f.Help = fmt.Sprintf("Set content_type = %q, or leave it out and let the first line decide. %s",
			part.RightType, newUserDataHelp)
	} else if part.Fault == cloudinit.NoTemplate {
		f.Help = "Make this its first line:\n  ## template: jinja"
	}
	return f
}
