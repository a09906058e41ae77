package modulesource

import (
	"regexp"
	"strings"

	"github.com/tfwire/tfwire/internal/credential"
)

// Hidden stands in for a credential.
const Hidden = "***"

// userOfURL matches a URL's user and password, as its second group.
var userOfURL = regexp.MustCompile(`^((?:[A-Za-z0-9]+::)?[A-Za-z][A-Za-z0-9+.-]*://)([^/?]*)@`)

func withoutUser(address string) string { return userOfURL.ReplaceAllString(address, "$1") }

// anyUser is like userOfURL, but for addresses that no engine takes as well: the scheme may be missing, and the
// password may have a slash or a question mark.
var anyUser = regexp.MustCompile(`^((?:[A-Za-z0-9]+::)?(?:[A-Za-z][A-Za-z0-9+.-]*://)?)([^/?]*|[^/?:@]*:\d*[^\d/:][^@]*)@`)

// Mask returns any address, valid or not, without its user, its password and the values of unknown parameters.
// An address past MaxLength is not shown.
func Mask(address string) string {
	if len(address) > MaxLength {
		return Hidden
	}
	if match := anyUser.FindStringSubmatch(address); match != nil && match[2] != "git" {
		address = match[1] + Hidden + "@" + address[len(match[0]):]
	}
	beforeQuery, query, found := strings.Cut(address, "?")
	if !found {
		return address
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		name, _, hasValue := strings.Cut(parameter, "=")
		switch {
		case credential.IsPlainParameter(name):
		case hasValue:
			parameters[i] = name + "=" + Hidden
		default:
			parameters[i] = Hidden
		}
	}
	return beforeQuery + "?" + strings.Join(parameters, "&")
}
