package catalog

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
)

var (
	//go:embed data/usage.tsv
	usageTable string
	//go:embed data/text_only.tsv
	textOnlyTable string

	usageRows    = sync.OnceValue(func() [][]string { return Rows(usageTable) })
	textOnlyRows = sync.OnceValue(func() [][]string { return Rows(textOnlyTable) })
)

// Usage is what is known of how a provider is used. The zero Usage says nothing.
type Usage struct {
	// NeedsNoSettings is set when an empty configuration works as well as any.
	NeedsNoSettings bool
	// NeedsProviderBlock is set when the provider finds nothing to talk to by itself, unless the environment tells it.
	NeedsProviderBlock bool
	// RequiredBlock is a nested block without which a configuration fails, or "".
	RequiredBlock string
	// Since is the version from which those two hold, or "".
	Since string
	// Instead says what to use in the place of an archived provider, or is "".
	Instead string
}

// UsageOf returns what is known of how a provider is used.
func UsageOf(p addrs.Provider) Usage {
	source := Current(p)
	for _, row := range usageRows() {
		if row[0] != source {
			continue
		}
		usage := Usage{NeedsNoSettings: row[1] == "none", NeedsProviderBlock: row[1] == "block", Instead: row[2], Since: row[3]}
		if !usage.NeedsNoSettings && !usage.NeedsProviderBlock {
			usage.RequiredBlock = row[1]
		}
		return usage
	}
	return Usage{}
}

// OnlyRendersText reports whether a data source gives the same result whatever the settings of its provider.
// Forks count too, so only the provider's type is compared.
func OnlyRendersText(p addrs.Provider, dataSource string) bool {
	return slices.ContainsFunc(textOnlyRows(), func(row []string) bool {
		return row[1] == dataSource && strings.HasPrefix(p.Type, path.Base(row[0]))
	})
}
