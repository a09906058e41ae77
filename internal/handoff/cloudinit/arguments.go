package cloudinit

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/catalog"
)

// argumentsTable has a row for each resource argument that takes user data: "name", "block.name" or "map[key]".
// Some maps declare the encoding under another key, and have a row for each "key=value,value" that they accept,
// and one with no value for a map without that key. The next four columns give the Outcome of each Encoding.
//
//go:embed arguments.tsv
var argumentsTable string

// An Outcome is what becomes of user data. It is "" if that is not known.
type Outcome string

// The outcomes.
const (
	Read        Outcome = "ok"
	Refused     Outcome = "refused"      // by the provider
	FailsApply  Outcome = "fails-apply"  // the cloud's API refuses it
	Undecodable Outcome = "undecodable"  // cloud-init fails at boot
	Ignored     Outcome = "ignored"      // by cloud-init
	OldImages   Outcome = "old-images"   // only old releases of cloud-init ignore it
	FailsDecode Outcome = "fails-decode" // base64decode fails on gzipped data
)

// Deploys reports whether the machine is created all the same.
func (o Outcome) Deploys() bool { return o != Refused && o != FailsApply && o != FailsDecode }

// An Argument is an argument of a resource type that takes user data.
type Argument struct {
	// Block is the nested block that has the argument, or "". Key is set if the user data is one item of a map.
	Block, Name, Key string
	// EncodingKey is the key of that map that declares the encoding, or "".
	EncodingKey string

	sources  []string
	path     string
	readings []reading
}

// A reading is the outcome of each encoding when the EncodingKey has one of the declared values.
type reading struct {
	declared []string
	outcomes map[Encoding]Outcome
}

func (a *Argument) String() string {
	return strings.NewReplacer("[", `["`, "]", `"]`).Replace(a.path)
}

func (a *Argument) outcome(e Encoding, declared string) Outcome {
	if e == RawGzip {
		return FailsDecode
	}
	for _, r := range a.readings {
		if slices.Contains(r.declared, declared) {
			return r.outcomes[e]
		}
	}
	return ""
}

// declarationFor returns a value of the EncodingKey under which the encoding is read, or "".
func (a *Argument) declarationFor(e Encoding) string {
	for _, r := range a.readings {
		if r.outcomes[e] == Read {
			return r.declared[0]
		}
	}
	return ""
}

// userDataArguments is keyed by resource type.
var userDataArguments = sync.OnceValue(func() map[string][]*Argument {
	byType := map[string][]*Argument{}
	for _, row := range catalog.Rows(argumentsTable) {
		resourceType, path := row[1], row[2]
		key, declared, _ := strings.Cut(row[3], "=")
		at := slices.IndexFunc(byType[resourceType], func(a *Argument) bool { return a.path == path })
		if at < 0 {
			a := &Argument{sources: strings.Split(row[0], ","), path: path, EncodingKey: key}
			a.Name, a.Key, _ = strings.Cut(strings.TrimSuffix(path, "]"), "[")
			if block, name, nested := strings.Cut(a.Name, "."); nested {
				a.Block, a.Name = block, name
			}
			at = len(byType[resourceType])
			byType[resourceType] = append(byType[resourceType], a)
		}
		a := byType[resourceType][at]
		a.readings = append(a.readings, reading{strings.Split(declared, ","), map[Encoding]Outcome{
			Plain: Outcome(row[4]), Base64: Outcome(row[5]), GzipBase64: Outcome(row[6]), Twice: Outcome(row[7]),
		}})
	}
	return byType
})
