package fetch

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/modulesource"
)

// secrets keeps credentials out of the causes of failures, which quote Git, SSH and Go's HTTP client.
type secrets struct{ known sync.Map }

func (s *secrets) add(secret string) {
	const shortest = 6 // a shorter one would recur by chance
	if len(secret) >= shortest {
		s.known.Store(secret, true)
	}
}

// addFrom adds the password of a URL, or else its user, which is then a token.
func (s *secrets) addFrom(address string) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil || parsed.Scheme == "ssh" {
		return
	}
	secret, hasPassword := parsed.User.Password()
	if !hasPassword {
		secret = parsed.User.Username()
	}
	s.add(secret)
}

var anyURL = regexp.MustCompile(`[A-Za-z][A-Za-z0-9+.-]*://[^\s'"]*[^\s'":,]`)

// mask also covers URLs that tfwire never saw, such as one that the user's insteadOf has given a token.
func (s *secrets) mask(message string) string {
	message = anyURL.ReplaceAllStringFunc(message, modulesource.Mask)
	for secret := range s.known.Range {
		message = strings.ReplaceAll(message, secret.(string), modulesource.Hidden)
	}
	return message
}
