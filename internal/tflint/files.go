package tflint

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"github.com/tfwire/tfwire/internal/vfs"
)

// hostFiles holds the entry's files by their absolute paths, as tflint spells them.
type hostFiles map[string]hostFile

// A hostFile is tflint's text of a file: with the fixes so far, or with an editor's unsaved changes.
type hostFile struct {
	*vfs.File
	// name is tflint's.
	name string
	// disk is nil when the file cannot be read.
	disk []byte
}

func (f hostFile) changed() bool { return !bytes.Equal(f.Bytes, f.disk) }

func readHostFiles(runner tflint.Runner, start string) (hostFiles, error) {
	parsed, err := runner.GetFiles()
	if parsed == nil { // an error beside the files is one of syntax, for the rules to report
		return nil, err
	}
	files := hostFiles{}
	for name, file := range parsed {
		path := filepath.Join(start, name)
		disk, _ := os.ReadFile(path)
		files[path] = hostFile{File: vfs.NewFile(resolved(path), file.Bytes), name: name, disk: disk}
	}
	return files, nil
}

func (files hostFiles) overlay() vfs.Overlay {
	overlay := vfs.Overlay{}
	for _, file := range files {
		if file.changed() {
			overlay[file.Path] = file.File
		}
	}
	return overlay
}

// buffers remembers the last text of each base name, and the file that it belongs to.
type buffers map[string]hostFile

// dropStrays undoes a fault of tflint's language server: it keeps open files by base name,
// and so passes off the text of a/main.tf as b/main.tf.
func (b buffers) dropStrays(files hostFiles) {
	for path, file := range files {
		last, seen := b[filepath.Base(path)]
		if file.disk == nil || seen && last.Path != file.Path && bytes.Equal(last.Bytes, file.Bytes) {
			delete(files, path)
		} else {
			b[filepath.Base(path)] = file
		}
	}
}
