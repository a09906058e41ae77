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
	"github.com/tfwire/tfwire/internal/load/remote"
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
	blocks := e.mergedBlocks()
	if backend, found := e.backendBlock(); found {
		blocks = append(blocks, backend) // Terragrunt always writes it last
	}
	for _, block := range blocks {
		name, writes := e.target(block)
		e.generatesLock = e.generatesLock || filepath.Base(block.path) == configs.LockFileName
		switch earlier, taken := writers[name]; {
		case !writes:
		case taken && block.isBackend:
			e.backendOver(name, earlier, block)
		case taken:
			e.resolveCollision(name, earlier, block)
		default:
			writers[name] = block
			e.write(name, block)
		}
	}
}

// target returns the name of the file that a block writes directly in the working directory.
// If the block does something else, or is invalid, target deals with that and reports false.
func (e *evaluation) target(b generateBlock) (name string, writes bool) {
	u, name := e.unit, filepath.Clean(filepath.FromSlash(b.path))
	switch {
	case !b.known || b.path == "":
		if b.path != "" && !configs.IsConfigFile(filepath.Base(name)) {
			break
		}
		u.markUnknown(name)
		if b.known {
			e.obstruct(b.header, "%s has no path", b.title())
		} else {
			e.obstructBy(b.title(), b.unknown)
		}
	case !slices.Contains([]string{overwrite, overwriteSigned, keep, refuse}, b.ifExists):
		e.obstruct(b.ifExistsRange, "%s has no valid if_exists", b.title())
		message := fmt.Sprintf("if_exists is %q, which Terragrunt refuses", b.ifExists)
		if b.ifExists == "" {
			message = fmt.Sprintf("the generate block %q has no if_exists, which Terragrunt requires", b.label)
		}
		e.report(Fault{
			Severity: finding.Error, Range: b.ifExistsRange, Subject: "if_exists " + b.label, Message: message,
			Help: `Set it to "overwrite_terragrunt", "overwrite", "skip" or "error".`,
		})
	case e.isHooked(name):
	case b.disabled:
		e.remove(name, b)
	case name == filepath.Base(name):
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
			file, _ := e.read(path)
			return file
		}
	}
	return nil
}

func (e *evaluation) remove(name string, b generateBlock) {
	existing := e.copied(name)
	if existing == nil || b.ifDisabled != "remove" && b.ifDisabled != "remove_terragrunt" {
		return
	}
	if b.ifDisabled == "remove_terragrunt" && !remote.IsSigned(existing.Bytes) {
		e.reportExisting(b, name, existing, `if_disabled = "remove_terragrunt" removes only what Terragrunt wrote`,
			`Set if_disabled to "remove" or "skip".`)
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
	case b.ifExists == overwriteSigned && !remote.IsSigned(existing.Bytes):
		e.reportExisting(b, name, existing, `"overwrite_terragrunt" replaces only what Terragrunt wrote`, help)
	}
	if !configs.IsConfigFile(name) {
		return
	}
	file, obstacle := e.render(name, b)
	if file == nil {
		e.obstructBy(b.title(), obstacle)
	}
	e.unit.Generated = append(e.unit.Generated, Generated{
		Name: name, Header: b.header, Path: b.pathExpr, File: file, Replaces: existing != nil,
	})
}

func (e *evaluation) reportExisting(b generateBlock, name string, existing *vfs.File, reason, help string) {
	e.obstruct(b.pathRange, "%s meets an existing %s", b.title(), name)
	path := relative(e.repository, existing.Path)
	if e.isRemote(filepath.Dir(existing.Path)) {
		path = "the remote source's " + name
	}
	e.report(Fault{
		Severity: finding.Error, Range: b.pathRange, Subject: "exists " + path, SubjectIsPath: true, Help: help,
		Message: fmt.Sprintf("Terragrunt stops because %s exists, and %s", filepath.ToSlash(path), reason),
		Related: []finding.Related{
			{Message: fmt.Sprintf("this %s is copied into the working directory first", name), Range: existing.Line(1)},
			{Message: "the block", Range: b.header},
		},
	})
}

