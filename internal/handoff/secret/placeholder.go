package secret

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// keyFileFields are the secret parts of a JSON key file. One without them only says where to get a token.
var keyFileFields = []string{"private_key", "client_secret", "refresh_token"}

// patterns is compiled on first use, since most runs meet no literal.
var patterns = sync.OnceValue(func() (p struct{ marked, telling, generic, path, armour *regexp.Regexp }) {
	// Brackets, and the marks of tools that fill in a value later.
	p.marked = regexp.MustCompile(`(?s)^(<.*>|\[.*\]|\{.*\}|\(.*\)|__.*__|%.*%|@.*@|#\{.*\}#?|\$[A-Z_][A-Z0-9_]*|\$\(.*\))$|<[\w -]{3,}>|\{\{.*\}\}|\$\{.*\}|\.\.\.|…|\*\*\*|(?i:xxxx)|^(op://|vault:|ref\+|ENC\[|arn:)`)
	p.telling = regexp.MustCompile(`(?i)mock|fake|dummy|example|sample|placeholder|change[ _-]?me|replace|redacted|your`)
	p.generic = regexp.MustCompile(`^(a|an|my|the|some|any|anything|no|not|none|null|unset|unused|used|needed|real|todo|tbd|foo|bar|baz|test|testing|local|stack|localstack|minioadmin|anonymous|` +
		`set|empty|default|required|invalid|disabled|na|fill|in|me|change|insert|enter|put|paste|goes|here|value|secret|access|key|id|token|password|api|app|client|private|session|auth|personal|` +
		`unknown|undefined|pending|yet|created|overridden|override|provided|by|via|from|to|be|tf|var|tfvars|env|environment|terraform|cloud|aws|azure|gcp|service|principal|account|xyz|abc)+$`)
	p.path = regexp.MustCompile(`^(~|\.\.?|[A-Za-z]:)[/\\]|^(/[a-z0-9_.-]+){2,}$|^/(home|Users|etc|run|var|opt|mnt|tmp)/|^[\w./\\ -]+\.(pem|key|json|crt|pfx|p12|p8|txt|ya?ml)$`)
	p.armour = regexp.MustCompile(`-----(BEGIN|END) [A-Z ]+-----`)
	return p
})

// isCredential reports whether a literal is the real thing for an argument: no placeholder and no path.
func isCredential(value string, argument *Argument) bool {
	const shortestKey = 100
	value = strings.TrimSpace(value)
	var keyFile map[string]json.RawMessage
	if strings.HasPrefix(value, "{") && json.Unmarshal([]byte(value), &keyFile) == nil {
		return slices.ContainsFunc(keyFileFields, func(field string) bool {
			var content string
			return json.Unmarshal(keyFile[field], &content) == nil && !isPlaceholder(content)
		})
	}
	if isPlaceholder(value) || patterns().path.MatchString(value) || argument.isNamedBy(value) {
		return false
	}
	return argument.Kind != PathOrKey || patterns().armour.MatchString(value) || len(value) >= shortestKey
}

func isPlaceholder(value string) bool {
	p := patterns()
	value = strings.TrimSpace(p.armour.ReplaceAllString(value, ""))
	plain := lettersAndDigits(value)
	return plain == "" || strings.Trim(plain, string([]rune(plain)[0])) == "" ||
		p.marked.MatchString(value) || p.telling.MatchString(value) || p.generic.MatchString(plain)
}

// isNamedBy reports whether a value only spells the name of the argument or of its environment variable, or a plain phrase about the provider.
func (a *Argument) isNamedBy(value string) bool {
	name := a.Name[strings.LastIndexByte(a.Name, '.')+1:]
	names := append([]string{name}, a.Environment...)
	for _, source := range a.sources {
		_, providerType, _ := strings.Cut(source, "/")
		if patterns().generic.MatchString(strings.Replace(lettersAndDigits(value), providerType, "", 1)) {
			return true
		}
		names = append(names, providerType+name, "my"+providerType+name)
	}
	return slices.ContainsFunc(names, func(name string) bool { return lettersAndDigits(name) == lettersAndDigits(value) })
}

func lettersAndDigits(value string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, value)
}
