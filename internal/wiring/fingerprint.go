package wiring

import (
	"hash/maphash"

	"github.com/tfwire/tfwire/internal/address"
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
	open    map[address.Slot]Fingerprint
	settled Fingerprint
}

// Fingerprint returns the fingerprint of the root's bindings.
func (r *Root) Fingerprint() Fingerprint {
	d := r.Top.demand()
	total := d.settled
	for slot, consumers := range d.open {
		total += consumers * endHash(r.Ends(slot))
	}
	return total
}

func endHash(b Binding) Fingerprint {
	type end struct {
		dir     string
		slot    address.Slot
		outcome Outcome
	}
	if b.Configuration != nil && !b.Configuration.HasSettings() {
		b.Outcome = Implicit
	}
	return hash(end{b.Module.Dir, b.Slot, b.Outcome})
}

func (m *Module) demand() *demand {
	if m.summed != nil {
		return m.summed
	}
	d := &demand{open: map[address.Slot]Fingerprint{}}
	for _, c := range m.Consumers {
		d.open[c.Slot] += hash(c.Address())
	}
	for _, call := range m.Calls {
		if call.To == nil {
			for _, pass := range call.Passes {
				d.open[pass.Takes()] += hash(call.Name) * hash(pass.Key.Local)
			}
			continue
		}
		// The directory goes in too, so that two calls in a row differ from the same two in reverse.
		below, factor := call.To.demand(), hash([2]string{m.Dir, call.Name})
		d.settled += factor * below.settled
		for slot, consumers := range below.open {
			if step := call.Step(slot); step.Continues {
				d.open[step.Slot] += factor * consumers
			} else {
				d.settled += factor * consumers * endHash(step.End)
			}
		}
	}
	m.summed = d
	return d
}
