package modulesource

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/tfwire/tfwire/internal/credential"
)

// formats lists the endings by which the engines know an archive.
var formats = []string{"zip", "tar.gz", "tgz", "tar.bz2", "tbz2", "tar.tbz2", "tar.xz", "txz"}

func parseHTTP(address string) (Source, error) {
	parsed, err := parseURL(address)
	if err != nil {
		return Source{}, err
	}
	query := parsed.Query()
	source := Source{Kind: HTTP, location: address}
	for _, format := range formats {
		if query.Get("archive") == format || !query.Has("archive") && strings.HasSuffix(parsed.Path, "."+format) {
			source.Kind, source.Format = Archive, format
		}
	}
	query.Del("archive")
	source.Package = parsed.Scheme + "://" + hostAndPort(parsed) + parsed.EscapedPath() + queryDigest(query)
	return source, nil
}

// queryDigest stands for the parameters that may choose a package. It is a hash, since any of them may be a secret.
func queryDigest(query url.Values) string {
	choosing := url.Values{}
	for name, values := range query {
		if !grantsAccess(name) {
			choosing[name] = values
		}
	}
	if len(choosing) == 0 {
		return ""
	}
	sum := sha256.Sum256([]byte(choosing.Encode()))
	return fmt.Sprintf("?%x", sum[:12])
}

// grantsAccess reports whether a parameter is a token or a part of a signature.
func grantsAccess(name string) bool {
	name = strings.ToLower(name)
	signed := strings.HasPrefix(name, "x-amz-") || strings.HasPrefix(name, "x-goog-")
	return signed || name == "sig" || name == "signature" || name == "expires" || credential.IsName(name)
}
