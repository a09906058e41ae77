package terragrunt

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/source"
)

// The values of if_exists.
const (
	overwrite       = "overwrite"
	overwriteSigned = "overwrite_terragrunt"
	keep            = "skip"
	refuse          = "error"
)

// generate works out what the generate blocks do to the working directory.
func (e *evaluation) generate() {
	writers := map[string]generateBlock{}
	for _, block := range e.mergedBlocks() {
		if name, writes := e.target(block); writes {
			if other, taken := writers[name]; taken {
				e.sharedPath(name, other, block)
			} else {
				writers[name] = block
				e.write(name, block)
			}
		}
	}
	block, found := e.backendBlock()
	if !found {
		return
	}
	// The backend file is written last, so it wins or yields in the same way on every run.
	if name, writes := e.target(block); writes {
		if other, taken := writers[name]; taken {
			e.backendOver(name, other, block)
		} else {
			e.write(name, block)
		}
	}
}

// target returns the name of the file that a block writes at the top of the working directory, if it writes one.
func (e *evaluation) target(b generateBlock) (name string, writes bool) {
	u, name := e.unit, filepath.Clean(filepath.FromSlash(b.path))
	atTop := name == filepath.Base(name)
	switch {
	case !b.known || b.path == "":
		if b.path == "" || module.IsMember(filepath.Base(name)) {
			u.Partial, u.leftOut = true, append(u.leftOut, name)
		}
	case !slices.Contains([]string{overwrite, overwriteSigned, keep, refuse}, b.ifExists):
		u.Partial = true
		message := fmt.Sprintf("if_exists is %q, which Terragrunt refuses", b.ifExists)
		if b.ifExists == "" {
			message = fmt.Sprintf("the generate block %q has no if_exists, which Terragrunt requires", b.label)
		}
		e.report(Fault{
			Severity: finding.Error, Range: b.ifExistsRange, Subject: "if_exists " + b.label, Message: message,
			Help: `Set it to "overwrite_terragrunt", "overwrite", "skip" or "error".`,
		})
	case b.disabled:
		e.remove(name, b)
	case atTop:
		return name, true
	case module.IsMember(filepath.Base(name)):
		e.writeElsewhere(name, b)
	}
	return "", false
}

// copied returns the file of that name that is in the working directory before anything is generated.
func (e *evaluation) copied(name string) *source.File {
	if slices.Contains(e.unit.leftOut, name) || strings.HasPrefix(name, ".") {
		return nil
	}
	for _, dir := range slices.Backward(e.unit.copiedDirs()) {
		if e.store.Has(dir, name) {
			file, _ := e.store.Read(filepath.Join(dir, name))
			return file
		}
	}
	return nil
}

func isSigned(file *source.File) bool {
	firstLine, _, _ := bytes.Cut(file.Bytes, []byte("\n"))
	return bytes.HasSuffix(bytes.TrimSpace(firstLine), []byte(signature))
}

func (e *evaluation) remove(name string, b generateBlock) {
	existing := e.copied(name)
	if existing == nil || b.ifDisabled != "remove" && b.ifDisabled != "remove_terragrunt" {
		return
	}
	if b.ifDisabled == "remove_terragrunt" && !isSigned(existing) {
		e.reportExisting(b, name, existing, `if_disabled = "remove_terragrunt" removes only what Terragrunt wrote`, `Set if_disabled to "remove" or "skip".`)
	}
	e.unit.leftOut = append(e.unit.leftOut, name)
}

func (e *evaluation) write(name string, b generateBlock) {
	const help = `Give the generated file another path, or set if_exists = "overwrite" to replace that file.`
	existing := e.copied(name)
	switch {
	case b.ifExists == keep && (existing != nil || e.unit.ModuleDir == ""):
		return
	case existing == nil:
	case b.ifExists == refuse:
		e.reportExisting(b, name, existing, `if_exists is "error"`, help)
	case b.ifExists == overwriteSigned && !isSigned(existing):
		e.reportExisting(b, name, existing, `"overwrite_terragrunt" replaces only what Terragrunt wrote`, help)
	}
	if !module.IsMember(name) {
		return
	}
	file := e.render(name, b)
	e.unit.Partial = e.unit.Partial || file == nil
	e.unit.Generated = append(e.unit.Generated, Generated{Label: b.label, Name: name, Header: b.header, Path: b.pathExpr, File: file})
}

