package wiring

import "slices"

// A loopSearch finds the nodes of a flow that lie on a loop, by Tarjan's algorithm for strongly connected components.
// It visits each node once, however many it is asked about.
type loopSearch struct {
	visits map[node]*loopVisit
	// open holds the visits whose component is not yet complete.
	open []*loopVisit
}

type loopVisit struct {
	// order counts the visits before this one. earliest is the least order of an open visit that it leads to.
	order, earliest int
	closed, onLoop  bool
}

// isOnLoop reports whether a node depends on itself.
func (f *flow) isOnLoop(n node) bool { return f.visit(n).onLoop }

func (f *flow) visit(n node) *loopVisit {
	s := &f.loops
	if v := s.visits[n]; v != nil {
		return v
	}
	if s.visits == nil {
		s.visits = map[node]*loopVisit{}
	}
	v, start := &loopVisit{order: len(s.visits), earliest: len(s.visits)}, len(s.open)
	s.visits[n], s.open = v, append(s.open, v)
	for _, e := range f.edgesOf(n) {
		if next := f.visit(e.to); !next.closed {
			v.onLoop, v.earliest = true, min(v.earliest, next.earliest)
		}
	}
	if v.earliest == v.order {
		for _, member := range s.open[start:] {
			member.closed = true
		}
		s.open = slices.Delete(s.open, start, len(s.open))
	}
	return v
}
