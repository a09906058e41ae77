package state_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfwire/tfwire/internal/state"
)

const sample = `{"version": 4, "outputs": {"o": {"value": "hunter2"}}, "resources": [
  {"module": "module.m[\"a.b\"].module.n[0]", "mode": "managed", "type": "t_x", "name": "a",
   "provider": "module.m.provider[\"example.com:8443/acme/t\"].own",
   "instances": [{"index_key": 0, "attributes": {"p": ["hunter2 \" ] } \\", {"provider": 1}]}}, {"index_key": 1}]},
  {"instances": [{"index_key": "e", "provider": "provider[\"registry.opentofu.org/acme/t\"].by[\"e\"]"}],
   "mode": "managed", "type": "t_x", "name": "keyed"},
  {"mode": "data", "type": "t_x", "name": "old", "provider": "provider.t.west", "instances": [{}]},
  {"mode": "managed", "type": "t_x", "name": "none", "provider": "provider.t", "instances": []}
], "check_results": null}`

func describe(s *state.State) (lines string) {
	for _, r := range s.Resources {
		c := r.Config
		lines += fmt.Sprintln(r.Address, r.Keys, r.Managed, c.Module, c.Provider, c.Alias+c.Key.String())
	}
	return lines
}

func TestReadKeepsAddressesOnly(t *testing.T) {
	const want = `module.m["a.b"].module.n[0].t_x.a [[0] [1]] true module.m example.com:8443/acme/t own
t_x.keyed [["e"]] true  registry.opentofu.org/acme/t by["e"]
t_x.old [] false  registry.terraform.io/-/t west
`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	long := strings.Replace(sample, `"hunter2"`, `"`+strings.Repeat(`x\u00e9\\`, 3000)+`"`, 1)
	for _, input := range []string{sample, "\uFEFF" + sample, utf16, long} {
		s, err := state.Read(iotest.OneByteReader(strings.NewReader(input)))
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(s); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

var refused = map[string]error{
	"":                     state.ErrEmpty,
	" \n":                  state.ErrEmpty,
	"Acquiring lock\n{}":   state.ErrNotJSON,
	sample + "\nReleasing": state.ErrNotJSON,
	"[]":                   state.ErrNoState,
	`{"name": "x"}`:        state.ErrNoState,
	`{"version": "1.0"}`:   state.ErrNoState,
	`{"serial": 1, "encrypted_data": "AAAA", "encryption_version": "v0"}`: state.ErrEncrypted,
	`{"format_version": "1.0", "values": {"root_module": {}}}`:            state.ErrShown,
	`{"version": 3, "backend": {"type": "s3"}, "modules": []}`:            state.ErrBackend,
}

func TestReadSaysWhatElseItWasGiven(t *testing.T) {
	for input, want := range refused {
		if _, err := state.Read(strings.NewReader(input)); !errors.Is(err, want) {
			t.Errorf("%.40q: got %v, want %v", input, err, want)
		}
	}
	for end := 1; end < len(sample); end++ {
		if _, err := state.Read(strings.NewReader(sample[:end])); !errors.Is(err, state.ErrTruncated) {
			t.Fatalf("%q: got %v", sample[:end], err)
		}
	}
}

type letters struct{}

func (letters) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = 'x'
	}
	return len(buffer), nil
}

func TestALargeValueTakesNoMemory(t *testing.T) {
	head, tail, _ := strings.Cut(sample, `hunter2 `)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := state.Read(io.MultiReader(strings.NewReader(head), io.LimitReader(letters{}, 20<<20), strings.NewReader(tail)))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > 1<<20 {
		t.Errorf("allocated %d bytes: %v", used, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	for input := range refused {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		s, err := state.Read(strings.NewReader(input))
		if err != nil {
			if strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error quotes the state: %v", err)
			}
			return
		}
		for _, r := range s.Resources {
			if len(r.Address) == 0 || len(r.Keys) == 0 || !r.Config.Provider.Known() {
				t.Errorf("incomplete: %+v", r)
			}
		}
	})
}
