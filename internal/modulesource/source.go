// Package modulesource parses the source addresses of remote modules, and chooses a version as the engines do.
// It uses neither the network nor the disk.
package modulesource

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/tfwire/tfwire/internal/addrs"
)

// MaxLength is the length in bytes of the longest address that is parsed. It leaves room for a key in sshkey.
const MaxLength = 8 << 10

// A Kind is the way in which a package is downloaded.
type Kind int

// The kinds of source.
const (
	// Unsupported is a source that the engines can install and tfwire does not. Source.Scheme says which.
	Unsupported Kind = iota
	// Registry is a module in a registry, with or without Terragrunt's tfr://.
	Registry
	Git
	// Archive is an archive at an HTTP URL.
	Archive
	// HTTP is any other HTTP URL. Its answer names the real source.
	HTTP
)

// A Source is a parsed address of a remote module. Equal addresses give equal values.
type Source struct {
	Kind Kind
	// Package is equal for all spellings of a package, and holds no credential, version, ref or subdirectory.
	// For a registry it is HOST/NAMESPACE/NAME/SYSTEM.
	Package string
	// Ref is the tag, branch or commit of a Git source, or "" for the default branch.
	Ref string
	// Version is the version in a tfr:// address.
	Version string
	// Subdir is the module's directory in the package, with forward slashes, or "". It may be a pattern such as "*".
	Subdir string
	// Format is the ending of an Archive without its first dot, such as "tar.gz".
	Format string
	// Scheme is what makes a source Unsupported: "file", "absolute", "relative", "s3", "gcs", "hg" or "oci".
	Scheme string
	// GitPath is the path, as written, of a Git repository on this machine. Such a source is Unsupported.
	GitPath string

	// location is the URL of the package with its credentials, or the address of a registry's module as written.
	location string
	masked   string
}

// String returns the address as written, with its credentials masked.
func (s Source) String() string { return s.masked }

// Location returns where to download the package from: a URL with its whole query, or HOST/NAMESPACE/NAME/SYSTEM.
// It may hold credentials, so it must not be printed or stored.
func (s Source) Location() string { return s.location }

// Reason says why tfwire does not download an Unsupported source.
func (s Source) Reason() string {
	switch s.Scheme {
	case "absolute":
		return "tfwire does not fetch from an absolute path"
	case "relative":
		return "tfwire does not fetch from a relative path"
	case "file":
		return "tfwire does not fetch from file: addresses"
	}
	return "tfwire does not fetch " + s.Scheme + " sources"
}

// Reasons why an address is not that of a remote module.
var (
	ErrLocal   = errors.New("it is a local path")
	ErrTooLong = fmt.Errorf("the address is longer than tfwire's limit of %d bytes", MaxLength)
	ErrUnknown = errors.New("it is not the address of a registry's module, a repository or an archive")
)

var (
	localPath    = regexp.MustCompile(`^\.\.?([/\\]|$)`)
	absolutePath = regexp.MustCompile(`^([/\\]|[A-Za-z]:[/\\])`)
	forcedType   = regexp.MustCompile(`^([A-Za-z0-9]+)::(.+)$`)
	urlScheme    = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*)://`)
)