func (e *evaluation) reportExisting(b generateBlock, name string, existing *source.File, reason, help string) {
	e.unit.Partial = true // which of the two files is meant is unknown
	e.report(Fault{
		Severity: finding.Error, Range: b.pathRange, Subject: "exists " + relative(e.repository, existing.Path), Help: help,
		Message: fmt.Sprintf("Terragrunt stops because %s exists, and %s", filepath.ToSlash(relative(e.repository, existing.Path)), reason),
		Related: []finding.Related{
			{Message: fmt.Sprintf("this %s is copied into the working directory first", name), Range: existing.Line(1)},
			{Message: "the block", Range: b.header},
		},
	})
}

// render returns nil when too little of the text is known.
func (e *evaluation) render(name string, b generateBlock) *source.File {
	var whole draft
	isJSON := strings.HasSuffix(name, ".json")
	switch {
	case b.unsigned:
	case isJSON && b.label == "remote_state":
		return nil
	case isJSON:
		e.report(Fault{
			Severity: finding.Error, Range: b.pathRange, Subject: "signature " + name,
			Message: fmt.Sprintf("%s will not be valid JSON: Terragrunt puts its signature on the first line", name),
			Help:    `Set disable_signature = true and if_exists = "overwrite".`,
			Related: []finding.Related{{Message: "this block does not disable the signature", Range: b.header}},
		})
	default:
		whole.add(b.commentPrefix+signature+"\n", b.header)
	}
	whole.append(b.contents)
	if len(whole.origins) == 0 {
		whole.add("\n", b.header)
	}
	return whole.file(filepath.Join(e.unit.Dir, ".terragrunt-cache", name), isJSON)
}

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
		e.forget(name)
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
	if module.IsMember(name) {
		e.forget(name)
		e.unit.Partial, e.unit.leftOut = true, append(e.unit.leftOut, name)
	}
}

func (e *evaluation) backendOver(name string, block, backend generateBlock) {
	if backend.ifExists == keep {
		return
	}
	fault := Fault{
		Severity: finding.Warning, Range: block.pathRange, Subject: "path " + name,
		Message: fmt.Sprintf("the generate block %q has no effect: remote_state writes %s afterwards", block.label, name),
		Help:    "Give one of them another path.",
		Related: []finding.Related{{Message: "the backend is written here", Range: backend.pathRange}},
	}
	if backend.ifExists == refuse || backend.ifExists == overwriteSigned && block.unsigned && e.generates(name, block) {
		fault.Severity = finding.Error
		fault.Message = fmt.Sprintf("remote_state may not replace %s, which the generate block %q writes first", name, block.label)
	}
	e.report(fault)
	e.forget(name)
	e.unit.Partial, e.unit.leftOut = true, append(e.unit.leftOut, name)
}

func (e *evaluation) generates(name string, b generateBlock) bool {
	return slices.ContainsFunc(e.unit.Generated, func(g Generated) bool { return g.Name == name && g.Label == b.label })
}

func (e *evaluation) forget(name string) {
	e.unit.Generated = slices.DeleteFunc(e.unit.Generated, func(g Generated) bool { return g.Name == name })
}

// writeElsewhere handles a Terraform file that is not written at the top of the working directory.
func (e *evaluation) writeElsewhere(path string, b generateBlock) {
	u := e.unit
	u.Partial = true
	if !filepath.IsAbs(path) {
		for _, dir := range u.copiedDirs() {
			u.writesInto = append(u.writesInto, filepath.Dir(filepath.Join(dir, path)))
		}
		return
	}
	dir, err := e.store.Resolve(filepath.Dir(path))
	if err != nil {
		return
	}
	u.writesInto = append(u.writesInto, dir)
	// A file that is there already is copied in time.
	if name := filepath.Base(path); slices.Contains(u.copiedDirs(), dir) && !e.store.Has(dir, name) {
		e.report(Fault{
			Severity: finding.Warning, Range: b.pathRange, Subject: "late " + b.label,
			Message: fmt.Sprintf("%s is written after its directory has been copied, so the first run does not see it", name),
			Help:    fmt.Sprintf("A relative path is written into the working directory:\n  path = %q", name),
		})
	}
}
