package report

import (
	"crypto/sha256"
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
)

// fingerprints names findings across commits and clones.
type fingerprints struct {
	paths Paths
	// seen counts the findings of each ID so far.
	seen map[finding.ID]int
}

func (r Report) fingerprints() fingerprints {
	return fingerprints{paths: r.fromRepository(), seen: map[finding.ID]int{}}
}

// next returns a hash of a finding's ID, and its number among the findings with that ID.
func (p fingerprints) next(f finding.Finding) string {
	id := f.ID()
	p.seen[id]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", id.Rule, p.paths.Relative(id.Path), id.Subject))
	return fmt.Sprintf("%x:%d", sum[:16], p.seen[id])
}
