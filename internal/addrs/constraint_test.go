package addrs

import "testing"

func TestSatisfiable(t *testing.T) {
	for written, want := range map[string]bool{
		">= 5.0, < 5.0.1":          true,
		"> 1.0.0, < 1.0.1":         false,
		"~> 4.0, ~> 5.0":           false,
		"~> 4.1.0, >= 4.2":         false,
		"~> 4, >= 4.9":             true,
		"1.0.0, != 1.0.0":          false,
		"!= 1.0.0, ~> 1.0.0":       true,
		"1.0.0-rc1, >= 0.9":        true,
		"< 0.0.1":                  false,
		">= 2, <= 2.0.1, != 2.0.0": true,
	} {
		if c, err := ParseConstraint(written); err != nil || c.Satisfiable() != want {
			t.Errorf("%q: want %t (%v)", written, want, err)
		}
	}
}

func TestNormalForm(t *testing.T) {
	for written, want := range map[string]string{"~>5.1,>=4": ">= 4.0.0, ~> 5.1", "= 1.2": "1.2.0", "<2, <2.0": "< 2.0.0"} {
		if c, _ := ParseConstraint(written); c.String() != want {
			t.Errorf("%q: got %q, want %q", written, c, want)
		}
	}
}

func TestEngineAdmits(t *testing.T) {
	for written, want := range map[string]bool{"~> 0.12.0": false, "~> 0.12": true, "< 0.13": false, "0.11.14": false, ">= 0.11": true, "soon": true} {
		if EngineAdmits([]string{written}, "0.13.0") != want {
			t.Errorf("%q: want %t", written, want)
		}
	}
}

func FuzzConstraint(f *testing.F) {
	for _, written := range []string{"~> 5.1, != 5.2.0", "^1.2", ">= 1 < 2", "v1.0.0-rc1+x", "=> 3", "1.x", "99999999999999999999"} {
		f.Add(written, uint8(5), uint8(2), uint8(1))
	}
	f.Fuzz(func(t *testing.T, written string, major, minor, patch uint8) {
		EngineAdmits([]string{written}, "0.13.0")
		c, err := ParseConstraint(written)
		if err != nil {
			corrected, _, ok := SuggestConstraint(written)
			if _, err := ParseConstraint(corrected); ok && err != nil {
				t.Fatalf("mended to %q: %v", corrected, err)
			}
			return
		}
		normal, err := ParseConstraint(c.String())
		if err != nil || normal.String() != c.String() {
			t.Fatalf("the normal form %q reads as %q: %v", c, normal, err)
		}
		if v := (Version{Major: uint64(major), Minor: uint64(minor), Patch: uint64(patch)}); c.Admits(v) && (!c.Satisfiable() || !normal.Admits(v)) {
			t.Fatalf("%q admits %s", c, v)
		}
	})
}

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