// checkSecondRun warns of a block that fails on the second run, because it may not replace the file that it wrote.
func (e *evaluation) checkSecondRun(name string, b generateBlock) {
	reason := `if_exists is "error"`
	if b.ifExists == overwriteSigned && b.unsigned && b.contents.known() && !remote.IsSigned(b.contents.text) {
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

// A generatedFile has the results of draft.file.
type generatedFile struct {
	once sync.Once
	file *vfs.File
	hole int
}

// render returns nil when too little of the text is known, and then the unknown part that is in the way.
func (e *evaluation) render(name string, b generateBlock) (*vfs.File, term) {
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
		whole.add(b.commentPrefix+remote.Signature+"\n", b.header)
	}
	whole.append(b.contents)
	if len(whole.origins) == 0 {
		whole.add("\n", b.header)
	}
	// Many units get the same text from one block. They share the file, so it is parsed once.
	path := filepath.Join(filepath.Dir(b.header.File.Path), cacheDir, whole.digest(), name)
	shared, _ := e.generatedFiles.LoadOrStore(path, &generatedFile{})
	generated := shared.(*generatedFile)
	generated.once.Do(func() { generated.file, generated.hole = whole.file(path, isJSON) })
	e.inputs.generated[path] = generated
	return generated.file, whole.obstacle(generated.hole)
}

// writeElsewhere handles a Terraform file that is not written directly in the working directory.
func (e *evaluation) writeElsewhere(path string, b generateBlock) {
	u := e.unit
	e.obstruct(b.pathRange, "%s writes into another directory", b.title())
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
	// A file that exists already is copied on the first run too.
	if name := filepath.Base(path); slices.Contains(u.copiedDirs(), dir) && !e.store.Has(dir, name) {
		e.report(Fault{
			Severity: finding.Warning, Range: b.pathRange, Subject: "late " + b.label,
			Message: name + " is written after its directory has been copied, so the first run does not see it",
			Help:    fmt.Sprintf("A relative path is written into the working directory:\n  path = %q", name),
		})
	}
}

// resolveCollision handles two blocks that write one file. Terragrunt runs them in an order that varies.
func (e *evaluation) resolveCollision(name string, first, second generateBlock) {
	replaces := func(b, other generateBlock) bool {
		return b.ifExists == overwrite || b.ifExists == overwriteSigned && !other.unsigned
	}
	yields := func(b, other generateBlock) bool { return b.ifExists == keep && replaces(other, b) }
	fails := func(b, other generateBlock) bool { return b.ifExists != keep && !replaces(b, other) }
	sameText := first.contents.known() && bytes.Equal(first.contents.text, second.contents.text)
	switch {
	case yields(second, first):
		return
	case yields(first, second):
		e.unit.dropGenerated(name)
		e.write(name, second)
		return
	case sameText && !fails(first, second) && !fails(second, first):
		return
	}
	both := fmt.Sprintf("the generate blocks %q and %q both write %s", first.label, second.label, name)
	fault := Fault{
		Severity: finding.Warning, Range: first.pathRange, Subject: "path " + name,
		Message: both + ", and the outcome varies from run to run",
		Help: `Give one of them another path. ` +
			`To replace an inherited block, use its label and merge_strategy = "deep".`,
		Related: []finding.Related{{Message: "the other block writes it too", Range: second.pathRange}},
	}
	if fails(first, second) && fails(second, first) {
		fault.Severity, fault.Message = finding.Error, both+", and neither may replace the other's file"
	}
	e.report(fault)
	if configs.IsConfigFile(name) {
		e.obstruct(first.pathRange, "two generate blocks write %s", name)
		e.unit.markUnknown(name)
	}
}

// backendOver handles remote_state writing a file that a generate block has written.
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
		Message: fmt.Sprintf("the generate block %q has no effect: remote_state writes %s afterwards",
			block.label, name),
		Help:    "Give one of them another path.",
		Related: []finding.Related{{Message: "the backend is written here", Range: backend.pathRange}},
	}
	if backend.ifExists == refuse || backend.ifExists == overwriteSigned && block.unsigned {
		fault.Severity = finding.Error
		fault.Message = fmt.Sprintf("remote_state may not replace %s, which the generate block %q writes first",
			name, block.label)
	}
	e.report(fault)
	e.obstruct(block.pathRange, "%s and remote_state both write %s", block.title(), name)
	e.unit.markUnknown(name)
}
