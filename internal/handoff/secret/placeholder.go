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

// These are compiled on first use, since most runs meet no literal.
var (
	// toFillIn matches brackets, and the marks of tools that fill in a value later.
	toFillIn = lazyRegexp(`(?s)^(<.*>|\[.*\]|\{.*\}|\(.*\)|__.*__|%.*%|@.*@|#\{.*\}#?|\$[A-Z_][A-Z0-9_]*|\$\(.*\))$|` +
		`<[\w -]{3,}>|\{\{.*\}\}|\$\{.*\}|\.\.\.|…|\*\*\*|(?i:xxxx)|^(op://|vault:|ref\+|ENC\[|arn:)`)
	fakeWord = lazyRegexp(`(?i)mock|fake|dummy|example|sample|placeholder|change[ _-]?me|replace|redacted|your`)
	// onlyCommonWords matches a value that is made of these words and nothing else.
	onlyCommonWords = lazyRegexp(`^(a|an|my|the|some|any|anything|no|not|none|null|unset|unused|used|needed|real|` +
		`todo|tbd|foo|bar|baz|test|testing|local|stack|localstack|minioadmin|anonymous|set|empty|default|required|` +
		`invalid|disabled|na|fill|in|me|change|insert|enter|put|paste|goes|here|value|secret|access|key|id|token|` +
		`password|api|app|client|private|session|auth|personal|unknown|undefined|pending|yet|created|overridden|` +
		`override|provided|by|via|from|to|be|tf|var|tfvars|env|environment|terraform|cloud|aws|azure|gcp|service|` +
		`principal|account|xyz|abc)+$`)
	filePath = lazyRegexp(`^(~|\.\.?|[A-Za-z]:)[/\\]|^(/[a-z0-9_.-]+){2,}$|^/(home|Users|etc|run|var|opt|mnt|tmp)/|` +
		`^[\w./\\ -]+\.(pem|key|json|crt|pfx|p12|p8|txt|ya?ml)$`)
	// variableName matches the name of an environment variable for a credential, and phrase plain words that end so.
	variableName = lazyRegexp(`^([A-Z]+[0-9]?_)+(TOKEN|SECRET|PASSWORD|KEY|PAT)$`)
	phrase       = lazyRegexp(`^((?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12})[ _-])+(?i:token|secret|password|key)([ _-](?i:here))?$`)
	pemBoundary  = lazyRegexp(`-----(BEGIN|END) [A-Z ]+-----`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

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
	if isPlaceholder(value) || filePath().MatchString(value) || argument.isNamedBy(value) {
		return false
	}
	return argument.Kind != PathOrKey || pemBoundary().MatchString(value) || len(value) >= shortestKey
}

func isPlaceholder(value string) bool {
	value = strings.TrimSpace(pemBoundary().ReplaceAllString(value, ""))
	plain := lettersAndDigits(value)
	if plain == "" || strings.Trim(plain, string([]rune(plain)[0])) == "" {
		return true // at most one character, repeated
	}
	return toFillIn().MatchString(value) || fakeWord().MatchString(value) || onlyCommonWords().MatchString(plain) ||
		variableName().MatchString(value) || phrase().MatchString(value)
}

// isNamedBy reports whether a value only names the argument, its environment variable or its provider.
func (a *Argument) isNamedBy(value string) bool {
	name, plain := a.Name[strings.LastIndexByte(a.Name, '.')+1:], lettersAndDigits(value)
	names := append([]string{name}, a.Environment...)
	for _, source := range a.sources {
		_, providerType, _ := strings.Cut(source, "/")
		if onlyCommonWords().MatchString(strings.Replace(plain, providerType, "", 1)) {
			return true
		}
		names = append(names, providerType+name, "my"+providerType+name)
	}
	return slices.ContainsFunc(names, func(name string) bool { return lettersAndDigits(name) == plain })
}

func lettersAndDigits(value string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, value)
}
