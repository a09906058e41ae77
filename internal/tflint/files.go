package tflint

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"github.com/tfwire/tfwire/internal/vfs"
)

// hostFiles has the inspected directory's files by their absolute paths, as tflint spells them.
type hostFiles map[string]hostFile

// A hostFile is tflint's text of a file: with the fixes so far, or with an editor's unsaved changes.
type hostFile struct {
	*vfs.File
	// name is what tflint calls the file.
	name string
	// disk is nil when the file cannot be read.
	disk []byte
}

func (f hostFile) changed() bool { return !bytes.Equal(f.Bytes, f.disk) }

func readHostFiles(runner tflint.Runner, workDir string) (hostFiles, error) {
	parsed, err := runner.GetFiles()
	if parsed == nil { // an error that comes with files is a syntax error, which the rules report
		return nil, err
	}
	files := hostFiles{}
	for name, file := range parsed {
		path := filepath.Join(workDir, name)
		disk, _ := os.ReadFile(path)
		files[path] = hostFile{File: vfs.NewFile(vfs.ResolveLinks(path), file.Bytes), name: name, disk: disk}
	}
	return files, nil
}

// hostFile returns the file of the inspected directory that has the same base name as a path.
func (i *inspection) hostFile(path string) hostFile {
	return i.files[filepath.Join(i.speltDir, filepath.Base(path))]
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

// dropMisnamed works around a bug in tflint's language server: it keeps open files by base name,
// and so gives the text of a/main.tf as that of b/main.tf.
func (b buffers) dropMisnamed(files hostFiles) {
	for path, file := range files {
		last, seen := b[filepath.Base(path)]
		if file.disk == nil || seen && last.Path != file.Path && bytes.Equal(last.Bytes, file.Bytes) {
			delete(files, path)
		} else {
			b[filepath.Base(path)] = file
		}
	}
}
