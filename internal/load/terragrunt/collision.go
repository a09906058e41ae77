package terragrunt

import (
	"bytes"
	"fmt"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
)

// sharedPath handles two blocks that write one file. Terragrunt runs them in an order that varies.
func (e *evaluation) sharedPath(name string, first, second generateBlock) {
	replaces := func(b, other generateBlock) bool {
		return b.ifExists == overwrite || b.ifExists == overwriteSigned && !other.unsigned
	}
	yields := func(b, other generateBlock) bool { return b.ifExists == keep && replaces(other, b) }
	fails := func(b, other generateBlock) bool { return b.ifExists != keep && !replaces(b, other) }
	switch {
	case yields(second, first):
		return
	case yields(first, second):
		e.unit.forget(name)
		e.write(name, second)
		return
	case !fails(first, second) && !fails(second, first) && first.contents.known() && bytes.Equal(first.contents.text, second.contents.text):
		return
	}
	fault := Fault{
		Severity: finding.Warning, Range: first.pathRange, Subject: "path " + name,
		Message: fmt.Sprintf("the generate blocks %q and %q both write %s, and the outcome varies from run to run", first.label, second.label, name),
		Help:    `Give one of them another path. To replace an inherited block, use its label and merge_strategy = "deep".`,
		Related: []finding.Related{{Message: "the other block writes it too", Range: second.pathRange}},
	}
	if fails(first, second) && fails(second, first) {
		fault.Severity = finding.Error
		fault.Message = fmt.Sprintf("the generate blocks %q and %q both write %s, and neither may replace the other's file", first.label, second.label, name)
	}
	e.report(fault)
	if configs.IsConfigFile(name) {
		e.unit.doubt(name)
	}
}

// backendOver handles a backend file with the name of a file that a block has written.
func (e *evaluation) backendOver(name string, block, backend generateBlock) {
	if block.ifExists == keep && (e.copied(name) != nil || e.unit.ModuleDir == "") {
		e.write(name, backend)
		return
	}
	if backend.ifExists == keep {
		return
	}
	fault := Fault{
		Severity: finding.Warning, Range: block.pathRange, Subject: "path " + name,
		Message: fmt.Sprintf("the generate block %q has no effect: remote_state writes %s afterwards", block.label, name),
		Help:    "Give one of them another path.",
		Related: []finding.Related{{Message: "the backend is written here", Range: backend.pathRange}},
	}
	if backend.ifExists == refuse || backend.ifExists == overwriteSigned && block.unsigned {
		fault.Severity = finding.Error
		fault.Message = fmt.Sprintf("remote_state may not replace %s, which the generate block %q writes first", name, block.label)
	}
	e.report(fault)
	e.unit.doubt(name)
}
