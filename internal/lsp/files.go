package lsp

import (
	"bytes"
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
	// member is its path in its module. Unlike file.Path, it may be a link.
	member string
	file   *vfs.File
	// good is the last text that was analysed and parsed, or nil.
	good *vfs.File
}

// isNative reports whether a file is HCL in its native notation.
func isNative(path string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".hcl"}, filepath.Ext(path))
}

// parses reports whether a text is sound for this document. What is not HCL always is.
func (d *document) parses(file *vfs.File) bool {
	switch name := filepath.Base(d.member); {
	case isNative(name):
		return file.Parse(syntax.Native).Fault == nil
	case configs.IsConfigFile(name) && strings.HasSuffix(name, ".json"):
		return file.Parse(syntax.JSON).Fault == nil
	}
	return true
}

// sound reports whether the document parses as it stands.
func (d *document) sound() bool { return d.parses(d.file) }

// files joins the client's view, of URIs and unsaved text, to that of the check, of resolved paths.
type files struct {
	encoding  encoding
	documents map[documentURI]*document
	// byPath holds the documents of each file, the one that changed last first. Through links there can be several.
	byPath map[string][]*document
	// spelt maps resolved directories to the paths by which the client knows them.
	spelt map[string]string
}

func newFiles() *files {
	return &files{encoding: utf16Units, documents: map[documentURI]*document{}, byPath: map[string][]*document{}, spelt: map[string]string{}}
}

// learnDir notes how the client spells a directory and those above it, and returns it resolved.
func (f *files) learnDir(dir string) string {
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if resolved := resolve(above); f.spelt[resolved] == "" {
			f.spelt[resolved] = above
		}
	}
	return resolve(dir)
}

// open reports false for a document that is no file.
func (f *files) open(uri documentURI, version int, content []byte) bool {
	path, ok := pathOf(uri)
	if !ok {
		return false
	}
	f.close(uri)
	doc := &document{uri: uri, version: version, member: filepath.Join(f.learnDir(filepath.Dir(path)), filepath.Base(path))}
	doc.file = vfs.NewFile(resolve(path), content)
	f.documents[uri] = doc
	f.setText(doc, content)
	if doc.good = doc.file; !doc.sound() {
		doc.good = savedIfGood(doc)
	}
	return true
}

func savedIfGood(doc *document) *vfs.File {
	if saved, err := vfs.NewStore().Read(doc.file.Path); err == nil && doc.parses(saved) {
		return saved
	}
	return nil
}

func (f *files) setText(doc *document, content []byte) {
	switch {
	case bytes.Equal(content, doc.file.Bytes):
	case doc.good != nil && isNative(doc.member):
		doc.file = doc.good.Revised(content)
	default:
		doc.file = vfs.NewFile(doc.file.Path, content)
	}
	f.byPath[doc.file.Path] = slices.Insert(f.others(doc), 0, doc)
}

func (f *files) others(doc *document) []*document {
	return slices.DeleteFunc(f.byPath[doc.file.Path], func(other *document) bool { return other == doc })
}

func (f *files) close(uri documentURI) {
	if doc := f.documents[uri]; doc != nil {
		delete(f.documents, uri)
		if f.byPath[doc.file.Path] = f.others(doc); len(f.byPath[doc.file.Path]) == 0 {
			delete(f.byPath, doc.file.Path)
		}
	}
}

// at returns the document whose text stands for a file, or nil.
func (f *files) at(path string) *document {
	if open := f.byPath[path]; len(open) > 0 {
		return open[0]
	}
	return nil
}

func (f *files) overlay() vfs.Overlay {
	overlay := vfs.Overlay{}
	for path := range f.byPath {
		overlay[path] = f.at(path).file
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
