package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
)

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
