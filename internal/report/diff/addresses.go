package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/history"
)

const (
	// mostListed is how many addresses of one change are gone through. A few modules that call each other
	// can have more than fit in memory.
	mostListed = 10_000
	// sampleInJSON is how many JSON gives of a change that has more.
	sampleInJSON = 100
	// mostLines is how many lines people get for the addresses of one change.
	mostLines = 8
)

func canList(r history.Resources) bool { return r.Blocks <= mostListed-r.Calls }

func firstAddresses(r history.Resources, most int) (addresses []addrs.Address) {
	for address := range r.All() {
		if len(addresses) == most {
			break
		}
		addresses = append(addresses, address)
	}
	return addresses
}

func (d *Diff) listAddresses() {
	for _, root := range d.Roots {
		for i := range root.Changes {
			c, most := &root.Changes[i], mostListed
			c.Addresses, c.AddressesCut = []string{}, !canList(c.resources)
			if c.AddressesCut {
				most = sampleInJSON
			}
			for _, address := range firstAddresses(c.resources, most) {
				c.Addresses = append(c.Addresses, d.mask.Text(address.String()))
			}
		}
	}
}

// outline names some resources in a few lines: each one if they are few, or else the largest groups of them.
func (d *Diff) outline(r history.Resources) (lines []string) {
	if !canList(r) {
		return []string{"such as " + d.mask.Text(firstAddresses(r, 1)[0].String())}
	}
	addresses := firstAddresses(r, mostListed)
	groups, left := groupAddresses(addresses), len(addresses)
	if len(groups) > mostLines {
		groups = groups[:mostLines-1]
	}
	for _, g := range groups {
		line := d.mask.Text(g.first.String())
		if g.size > 1 {
			line = fmt.Sprintf("%s (%d)", d.mask.Text(g.pattern), g.size)
		} else if g.first[len(g.first)-1].Type == addrs.ModuleStep {
			line += " (not seen)"
		}
		lines, left = append(lines, line), left-g.size
	}
	if left > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", left))
	}
	return lines
}

// A group is the addresses that match a pattern such as module.net.* or aws_subnet.*.
type group struct {
	pattern string
	first   addrs.Address
	size    int
}

// groupAddresses groups by call and by type, in the deepest module that has them all. The largest group comes first.
func groupAddresses(addresses []addrs.Address) (groups []*group) {
	depth, byPattern := sharedDepth(addresses), map[string]*group{}
	for _, address := range addresses {
		pattern := address.String()
		if len(addresses) > mostLines {
			pattern = patternOf(address, depth)
		}
		if byPattern[pattern] == nil {
			byPattern[pattern] = &group{pattern: pattern, first: address}
			groups = append(groups, byPattern[pattern])
		}
		byPattern[pattern].size++
	}
	slices.SortStableFunc(groups, func(x, y *group) int { return cmp.Compare(y.size, x.size) })
	return groups
}

// sharedDepth counts the calls with which all addresses start.
func sharedDepth(addresses []addrs.Address) int {
	for depth := 0; ; depth++ {
		leaves := func(a addrs.Address) bool { return depth == len(a)-1 || a[depth] != addresses[0][depth] }
		if len(addresses) == 0 || slices.ContainsFunc(addresses, leaves) {
			return depth
		}
	}
}

func patternOf(address addrs.Address, depth int) string {
	step := address[depth]
	if step.Type == addrs.ModuleStep {
		return append(slices.Clone(address[:depth]), addrs.Step{Type: step.Type, Name: step.Name}).String() + ".*"
	}
	return append(slices.Clone(address[:depth]), addrs.Step{Type: step.Type, Name: "*"}).String()
}
