package wiring

import (
	"hash/maphash"

	"github.com/tfwire/tfwire/internal/addrs"
)

// A Fingerprint stands for which configuration serves each consumer of a tree, on every path to it.
// It can be compared within one process only.
type Fingerprint uint64

var fingerprintSeed = maphash.MakeSeed()

func hash[T comparable](value T) Fingerprint {
	return Fingerprint(maphash.Comparable(fingerprintSeed, value)) | 1
}

// A demand sums the consumers at and below a module. Sums and products of hashes let one value
// stand for all paths through the module, so none is walked.
type demand struct {
	// open is what each of the module's slots has to serve; settled is what is bound already.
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
		dir     string
		slot    addrs.ProviderConfigKey
		outcome BindingKind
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
	for _, c := range m.Resources {
		d.open[c.ProviderKey] += hash(c.Address())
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
