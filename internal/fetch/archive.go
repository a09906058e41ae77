package fetch

import (
	"archive/tar"
	"archive/zip"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"crypto"
	_ "crypto/md5" // for the parameter checksum, like the next three
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulikunitz/xz"

	"github.com/tfwire/tfwire/internal/modulesource"
)

// unpackDownload is the unpacker of an archive at a URL.
func (f *fetcher) unpackDownload(ctx context.Context, source modulesource.Source, scratch string, into *tree) (string, error) {
	address, taken := takeParameters(source.Location(), "archive", "checksum")
	response, err := f.web.getPackage(ctx, address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.ContentLength > f.Limits.Download {
		return "", tooLarge("the download", f.Limits.Download)
	}
	file, err := os.Create(filepath.Join(scratch, "archive"))
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := io.Copy(file, bounded(response.Body, "the download", f.Limits.Download))
	if err != nil {
		return "", f.web.explain(response.Request.URL.Host, err)
	}
	if err := verify(io.NewSectionReader(file, 0, size), taken.Get("checksum")); err != nil {
		return "", err
	}
	if err := unpackArchive(ctx, io.NewSectionReader(file, 0, size), source.Format, into); err != nil {
		return "", fmt.Errorf("cannot unpack it as %s: %w", source.Format, err)
	}
	return "", nil
}

// verify compares content with a checksum of the form [TYPE:]HEX, whose length tells the type.
// The form file:URL would need another download, and is not checked.
func verify(content io.Reader, checksum string) error {
	if checksum == "" || strings.HasPrefix(checksum, "file:") {
		return nil
	}
	wanted := checksum[strings.Index(checksum, ":")+1:]
	for _, kind := range []crypto.Hash{crypto.MD5, crypto.SHA1, crypto.SHA256, crypto.SHA512} {
		if hex.EncodedLen(kind.Size()) != len(wanted) {
			continue
		}
		sum := kind.New()
		if _, err := io.Copy(sum, content); err != nil || strings.EqualFold(hex.EncodeToString(sum.Sum(nil)), wanted) {
			return err
		}
	}
	return errors.New("the download does not have the checksum that its address gives")
}

// unpackArchive makes no links. Like the engines it takes one for a plain file: empty from tar, and with the
// target's name as its content from zip.
func unpackArchive(ctx context.Context, archive *io.SectionReader, format string, into *tree) (err error) {
	var plain io.Reader
	switch format {
	case "zip":
		return unpackZip(ctx, archive, into)
	case "tar.gz", "tgz":
		plain, err = gzip.NewReader(archive)
	case "tar.xz", "txz":
		plain, err = xz.NewReader(archive)
	default:
		plain = bzip2.NewReader(archive)
	}
	if err != nil {
		return err
	}
	return unpackTar(bounded(untilDone{ctx, plain}, "the unpacked package", into.limits.Unpacked), into)
}

func unpackTar(plain io.Reader, into *tree) error {
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, plain) // the compression's checksum comes last
			return err
		case err != nil:
			return err
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		isDir := header.FileInfo().IsDir()
		name, err := into.add(header.Name, isDir, header.Size)
		if err == nil && !isDir && isRead(name) {
			err = into.write(name, header.Size, archive)
		}
		if err != nil {
			return err
		}
	}
}

func unpackZip(ctx context.Context, content *io.SectionReader, into *tree) error {
	// The whole index goes into memory before any entry can be counted.
	const bytesPerEntry, searchForIndex = 256, 1 << 20
	metered := &meteredFile{content, int64(into.limits.Entries)*bytesPerEntry + searchForIndex, into.tooManyEntries()}
	archive, err := zip.NewReader(metered, content.Size())
	if err != nil {
		return err
	}
	metered.left = math.MaxInt64
	for _, file := range archive.File {
		info := file.FileInfo()
		name, err := into.add(file.Name, info.IsDir(), info.Size())
		if err != nil {
			return err
		}
		if info.IsDir() || !isRead(name) {
			continue
		}
		plain, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(into.write(name, info.Size(), untilDone{ctx, plain}), plain.Close()); err != nil {
			return err
		}
	}
	return nil
}

// A meteredFile fails once a number of bytes has been read from it.
type meteredFile struct {
	file io.ReaderAt
	left int64
	err  error
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= int64(len(p)); m.left < 0 {
		return 0, m.err
	}
	return m.file.ReadAt(p, offset)
}

// untilDone stops a slow decompression when its context ends.
type untilDone struct {
	ctx context.Context
	io.Reader
}

func (u untilDone) Read(p []byte) (int, error) {
	if err := context.Cause(u.ctx); err != nil {
		return 0, err
	}
	return u.Reader.Read(p)
}
