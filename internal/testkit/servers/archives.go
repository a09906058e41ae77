package servers

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// An Entry is a file of an archive. Its name is written as it is.
type Entry struct {
	Name, Content string
	// Link makes it a symbolic link to Content.
	Link bool
}

// Entries returns the files of a tree.
func Entries(tree cases.Tree) (entries []Entry) {
	for _, name := range tree.Names() {
		entries = append(entries, Entry{Name: name, Content: tree[name]})
	}
	return entries
}

// TarGz returns a .tar.gz.
func TarGz(t testing.TB, entries ...Entry) []byte {
	var archive bytes.Buffer
	writeTar(t, gzip.NewWriter(&archive), entries)
	return archive.Bytes()
}

// TarXz returns a .tar.xz.
func TarXz(t testing.TB, entries ...Entry) []byte {
	var archive bytes.Buffer
	compressed, err := xz.NewWriter(&archive)
	must(t, err)
	writeTar(t, compressed, entries)
	return archive.Bytes()
}

func writeTar(t testing.TB, compressed io.WriteCloser, entries []Entry) {
	archive := tar.NewWriter(compressed)
	for _, entry := range entries {
		if entry.Link {
			must(t, archive.WriteHeader(&tar.Header{Name: entry.Name, Mode: 0o777, Typeflag: tar.TypeSymlink, Linkname: entry.Content}))
			continue
		}
		must(t, archive.WriteHeader(&tar.Header{Name: entry.Name, Mode: 0o644, Size: int64(len(entry.Content))}))
		_, err := io.WriteString(archive, entry.Content)
		must(t, err)
	}
	must(t, archive.Close())
	must(t, compressed.Close())
}

// Zip returns a .zip.
func Zip(t testing.TB, entries ...Entry) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, entry := range entries {
		header := &zip.FileHeader{Name: entry.Name, Method: zip.Deflate}
		header.SetMode(0o644)
		if entry.Link {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		file, err := archive.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(file, entry.Content)
		must(t, err)
	}
	must(t, archive.Close())
	return content.Bytes()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
