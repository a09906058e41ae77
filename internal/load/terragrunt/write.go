package terragrunt

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/vfs"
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
		if b.path == "" || configs.IsConfigFile(filepath.Base(name)) {
			u.doubt(name)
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
	case configs.IsConfigFile(filepath.Base(name)):
		e.writeElsewhere(name, b)
	}
	return "", false
}

// copied returns the file of that name that is in the working directory before anything is generated.
func (e *evaluation) copied(name string) *vfs.File {
	if strings.HasPrefix(name, ".") {
		return nil
	}
	for _, dir := range slices.Backward(e.unit.copiedDirs()) {
		if path := filepath.Join(dir, name); e.store.Has(dir, name) && !slices.Contains(e.unit.leftOut, path) {
			file, _ := e.store.Read(path)
			return file
		}
	}
	return nil
}

func isSigned(content []byte) bool {
	firstLine, _, _ := bytes.Cut(content, []byte("\n"))
	return bytes.HasSuffix(bytes.TrimSpace(firstLine), []byte(signature))
}

func (e *evaluation) remove(name string, b generateBlock) {
	existing := e.copied(name)
	if existing == nil || b.ifDisabled != "remove" && b.ifDisabled != "remove_terragrunt" {
		return
	}
	if b.ifDisabled == "remove_terragrunt" && !isSigned(existing.Bytes) {
		e.reportExisting(b, name, existing, `if_disabled = "remove_terragrunt" removes only what Terragrunt wrote`, `Set if_disabled to "remove" or "skip".`)
	}
	e.unit.leaveOut(name)
}

func (e *evaluation) write(name string, b generateBlock) {
	const help = `Give the generated file another path, or set if_exists = "overwrite" to replace that file.`
	existing := e.copied(name)
	switch {
	case b.ifExists == keep && (existing != nil || e.unit.ModuleDir == ""):
		return
	case existing == nil:
		e.checkSecondRun(name, b)
	case b.ifExists == refuse:
		e.reportExisting(b, name, existing, `if_exists is "error"`, help)
	case b.ifExists == overwriteSigned && !isSigned(existing.Bytes):
		e.reportExisting(b, name, existing, `"overwrite_terragrunt" replaces only what Terragrunt wrote`, help)
	}
	if !configs.IsConfigFile(name) {
		return
	}
	file := e.render(name, b)
	e.unit.Partial = e.unit.Partial || file == nil
	e.unit.Generated = append(e.unit.Generated, Generated{
		Label: b.label, Name: name, Header: b.header, Path: b.pathExpr, File: file, Replaces: existing != nil,
	})
}

func (e *evaluation) reportExisting(b generateBlock, name string, existing *vfs.File, reason, help string) {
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

// checkSecondRun warns of a block that refuses its own file, which stays in the working directory.
func (e *evaluation) checkSecondRun(name string, b generateBlock) {
	reason := `if_exists is "error"`
	if b.ifExists == overwriteSigned && b.unsigned && b.contents.known() && !isSigned(b.contents.text) {
		reason = `"overwrite_terragrunt" needs the signature that this block disables`
	} else if b.ifExists != refuse {
		return
	}
	if configs.IsConfigFile(name) {
		e.report(Fault{
			Severity: finding.Warning, Range: b.ifExistsRange, Subject: "second run " + b.label,
			Message: fmt.Sprintf("Terragrunt's second run stops at the %s that the first one wrote: %s", name, reason),
			Help:    `Set if_exists = "overwrite".`,
		})
	}
}

// render returns nil when too little of the text is known.
func (e *evaluation) render(name string, b generateBlock) *vfs.File {
	var whole draft
	isJSON := strings.HasSuffix(name, ".json")
	switch {
	case b.unsigned:
	case isJSON && !b.isBackend:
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
	// Many units get the same text from one block. They share the file, so it is parsed once.
	path := filepath.Join(filepath.Dir(b.header.File.Path), cacheDir, whole.digest(), name)
	file, _ := e.generatedFiles.LoadOrStore(path, sync.OnceValue(func() *vfs.File { return whole.file(path, isJSON) }))
	return file.(func() *vfs.File)()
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
