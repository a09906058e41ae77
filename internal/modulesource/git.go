package modulesource

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

func parseGit(address string) (Source, error) {
	parsed, err := parseURL(address)
	if err != nil {
		return Source{}, err
	}
	switch parsed.Scheme {
	case "https", "http", "ssh", "git":
	default:
		return Source{}, errors.New("a Git address must start with https://, http://, ssh:// or git://")
	}
	if userLikeOption.MatchString(address) {
		return Source{}, errors.New("the user in an SSH address may not start with a hyphen")
	}
	ref := parsed.Query().Get("ref")
	if !isRef(ref) {
		return Source{}, errors.New("ref is not the name of a tag, a branch or a commit")
	}
	name := "git::" + hostAndPort(parsed) + "/" + repositoryPath(parsed.Path)
	return Source{Kind: Git, Package: name, Ref: ref, location: address}, nil
}

// parseGitPath reads the path of a repository, or its file: URL.
func parseGitPath(address string) Source {
	location, query, _ := strings.Cut(address, "?")
	scheme := "file"
	switch {
	case localPath.MatchString(location):
		scheme = "relative"
	case absolutePath.MatchString(location):
		scheme = "absolute"
	}
	source := unsupported(scheme, address)
	if values, _ := url.ParseQuery(query); isRef(values.Get("ref")) {
		source.GitPath, source.Ref = strings.TrimPrefix(location, "file://"), values.Get("ref")
	}
	return source
}

var userLikeOption = regexp.MustCompile(`(?i)^ssh://\[?(-|%2d)`)

// notInRef matches what Git allows in no name, or would read as an option, a refspec or an expression.
var notInRef = regexp.MustCompile(`^[-+/]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/$`)

func isRef(ref string) bool { return !notInRef.MatchString(ref) }

func repositoryPath(urlPath string) string {
	return strings.TrimSuffix(strings.Trim(urlPath, "/"), ".git")
}

// scpToURL turns [USER@]HOST:PATH into a URL.
func scpToURL(address string) string {
	host, path, _ := strings.Cut(address, ":")
	return "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
}

// Repository returns a name that is equal for all addresses of a Git repository, whatever their protocol, user, port
// and case. It takes a source or the URL of a Git remote, and returns "" for a path or anything else.
func Repository(address string) string {
	address, _ = splitSubdir(strings.TrimPrefix(address, "git::"))
	_, address, _ = expandShorthand(address)
	if host, _, _ := strings.Cut(address, "/"); !urlScheme.MatchString(address) && strings.Contains(host, ":") {
		address = scpToURL(address)
	}
	parsed, err := parseURL(address)
	if err != nil || parsed.Scheme == "file" {
		return ""
	}
	name := strings.ToLower(parsed.Hostname() + "/" + repositoryPath(parsed.Path))
	// These hosts give SSH a name of its own.
	if rest, found := strings.CutPrefix(name, "ssh.dev.azure.com/v3/"); found {
		return "dev.azure.com/" + rest
	}
	if rest, found := strings.CutPrefix(name, "ssh.github.com/"); found {
		return "github.com/" + rest
	}
	return strings.Replace(name, "/_git/", "/", 1)
}

// Repository returns the name of a Git source's repository, as the function Repository does, or "" for another kind.
func (s Source) Repository() string {
	if s.Kind != Git {
		return ""
	}
	return Repository(s.location)
}
