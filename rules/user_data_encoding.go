package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/cloudinit"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
)

var _ = register(&Rule{
	Name:    "tfwire_user_data_encoding",
	Summary: "User data arrives in an encoding that will not be read",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkUserDataEncoding,
})

var userDataOutcomes = map[cloudinit.Outcome]string{
	cloudinit.Refused:     "which the provider refuses",
	cloudinit.FailsApply:  "which the API refuses at apply",
	cloudinit.Undecodable: "which cloud-init fails to decode at boot",
	cloudinit.Ignored:     "which cloud-init ignores at boot",
	cloudinit.OldImages:   "which cloud-init before 23.3 ignores at boot",
}

func checkUserDataEncoding(p *Pass) {
	configs := cloudinit.Configs(p.Modules)
	for _, config := range configs {
		if config.Encoding() == cloudinit.RawGzip {
			p.Report(config.Module, describeRawGzip(config))
		}
	}
	for _, d := range cloudinit.Misdeliveries(p.Graph, configs) {
		p.Report(d.GivenIn, describeMisdelivery(d))
	}
}

func describeRawGzip(config cloudinit.Config) finding.Finding {
	gzipOff := rewrite.Item{Key: cloudinit.GzipFlag, Value: rewrite.Literal("false")}
	f := finding.Finding{
		Severity: finding.Warning, Subject: config.Address(), Range: config.Base64.Range(), Label: "base64 is off",
		Message: fmt.Sprintf("%s has gzip without base64, which the provider refuses", config.Address()),
		Help:    "Gzipped data is no text, so it needs base64. For plain text turn both off:\n  gzip = false",
		Related: []finding.Related{related(config.Block.Header, "gzip is on by default")},
		// Where both arguments are written, either may be the one that was meant.
		Fix: new(rewrite.Plan).SetArguments(config.Block, gzipOff).Fix("set gzip = false", config.Gzip == nil),
	}
	if config.Gzip != nil {
		f.Related[0] = related(config.Gzip.Range(), "gzip is on")
	}
	return f
}

func describeMisdelivery(d cloudinit.Delivery) finding.Finding {
	target, gets, wanted := d.Resource.Address()+"."+d.Argument.String(), string(d.Encoding), list(d.Wanted(), "or")
	f := finding.Finding{
		Severity: finding.Warning, Subject: target, Range: d.Given.Range, Label: "the user data",
		Help: fmt.Sprintf("The argument reads %s.", wanted), Fix: refactor.CorrectEncoding(d),
	}
	if origin := d.Origin; origin.Config != nil {
		f.Related = []finding.Related{related(origin.Range, "this renders %s", origin.Encoding)}
	} else if !d.Given.Range.Contains(origin.Range) {
		f.Related = []finding.Related{related(origin.Range, "this is %s", origin.Encoding)}
	}
	if key := d.Argument.EncodingKey; key != "" {
		f.Help = fmt.Sprintf("The key %q must name the encoding. As the map stands, it reads %s.", key, wanted)
		if d.Declared != "" {
			gets += fmt.Sprintf(" labelled %q", d.Declared)
		} else {
			gets += fmt.Sprintf(" without a %q key", key)
		}
	}
	f.Message = fmt.Sprintf("%s gets %s, %s", target, gets, userDataOutcomes[d.Outcome])
	if d.Outcome == cloudinit.FailsDecode {
		f.Message = fmt.Sprintf("base64decode fails on the user data of %s, since it is gzipped and so no text",
			d.Resource.Address())
	}
	if d.Outcome.Deploys() {
		f.Help += " " + newUserDataHelp
	}
	if d.Call != nil {
		f.Causes = []string{d.Resource.Module.Dir}
		f.Related = append(f.Related, related(d.Value.Range, "it arrives here"))
	}
	if d.DeclaredBy != nil {
		f.Related = append(f.Related, related(d.DeclaredBy.Range, "the label"))
	}
	for _, c := range d.ConversionsElsewhere() {
		f.Related = append(f.Related, related(c.Call.Range, "it passes through %s", c.Function))
	}
	return f
}
