package addrs

import "testing"

func TestImplies(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"~> 6.0", ">= 6.0"}:     true,
		{"5.1.0", "~> 5.0"}:      true,
		{"~> 5.1.0", "< 5.2"}:    true,
		{">= 6.0", "~> 6.0"}:     false,
		{"~> 5.0", ">= 5.1"}:     false,
		{"~> 5.0", "~> 5.0.0"}:   false,
		{"~> 5.0", "!= 5.3.1"}:   false,
		{"< 2.0.0", ">= 1.0.0"}:  false,
		{"> 1.0.0", "<= 40.2.1"}: false,
	} {
		first, firstErr := ParseConstraint(pair[0])
		second, secondErr := ParseConstraint(pair[1])
		if firstErr != nil || secondErr != nil || first.Implies(second) != want {
			t.Errorf("%q implies %q: want %v (%v, %v)", pair[0], pair[1], want, firstErr, secondErr)
		}
	}
}
