package secret

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
)

// argumentsTable has a row for each argument of a provider block that takes a credential.
//
//go:embed arguments.tsv
var argumentsTable string

// A Kind says what an argument takes.
type Kind string

// The kinds.
const (
	Value Kind = "value"
	// ValueViaFile is a Value whose environment variable names a file with the value.
	ValueViaFile Kind = "value-via-file"
	// PathOrKey takes a file's name as well as its content.
	PathOrKey Kind = "path-or-key"
)

// An Argument is an argument of a provider block that takes a credential.
type Argument struct {
	// Name has a dot after each block or object round the argument.
	Name string
	Kind Kind
	// Environment lists the variables that the provider reads if the argument is absent.
	Environment []string

	sources []string
}

// arguments is keyed by the provider's type, not its source, so that the credentials of a fork are masked too.
var arguments = sync.OnceValue(func() map[string][]*Argument {
	byType := map[string][]*Argument{}
	for _, row := range catalog.Rows(argumentsTable) {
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

func (a *Argument) String() string { return a.Name }

// belongsTo reports whether this is the argument's provider, and not another of the same type.
// A hashicorp/NAME that does not exist counts as the provider that people mean by NAME.
func (a *Argument) belongsTo(provider addrs.Provider) bool {
	if meant := catalog.Candidates(provider.Type); catalog.Missing(provider) && len(meant) == 1 {
		return slices.Contains(a.sources, meant[0])
	}
	return slices.Contains(a.sources, catalog.Current(provider))
}
