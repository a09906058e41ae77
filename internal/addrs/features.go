package addrs

// A Feature is a part of the language that only some releases of the engines have.
type Feature int

// The features.
const (
	// ProviderSources is the source argument of an entry in required_providers.
	ProviderSources Feature = iota
	ConfigurationAliases
	MovedBlocks
	RemovedBlocks
	// RemovedLifecycle is a lifecycle block inside removed. Before it, OpenTofu's removed never destroys.
	RemovedLifecycle
	// ProviderForEach is for_each in a provider block, and instance keys in references to it.
	ProviderForEach
	// ModuleLifecycle is a lifecycle block, with enabled, in a module call.
	ModuleLifecycle
	ActionBlocks
	NamespaceUnderscores
	// VersionInTestFiles is a version argument in a provider block of a test file.
	VersionInTestFiles
	// FunctionAliases is an alias in the name of a provider function.
	FunctionAliases
	// MockSource and MockOverrideDuring are the arguments source and override_during of a mock_provider block.
	MockSource
	MockOverrideDuring
)

// firstReleases holds the release of each engine that brought a feature, or "" if none has it.
var firstReleases = map[Feature]struct{ terraform, openTofu string }{
	ProviderSources:      {"0.13.0", "0.13.0"},
	ConfigurationAliases: {"0.15.0", "0.15.0"},
	MovedBlocks:          {"1.1.0", "1.1.0"},
	RemovedBlocks:        {"1.7.0", "1.7.0"},
	RemovedLifecycle:     {"1.7.0", "1.10.0"},
	ProviderForEach:      {"", "1.9.0"},
	ModuleLifecycle:      {"", "1.11.0"},
	ActionBlocks:         {"1.14.0", ""},
	NamespaceUnderscores: {"1.16.0", ""},
	VersionInTestFiles:   {"", "1.6.0"},
	FunctionAliases:      {"", "1.7.0"},
	MockSource:           {"1.7.0", ""},
	MockOverrideDuring:   {"1.11.0", ""},
}

// FirstWith returns the engine's first release that has a feature, or "" if none has it.
func (e Engine) FirstWith(f Feature) string {
	return e.pick(firstReleases[f].terraform, firstReleases[f].openTofu)
}

// FirstRelease returns the oldest release of the engine that tfwire knows of.
func (e Engine) FirstRelease() string { return e.pick("0.11.0", "1.6.0") }

// Has reports whether any release of the engine has a feature.
func (e Engine) Has(f Feature) bool { return e.FirstWith(f) != "" }
