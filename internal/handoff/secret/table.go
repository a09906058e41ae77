package secret

import (
	_ "embed"
	"path"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/catalog"
)

// argumentsTable has a row for each argument of a provider block that takes a credential.
//
//go:embed arguments.tsv
var argumentsTable string

// A Kind says what an argument holds.
type Kind string

// The kinds.
const (
	Value Kind = "value"
	// ValueViaFile is a Value whose environment variable names a file that holds it.
	ValueViaFile Kind = "value-via-file"
	// PathOrKey takes a file's name as well as its content.
	PathOrKey Kind = "path-or-key"
)

// An Argument is a setting that takes a credential.
type Argument struct {
	// Name has a dot after each block or object that holds the argument.
	Name string
	Kind Kind
	// Environment lists the variables that the provider reads in its place.
	Environment []string

	sources []string
}

// arguments is keyed by the provider's type, since a twin's credentials are concealed too.
var arguments = sync.OnceValue(func() map[string][]*Argument {
	byType := map[string][]*Argument{}
	for row := range catalog.Rows(argumentsTable) {
		a := &Argument{Name: row[1], Kind: Kind(row[2]), sources: strings.Split(row[0], ",")}
		if row[3] != "" {
			a.Environment = strings.Split(row[3], ",")
		}
		for _, source := range a.sources {
			byType[path.Base(source)] = append(byType[path.Base(source)], a)
		}
	}
	return byType
})
