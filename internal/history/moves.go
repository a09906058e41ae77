package history

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An index has what is looked up in a module for each resource. It is built once, for all roots.
type index struct {
	resources      map[addrs.Step]*wiring.Resource
	calls          map[string]*wiring.Call
	moved, removed map[addrs.Step][]*configs.Move
	complete       bool
}

type indexes map[*wiring.Module]*index

func (all indexes) of(m *wiring.Module) *index {
	if all[m] != nil {
		return all[m]
	}
	x := &index{
		resources: make(map[addrs.Step]*wiring.Resource, len(m.Resources)), calls: map[string]*wiring.Call{},
		moved: byFirstStep(m.Moves("moved")), removed: byFirstStep(m.Moves("removed")), complete: m.Complete(),
	}
	for _, r := range m.Resources {
		if isManaged(r) {
			x.resources[addrs.Step{Type: r.Config.Type, Name: r.Config.Name}] = r
		}
	}
	for _, call := range m.Calls {
		x.calls[call.Name] = call
	}
	all[m] = x
	return x
}

func isManaged(r *wiring.Resource) bool { return r.Config != nil && r.Config.Mode == configs.Managed }

func byFirstStep(moves []configs.Move) map[addrs.Step][]*configs.Move {
	found := map[addrs.Step][]*configs.Move{}
	for i, move := range moves {
		found[withoutKey(move.From[0])] = append(found[withoutKey(move.From[0])], &moves[i])
	}
	return found
}

func withoutKey(step addrs.Step) addrs.Step { return addrs.Step{Type: step.Type, Name: step.Name} }

// A destination is where moved blocks take an address.
type destination struct {
	address addrs.Address
	// move is the last block that gave it another name, and in the module that has that block. Both may be nil.
	move *configs.Move
	in   *wiring.Module
	// split is set for a module of which a moved block above it takes out a part.
	split bool
	// byInstance is set if a moved block names one instance of the block, so that each may go its own way.
	byInstance bool
}

// follow applies the moved blocks of a root module and its descendants to an address, the most specific first.
func follow(root *instance, address addrs.Address) destination {
	d := destination{address: address}
	var applied []*configs.Move
	for {
		var best *configs.Move
		var in *instance
		for i := root; i != nil && i.module != nil && i.depth() < len(d.address); i = i.enter(d.address[i.depth()]) {
			rest := d.address[i.depth():]
			for _, move := range i.index().moved[withoutKey(rest[0])] {
				d.split = d.split || len(move.From) > len(rest) && startsLike(move.From, rest)
				d.byInstance = d.byInstance || startsLike(move.From, rest) && move.From[len(rest)-1].Key != ""
				isDeeper := best == nil || i.depth()+len(move.From) > in.depth()+len(best.From)
				if isDeeper && !slices.Contains(applied, move) && i.takes(move, rest) {
					best, in = move, i
				}
			}
		}
		if best == nil {
			return d
		}
		applied = append(applied, best)
		d.address = moveTo(d.address, in.depth(), best)
		if len(best.From) != len(best.To) || !startsLike(best.From, best.To) {
			d.move, d.in = best, in.module
		}
	}
}

// startsLike reports whether an address starts with the steps of another, whatever their keys.
func startsLike(address, prefix addrs.Address) bool {
	same := func(a, b addrs.Step) bool { return withoutKey(a) == withoutKey(b) }
	return len(address) >= len(prefix) && slices.EqualFunc(address[:len(prefix)], prefix, same)
}

// takes reports whether one of the module's moved blocks applies to an address in it.
// Where the files do not show the instances, a block that moves one stands for all if it leaves no block behind.
func (i *instance) takes(move *configs.Move, address addrs.Address) bool {
	if !startsLike(address, move.From) {
		return false
	}
	needsBlockGone := false
	for n, step := range move.From {
		switch key := address[n].Key; {
		case key == step.Key, movesAll(move) && n == len(move.From)-1:
		case key == everyInstance:
			needsBlockGone = true
		default:
			return false
		}
	}
	return !needsBlockGone || !i.declares(address[:len(move.From)])
}

// movesAll reports whether a block moves every instance, each with its key.
func movesAll(move *configs.Move) bool {
	return move.From[len(move.From)-1].Key == "" && move.To[len(move.To)-1].Key == ""
}

func moveTo(address addrs.Address, depth int, move *configs.Move) addrs.Address {
	end := depth + len(move.From)
	moved := slices.Concat(address[:depth], move.To, address[end:])
	if movesAll(move) {
		moved[depth+len(move.To)-1].Key = address[end-1].Key
	}
	return moved
}

// removedBlock returns the removed block that names an address or a module round it, or nil.
func removedBlock(root *instance, address addrs.Address) *configs.Move {
	for i := root; i != nil && i.module != nil && i.depth() < len(address); i = i.enter(address[i.depth()]) {
		rest := address[i.depth():]
		for _, removed := range i.index().removed[withoutKey(rest[0])] {
			if startsLike(rest, removed.From) {
				return removed
			}
		}
	}
	return nil
}