// Parse reads the source of a module call or a Terragrunt unit. The engine decides the default registry.
//
// Any text without "/" and "?" may stand for the user and the password of a URL, so a caller that cannot evaluate a
// token may put a placeholder there and still gets the right Package. An error never repeats a credential.
func Parse(address string, engine addrs.Engine) (Source, error) {
	switch {
	case len(address) > MaxLength:
		return Source{}, ErrTooLong
	case localPath.MatchString(address):
		return Source{}, ErrLocal
	case strings.ContainsFunc(address, unicode.IsControl):
		return Source{}, errors.New("the address has a control character")
	case absolutePath.MatchString(address):
		return Source{Scheme: "absolute", Package: Mask(address), masked: Mask(address)}, nil
	}
	packageAddress, subdir := splitSubdir(address)
	source, err := parsePackage(packageAddress, engine)
	if err != nil {
		return Source{}, err
	}
	source.Subdir = path.Join(source.Subdir, strings.TrimLeft(subdir, "/"))
	if source.Subdir == "." {
		source.Subdir = ""
	}
	if source.Subdir == ".." || strings.HasPrefix(source.Subdir, "../") || strings.Contains(source.Subdir, `\`) {
		return Source{}, errors.New("the directory after // is outside the package")
	}
	source.masked = Mask(address)
	return source, nil
}

// splitSubdir takes //DIR out of an address, and leaves its query.
func splitSubdir(address string) (packageAddress, subdir string) {
	beforeQuery, _, _ := strings.Cut(address, "?")
	start := 0
	if i := strings.Index(beforeQuery, "://"); i >= 0 {
		start = i + len("://")
	}
	rest, subdir, _ := strings.Cut(beforeQuery[start:], "//")
	return address[:start] + rest + address[len(beforeQuery):], subdir
}

func parsePackage(address string, engine addrs.Engine) (Source, error) {
	if source, ok := parseRegistry(address, engine); ok {
		return source, nil
	}
	forced := ""
	if match := forcedType.FindStringSubmatch(address); match != nil {
		forced, address = match[1], match[2]
	}
	implied, address, subdir := expandShorthand(address)
	scheme := ""
	if match := urlScheme.FindStringSubmatch(address); match != nil {
		scheme = strings.ToLower(match[1])
	}
	kind := cmp.Or(forced, implied, scheme)
	switch {
	case kind == "git" && (localPath.MatchString(address) || absolutePath.MatchString(address) || scheme == "file"):
		return parseGitPath(address), nil
	case absolutePath.MatchString(address):
		return unsupported("absolute", address), nil
	case scheme == "file" || strings.HasPrefix(address, "file:"):
		return unsupported("file", address), nil
	case kind == "file" || kind == "s3" || kind == "gcs" || kind == "hg" || kind == "oci":
		return unsupported(kind, address), nil
	case kind == "tfr" && scheme == "tfr":
		return parseTerragruntRegistry(address, engine)
	case kind == "git" && scheme != "":
		source, err := parseGit(address)
		source.Subdir = subdir
		return source, err
	case (kind == "http" || kind == "https") && (scheme == "http" || scheme == "https"):
		return parseHTTP(address)
	}
	return Source{}, ErrUnknown
}

func unsupported(scheme, address string) Source {
	withoutQuery, query, _ := strings.Cut(withoutUser(address), "?")
	values, _ := url.ParseQuery(query)
	return Source{Scheme: scheme, Package: scheme + "::" + withoutQuery + queryDigest(values)}
}

// expandShorthand turns an address without a scheme into a URL, and returns the type of source that it implies.
func expandShorthand(address string) (kind, expanded, subdir string) {
	beforeQuery, _, _ := strings.Cut(address, "?")
	query, parts := address[len(beforeQuery):], strings.Split(beforeQuery, "/")
	switch host := parts[0]; {
	case urlScheme.MatchString(address):
		return "", address, ""
	case (host == "github.com" || host == "bitbucket.org") && len(parts) >= 3:
		repository := strings.TrimSuffix(strings.Join(parts[:3], "/"), ".git")
		return "git", "https://" + repository + ".git" + query, strings.Join(parts[3:], "/")
	case strings.HasPrefix(host, "git@") && strings.Contains(host, ":"):
		return "git", scpToURL(address), ""
	case strings.HasSuffix(host, ".amazonaws.com"):
		return "s3", "https://" + address, ""
	case strings.HasSuffix(host, "googleapis.com"):
		return "gcs", "https://" + address, ""
	}
	return "", address, ""
}

// parseURL parses a URL without its user and password.
func parseURL(address string) (*url.URL, error) {
	parsed, err := url.Parse(withoutUser(address))
	if err != nil || parsed.Hostname() == "" || strings.HasPrefix(parsed.Host, "-") {
		return nil, errors.New("it is not a valid URL")
	}
	return parsed, nil
}

// hostAndPort returns a URL's host in lower case, with its port unless that is the usual one.
func hostAndPort(u *url.URL) string {
	usual := map[string]string{"http": ":80", "https": ":443", "ssh": ":22", "git": ":9418"}
	return strings.TrimSuffix(strings.ToLower(u.Host), usual[u.Scheme])
}
