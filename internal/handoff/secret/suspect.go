package secret

import (
	"github.com/tfwire/tfwire/internal/credential"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// suspectsIn returns the literals that go into an argument with a secret name, of any provider. They are only masked.
// The mask itself sees those that are written beside such a name, but cannot follow a local or a variable.
func suspectsIn(m *wiring.Module, block *syntax.Block) []text.Range {
	s := search{visited: map[visit]bool{}, pieces: true}
	for argument := range block.AllAttributes() {
		if credential.IsProviderArgument(argument.Name) {
			s.follow(m, &argument.Value, nil)
		}
	}
	var suspects []text.Range
	for _, l := range s.found {
		if isSuspect(l.value) {
			suspects = append(suspects, l.at)
		}
	}
	return suspects
}

// InRendered returns the credentials in the text that a resource writes, so that their copies can be masked.
func InRendered(content string) []text.Range {
	file := &text.File{Bytes: []byte(content)}
	var suspects []text.Range
	for _, span := range credential.InCode(content) {
		if isSuspect(content[span.Start:span.End]) {
			suspects = append(suspects, file.Range(span.Start, span.End))
		}
	}
	return suspects
}

// isSuspect leaves out the values that may recur in names and sentences, which masking them would garble.
func isSuspect(value string) bool {
	return credential.LooksRandom(value) && !isPlaceholder(value) && !filePath().MatchString(value)
}
