package cloudinit

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/catalog"
)

// consumersTable has a row for each argument that takes user data, and for each label that it may carry.
// An argument is "name", "block.name" or "map[key]". A label is "key=value,value" in the same map; with
// no value, the row is for a map without that key. The next four columns give the Fate of each Encoding.
//
//go:embed consumers.tsv
var consumersTable string

// A Fate is what becomes of user data.
type Fate string

// The fates.
const (
	Read        Fate = "ok"
	Refused     Fate = "refused"
	FailsApply  Fate = "fails-apply"
	Undecodable Fate = "undecodable"
	Ignored     Fate = "ignored"
	OldImages   Fate = "old-images"
	// FailsDecode is the fate of RawGzip anywhere.
	FailsDecode Fate = "fails-decode"
)

// Deploys reports whether a machine is made all the same.
func (f Fate) Deploys() bool { return f != Refused && f != FailsApply && f != FailsDecode }

// An Inlet is an argument that takes user data.
type Inlet struct {
	// Block is the nested block that has the argument, and Key the item of the argument's map. Either may be "".
	Block, Argument, Key string
	// LabelKey is the item of that map that names the encoding, or "".
	LabelKey string

	sources  []string
	spelt    string
	readings []reading
}

// A reading is how an inlet takes data under some labels.
type reading struct {
	labels []string
	fates  map[Encoding]Fate
}

func (i *Inlet) String() string {
	return strings.NewReplacer("[", `["`, "]", `"]`).Replace(i.spelt)
}

// fate is "" for an unknown encoding or label.
func (i *Inlet) fate(e Encoding, label string) Fate {
	if e == RawGzip {
		return FailsDecode
	}
	for _, r := range i.readings {
		if slices.Contains(r.labels, label) {
			return r.fates[e]
		}
	}
	return ""
}

// labelFor returns a label under which data is read, or "".
func (i *Inlet) labelFor(e Encoding) string {
	for _, r := range i.readings {
		if r.fates[e] == Read {
			return r.labels[0]
		}
	}
	return ""
}

// inlets is keyed by resource type.
var inlets = sync.OnceValue(func() map[string][]*Inlet {
	byType := map[string][]*Inlet{}
	for row := range catalog.Rows(consumersTable) {
		resourceType, argument := row[1], row[2]
		labelKey, labels, _ := strings.Cut(row[3], "=")
		at := slices.IndexFunc(byType[resourceType], func(i *Inlet) bool { return i.spelt == argument })
		if at < 0 {
			inlet := &Inlet{sources: strings.Split(row[0], ","), spelt: argument, LabelKey: labelKey}
			inlet.Argument, inlet.Key, _ = strings.Cut(strings.TrimSuffix(argument, "]"), "[")
			if block, name, nested := strings.Cut(inlet.Argument, "."); nested {
				inlet.Block, inlet.Argument = block, name
			}
			at, byType[resourceType] = len(byType[resourceType]), append(byType[resourceType], inlet)
		}
		inlet := byType[resourceType][at]
		inlet.readings = append(inlet.readings, reading{strings.Split(labels, ","), map[Encoding]Fate{
			Plain: Fate(row[4]), Base64: Fate(row[5]), GzipBase64: Fate(row[6]), Twice: Fate(row[7]),
		}})
	}
	return byType
})
