package addrs

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSimplifiedLeavesOutWhatIsImplied(t *testing.T) {
	for written, want := range map[string]string{
		">= 4.0, ~> 5.1, < 7.0":       "~> 5.1",
		">= 5.1, < 6.0, ~> 5.1":       "~> 5.1",
		">= 4.0, >= 4.9":              ">= 4.9.0",
		"~> 5.0, >= 5.64":             "~> 5.0, >= 5.64.0",
		">= 5.64, 6.41.0":             "6.41.0",
		">= 2.7, != 2.21.0, != 1.0.0": ">= 2.7.0, != 2.21.0",
		">= 6.0.0-beta1, 6.0.0-beta1": "6.0.0-beta1",
		"~> 5.0, ~> 6.0, >= 4.0":      "~> 5.0, ~> 6.0",
	} {
		if c, err := ParseConstraint(written); err != nil || c.Simplified().String() != want {
			t.Errorf("%q gives %q (%v), want %q", written, c.Simplified(), err, want)
		}
	}
}

func TestSimplifiedAdmitsTheSameVersions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		terms := make([]string, 1+random.IntN(4))
		for i := range terms {
			number := fmt.Sprintf("%d.%d.%d", random.IntN(3), random.IntN(3), random.IntN(3))
			terms[i] = operators[random.IntN(len(operators))].prefix + number[:1+2*random.IntN(3)]
		}
		c, err := ParseConstraint(strings.Join(terms, ", "))
		if err != nil {
			t.Fatal(terms, err)
		}
		simple := c.Simplified()
		for n := uint64(1); n < 64; n++ {
			if v := (Version{Major: n / 16, Minor: n / 4 % 4, Patch: n % 4}); c.Admits(v) != simple.Admits(v) {
				t.Fatalf("%q and %q differ on %s", c, simple, v)
			}
		}
	}
}
