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

func checkCloudinitPart(p *Pass) {
	for _, m := range p.Modules {
		for _, config := range cloudinit.Configs(m) {
			for _, part := range config.LostParts() {
				p.Report(m, describeLostPart(config, part))
			}
		}
	}
}

func describeLostPart(config cloudinit.Config, part cloudinit.Part) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: config.Address(), Range: part.Block.Header, Label: "no content_type", Message: lostPartMessage(part),
		Related: []finding.Related{related(part.Content.NameRange, "this starts with %q", part.Marker)},
	}
	if part.TypeArgument != nil {
		f.Range, f.Label = part.TypeArgument.Range(), "the type"
	}
	if part.Marker == cloudinit.NoMarker {
		f.Related[0].Message = "its first line names no format"
	}
	switch {
	case part.Fits != "":
		f.Help = fmt.Sprintf("Set content_type = %q, or leave it out and let the first line decide. %s", part.Fits, replacementHelp)
		f.Fix = letFirstLineDecide(part)
	case part.Mishap == cloudinit.NoTemplate:
		f.Help = fmt.Sprintf("Make this its first line:\n  %s", cloudinit.JinjaMarker)
	default:
		f.Help = fmt.Sprintf(`Start a script with a line such as "#!/bin/sh", and cloud-config with %q.`, cloudinit.ConfigMarker)
	}
	return f
}

// letFirstLineDecide leaves the content as the one place that names its format, so that the two cannot disagree again.
func letFirstLineDecide(part cloudinit.Part) *finding.Fix {
	if part.HasBOM {
		return nil // cloud-init would not see the first line
	}
	plan := new(refactor.Plan)
	var titles []string
	if part.Type != cloudinit.TextPlain {
		plan.RemoveValue(part.TypeArgument.Range(), &part.TypeArgument.Value)
		titles = append(titles, "remove content_type")
	}
	if part.Marker == cloudinit.NoMarker {
		plan.PrependLine(&part.Content.Value, string(cloudinit.ConfigMarker))
		titles = append(titles, "start the content with "+string(cloudinit.ConfigMarker))
	}
	return plan.Fix(list(titles, "and"), false)
}

func lostPartMessage(part cloudinit.Part) string {
	switch part.Mishap {
	case cloudinit.Unmarked:
		return "cloud-init drops this part: neither its type nor its first line says what it is"
	case cloudinit.UnknownType:
		return fmt.Sprintf("cloud-init drops this part: it has no handler for the type %q", part.Type)
	case cloudinit.NeverRuns:
		return fmt.Sprintf("this script never runs: cloud-init reads a %s part as YAML", part.Type)
	case cloudinit.Unrendered:
		return fmt.Sprintf("this Jinja template is not rendered: cloud-init applies a %s part as it stands", part.Type)
	case cloudinit.NoTemplate:
		return fmt.Sprintf("cloud-init fails on this part: a %s part must start with %q", part.Type, cloudinit.JinjaMarker)
	default:
		return fmt.Sprintf("this part fails at boot: cloud-init executes a %s part as it stands", part.Type)
	}
}
