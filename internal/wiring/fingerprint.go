package wiring

import (
	"hash/maphash"

	"github.com/tfwire/tfwire/internal/addrs"
)

// A Fingerprint stands for which configuration serves each resource of a root, on every path to it.
// It can be compared within one process only.
type Fingerprint uint64

var fingerprintSeed = maphash.MakeSeed()

func hash[T comparable](value T) Fingerprint {
	return Fingerprint(maphash.Comparable(fingerprintSeed, value)) | 1
}

// A demand stands for the resources in and below a module. It is a sum of one hash for each resource, multiplied by
// one for each call on the way to it, so one value covers every path and none has to be walked.
type demand struct {
	// open holds those whose configuration the module's callers decide; settled the others.
	open    map[addrs.ProviderConfigKey]Fingerprint
	settled Fingerprint
}

// Fingerprint returns the fingerprint of the root's bindings.
func (r *Root) Fingerprint() Fingerprint {
	d := r.RootModule.demand()
	total := d.settled
	for key, resources := range d.open {
		total += resources * endHash(r.Binding(key))
	}
	return total
}

func endHash(b Binding) Fingerprint {
	type end struct {
		dir  string
		key  addrs.ProviderConfigKey
		kind BindingKind
	}
	if b.ProviderConfig != nil && !b.ProviderConfig.HasArguments() {
		b.Kind = Implicit
	}
	return hash(end{b.Module.Dir, b.Key, b.Kind})
}

func (m *Module) demand() *demand {
	if m.summed != nil {
		return m.summed
	}
	d := &demand{open: map[addrs.ProviderConfigKey]Fingerprint{}}
	for _, r := range m.Resources {
		d.open[r.ProviderKey] += hash(r.Address())
	}
	for _, call := range m.Calls {
		if call.To == nil {
			for _, passed := range call.PassedProviders {
				d.open[passed.ParentKey()] += hash(call.Name) * hash(passed.InChild.LocalProviderConfig)
			}
			continue
		}
		// The directory goes in too, so that two calls in a row differ from the same two in reverse.
		below, factor := call.To.demand(), hash([2]string{m.Dir, call.Name})
		d.settled += factor * below.settled
		for key, resources := range below.open {
			if step := call.Step(key); step.Continues {
				d.open[step.Key] += factor * resources
			} else {
				d.settled += factor * resources * endHash(step.End)
			}
		}
	}
	m.summed = d
	return d
}
