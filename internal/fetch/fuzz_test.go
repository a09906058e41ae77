package fetch

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/servers"
	"github.com/tfwire/tfwire/internal/vfs"
)

// FuzzArchive wants nothing written outside the package, no link, and no more than the limits, whatever the bytes.
// It compresses a tar itself, since few changes to compressed bytes would get past the checksum.
func FuzzArchive(f *testing.F) {
	for _, entries := range [][]servers.Entry{
		{{Name: "main.tf", Content: "# a\n"}, {Name: "sub/a.tf"}},
		{{Name: "../a.tf"}}, {{Name: "/a.tf"}}, {{Name: `sub\..\..\a.tf`}},
		{{Name: "up", Content: "..", Link: true}, {Name: "up/a.tf"}},
		{{Name: "a.tf"}, {Name: "a.tf/b.tf"}, {Name: ".git/a.tf"}},
	} {
		f.Add(servers.Zip(f, entries...))
		plain, _ := gzip.NewReader(bytes.NewReader(servers.TarGz(f, entries...)))
		tar, _ := io.ReadAll(plain)
		f.Add(tar)
	}
	limits := Limits{Unpacked: 1 << 20, Kept: 1 << 10, Entries: 8}
	f.Fuzz(func(t *testing.T, content []byte) {
		var compressed bytes.Buffer
		writer, _ := gzip.NewWriterLevel(&compressed, gzip.NoCompression)
		_, _ = writer.Write(content)
		_ = writer.Close()
		for format, archive := range map[string][]byte{"zip": content, "tgz": compressed.Bytes(), "tbz2": content} {
			top := t.TempDir()
			dir := filepath.Join(top, "package")
			into, err := newTree(dir, limits)
			if err != nil {
				t.Fatal(err)
			}
			failed := unpackArchive(t.Context(), io.NewSectionReader(bytes.NewReader(archive), 0, int64(len(archive))), format, into) != nil
			_ = into.root.Close()
			var entries int
			var size int64
			_ = filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
				switch {
				case path == top || path == dir:
					return nil
				case err != nil || !vfs.Within(dir, path) || !info.IsDir() && (!info.Mode().IsRegular() || !isRead(info.Name())):
					t.Fatalf("%s: wrote %s (%v)", format, path, err)
				case !info.IsDir():
					size += info.Size()
				}
				entries++
				return nil
			})
			if entries > limits.Entries || size > limits.Kept && !failed {
				t.Errorf("%s: wrote %d entries and %d bytes", format, entries, size)
			}
		}
	})
}
