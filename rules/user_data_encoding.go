package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/cloudinit"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
)

var _ = register(&Rule{
	Name:    "tfwire_user_data_encoding",
	Summary: "Rendered cloud-init data arrives in an encoding that will not be read",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkUserDataEncoding,
})

// replacementHelp says why a fix that changes the user data of a running machine is unsafe.
const replacementHelp = "New user data may restart or replace the machine, so read the plan."

var userDataFates = map[cloudinit.Fate]string{
	cloudinit.Refused:     "which the provider refuses",
	cloudinit.FailsApply:  "which the API refuses at apply",
	cloudinit.Undecodable: "which cloud-init fails to decode at boot",
	cloudinit.Ignored:     "which cloud-init ignores at boot",
	cloudinit.OldImages:   "which cloud-init before 23.3 ignores at boot",
}

func checkUserDataEncoding(p *Pass) {
	var configs []cloudinit.Config
	for _, m := range p.Modules {
		configs = append(configs, cloudinit.Configs(m)...)
	}
	for _, config := range configs {
		if config.Encoding() == cloudinit.RawGzip {
			p.Report(config.Module, describeRawGzip(config))
		}
	}
	for _, d := range cloudinit.Misdeliveries(p.Graph, configs) {
		p.Report(d.EntryModule, describeMisdelivery(d))
	}
}

func describeRawGzip(config cloudinit.Config) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: config.Address(), Range: config.Block.Attribute(cloudinit.Base64Flag).Range(), Label: "base64 is off",
		Message: fmt.Sprintf("%s has gzip without base64, which the provider refuses", config.Address()),
		Help:    "Gzipped data is no text, so it needs base64. For plain text turn both off:\n  gzip = false",
		Related: []finding.Related{related(config.Block.Header, "gzip is on by default")},
	}
	gzip := config.Block.Attribute(cloudinit.GzipFlag)
	if gzip != nil {
		f.Related = []finding.Related{related(gzip.Range(), "gzip is on")}
	}
	// Where both flags are written, either may be the one that was meant.
	f.Fix = new(refactor.Plan).SetArgument(config.Block, cloudinit.GzipFlag, rewrite.Literal("false")).Fix("set gzip = false", gzip == nil)
	return f
}

func describeMisdelivery(d cloudinit.Delivery) finding.Finding {
	target, labelled := d.Consumer.Address()+"."+d.Inlet.String(), ""
	if d.Label != "" {
		labelled = fmt.Sprintf(" labelled %q", d.Label)
	} else if d.Inlet.LabelKey != "" {
		labelled = fmt.Sprintf(" without a %q key", d.Inlet.LabelKey)
	}
	f := finding.Finding{
		Severity: finding.Warning, Subject: target, Range: d.Entry.Range, Label: "the user data",
		Message: fmt.Sprintf("%s gets %s%s, %s", target, d.Encoding, labelled, userDataFates[d.Fate]),
		Help:    fmt.Sprintf("The argument reads %s.", list(d.Wanted(), "or")),
		Related: []finding.Related{related(d.Config.Block.Header, "this renders %s", d.Config.Encoding())},
	}
	if d.Inlet.LabelKey != "" {
		f.Help = fmt.Sprintf("The key %q must name the encoding. As the map stands, it reads %s.", d.Inlet.LabelKey, list(d.Wanted(), "or"))
	}
	if d.Fate == cloudinit.FailsDecode {
		f.Message = fmt.Sprintf("base64decode fails on the user data of %s, since it is gzipped and so no text", d.Consumer.Address())
	}
	if d.Call != nil {
		f.Causes = []string{d.Consumer.Module.Dir}
		f.Related = append(f.Related, related(d.Value.Range, "it arrives here"))
	}
	if d.LabelValue != nil {
		f.Related = append(f.Related, related(d.LabelValue.Range, "the label"))
	}
	for _, step := range d.Steps {
		if !d.Entry.Range.Contains(step.Call.Range) && !d.Value.Range.Contains(step.Call.Range) {
			f.Related = append(f.Related, related(step.Call.Range, "it passes through %s", step.Function))
		}
	}
	if remedy, ok := d.Remedy(); ok {
		f.Fix = fixEncoding(d, remedy)
	}
	if d.Fate.Deploys() {
		f.Help += " " + replacementHelp
	}
	return f
}

// fixEncoding is safe only where no machine can exist yet and nothing but the consumer sees the change.
func fixEncoding(d cloudinit.Delivery, remedy cloudinit.Remedy) *finding.Fix {
	plan, safe := new(refactor.Plan), !d.Fate.Deploys() && d.Call == nil && remedy.Flags == cloudinit.Unknown
	var titles []string
	for _, step := range remedy.Drop {
		plan.RemoveCall(step.Call, step.Argument, string(step.Function))
		titles, safe = append(titles, "remove "+string(step.Function)), safe && d.Entry.Range.Contains(step.Call.Range)
	}
	if remedy.Wrap != "" {
		plan.AddCall(d.Entry, string(remedy.Wrap))
		titles = append(titles, "add "+string(remedy.Wrap))
	}
	if remedy.Flags != cloudinit.Unknown {
		base64 := strconv.FormatBool(remedy.Flags == cloudinit.Base64)
		plan.SetArguments(d.Config.Block,
			rewrite.Item{Key: cloudinit.GzipFlag, Value: rewrite.Literal("false")}, rewrite.Item{Key: cloudinit.Base64Flag, Value: rewrite.Literal(base64)})
		titles = append(titles, "set gzip = false and base64_encode = "+base64)
	}
	if remedy.Label != "" {
		setEncodingLabel(plan, d.Site, remedy.Label)
		titles = append(titles, fmt.Sprintf("set %q to %q", d.Inlet.LabelKey, remedy.Label))
	}
	return plan.Fix(strings.Join(titles, ", and "), safe)
}

func setEncodingLabel(plan *refactor.Plan, site cloudinit.Site, label string) {
	key := site.Inlet.LabelKey
	switch inJSON := strings.HasSuffix(site.Map.Range.File.Path, ".json"); {
	case inJSON && !site.Map.IsJSON():
		plan.Abandon() // the map is native code inside a string
	case site.LabelValue != nil:
		plan.Set(site.LabelValue, rewrite.String(label))
	case !inJSON && (strings.Contains(key, ".") || strings.Contains(site.Map.Range.Text(), strconv.Quote(site.Inlet.Key))):
		key = strconv.Quote(key)
		fallthrough
	default:
		plan.AddItems(site.Map, rewrite.Item{Key: key, Value: rewrite.String(label)})
	}
}
