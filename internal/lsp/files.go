package lsp

import (
	"bytes"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A document is a file that is open in the editor.
type document struct {
	uri     documentURI
	version int
	// path has the links of its directory resolved. Unlike file.Path, it may itself be a link.
	path string
	file *vfs.File
	// lastValid is the last analysed text that had no syntax error, or nil.
	lastValid *vfs.File
}

// isNative reports whether a file is HCL in its native notation.
func isNative(path string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".hcl"}, filepath.Ext(path))
}

// parses reports whether a text for this document has no syntax error. A file that is not HCL never has one.
func (d *document) parses(file *vfs.File) bool {
	isHCL := isNative(d.path) || configs.IsConfigFile(filepath.Base(d.path))
	return !isHCL || file.Parse(syntax.DialectOf(d.path)).Fault == nil
}

// isValid reports whether the current text parses.
func (d *document) isValid() bool { return d.parses(d.file) }

// files translates between the client's URIs and unsaved text, and the resolved paths that a check uses.
type files struct {
	encoding encoding
	// documents is ordered by their last change, newest first. Through links, several can be the same file.
	documents []*document
	// spelt maps resolved directories to the paths by which the client knows them.
	spelt map[string]string
}

// learnDir notes how the client spells a directory and those above it, and returns it resolved.
func (f *files) learnDir(dir string) string {
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if resolved := vfs.ResolveLinks(above); f.spelt[resolved] == "" {
			f.spelt[resolved] = above
		}
	}
	return vfs.ResolveLinks(dir)
}

// open reports false for a document that is not a file, such as an untitled buffer.
func (f *files) open(uri documentURI, version int, content []byte) bool {
	path, ok := pathOf(uri)
	if !ok {
		return false
	}
	doc := &document{uri: uri, version: version, file: vfs.NewFile(vfs.ResolveLinks(path), content)}
	doc.path = filepath.Join(f.learnDir(filepath.Dir(path)), filepath.Base(path))
	f.setText(doc, content)
	if doc.isValid() {
		doc.lastValid = doc.file
	} else if saved, err := vfs.NewStore().Read(doc.file.Path); err == nil && doc.parses(saved) {
		doc.lastValid = saved
	}
	return true
}

func (f *files) setText(doc *document, content []byte) {
	switch {
	case bytes.Equal(content, doc.file.Bytes):
	case doc.lastValid != nil && isNative(doc.path):
		doc.file = doc.lastValid.Revised(content)
	default:
		doc.file = vfs.NewFile(doc.file.Path, content)
	}
	f.close(doc.uri)
	f.documents = slices.Insert(f.documents, 0, doc)
}

func (f *files) close(uri documentURI) {
	f.documents = slices.DeleteFunc(f.documents, func(doc *document) bool { return doc.uri == uri })
}

// document returns the document with a URI, or nil.
func (f *files) document(uri documentURI) *document {
	return f.first(func(doc *document) bool { return doc.uri == uri })
}

// at returns the document whose text stands for a file, or nil.
func (f *files) at(path string) *document {
	return f.first(func(doc *document) bool { return doc.file.Path == path })
}

func (f *files) first(matches func(*document) bool) *document {
	if i := slices.IndexFunc(f.documents, matches); i >= 0 {
		return f.documents[i]
	}
	return nil
}

func (f *files) overlay() vfs.Overlay {
	overlay := vfs.Overlay{}
	for _, doc := range slices.Backward(f.documents) {
		overlay[doc.file.Path] = doc.file
	}
	return overlay
}

// uri returns the name by which the client knows a file, or would.
func (f *files) uri(path string) documentURI {
	if doc := f.at(path); doc != nil {
		return doc.uri
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if spelt := f.spelt[dir]; spelt != "" {
			return uriOf(filepath.Join(spelt, path[len(dir):]))
		}
	}
	return uriOf(path)
}

// pathOf returns the path of a file URI. Other schemes, such as an untitled buffer's, have none.
func pathOf(uri documentURI) (string, bool) {
	parsed, err := url.Parse(string(uri))
	if err != nil || parsed.Scheme != "file" {
		return "", false
	}
	path := filepath.FromSlash(parsed.Path)
	if parsed.Host != "" && parsed.Host != "localhost" {
		path = `\\` + parsed.Host + path // a Windows share
		if filepath.VolumeName(path) == "" {
			return "", false
		}
	} else if len(path) > 1 && strings.HasSuffix(filepath.VolumeName(path[1:]), ":") {
		path = path[1:] // the slash before a Windows drive
	}
	return filepath.Clean(path), filepath.IsAbs(path)
}

func uriOf(path string) documentURI {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	if share, isShared := strings.CutPrefix(uri.Path, "//"); isShared {
		uri.Host, uri.Path, _ = strings.Cut(share, "/")
	}
	return documentURI(uri.String())
}
