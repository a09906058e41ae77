// Package refresh brings the catalog's tables up to date with the registries. It is a maintainer's
// tool and no part of the product; docs/catalog.md says how to run it.
package refresh

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

const (
	// The ids that the evidence column gets for an answer of each registry.
	terraformEvidence = "tfapi"
	openTofuEvidence  = "tofuapi"

	// landmark is certain to exist. A server without it would make every provider look absent.
	landmark = "hashicorp/aws"
)

// A Report is what a refresh leaves to the maintainer.
type Report struct {
	// Failures are the requests that got no usable answer. The rows that they concern are unchanged.
	Failures []error
	// Notes call for an editorial decision.
	Notes []string
}

type refresher struct {
	Report
	Registries
	sleep     func(time.Duration)
	providers *table
	onlyIn    *table
	aliasOf   map[string]string // from OpenTofu's index
}

// Run updates providers.tsv and registries.tsv in dir, and calls sleep to wait before it repeats a request.
// With an error, it has written nothing, unless the writing itself failed.
func Run(dir string, registries Registries, sleep func(time.Duration)) (Report, error) {
	providers, providersErr := readTable(filepath.Join(dir, "providers.tsv"), providerColumns)
	onlyIn, onlyInErr := readTable(filepath.Join(dir, "registries.tsv"), registryColumns)
	if err := errors.Join(providersErr, onlyInErr); err != nil {
		return Report{}, err
	}
	r := &refresher{Registries: registries, sleep: sleep, providers: providers, onlyIn: onlyIn}
	for _, origin := range []string{registries.Terraform, registries.OpenTofu} {
		a, err := r.ask(origin, landmark)
		if err != nil {
			return Report{}, err
		}
		if !a.served {
			return Report{}, fmt.Errorf("%s does not serve %s, so its other answers cannot be trusted", origin, landmark)
		}
	}

	for _, source := range r.sources() {
		r.record(r.update(source))
	}
	return r.Report, errors.Join(providers.write(), onlyIn.write())
}

func (r *refresher) record(err error) {
	if err != nil {
		r.Failures = append(r.Failures, err)
	}
}

// sources returns all that the tables or the listings name. A listing only proposes names:
// one that it leaves out may still install, so absence is for the registry protocol to say.
func (r *refresher) sources() []string {
	var listed []string
	for _, filter := range [][2]string{{"namespace", "hashicorp"}, {"tier", "official"}, {"tier", "partner"}} {
		sources, err := r.listTerraform(filter[0], filter[1])
		listed = append(listed, sources...)
		r.record(err)
	}
	var err error
	r.aliasOf, err = r.listOpenTofu()
	r.record(err)

	sources := slices.AppendSeq(listed, maps.Keys(r.aliasOf))
	sources = slices.AppendSeq(sources, maps.Keys(r.providers.rows))
	sources = slices.AppendSeq(sources, maps.Keys(r.onlyIn.rows))
	slices.Sort(sources)
	return slices.DeleteFunc(slices.Compact(sources), func(source string) bool {
		malformed := !sourcePattern.MatchString(source)
		if malformed {
			r.Notes = append(r.Notes, fmt.Sprintf("a listing has %q, which is not a namespace/type", source))
		}
		return malformed
	})
}

// update asks all of its questions about a source before it changes any row.
func (r *refresher) update(source string) error {
	terraform, err := r.ask(r.Terraform, source)
	var openTofu, successor answer
	if err == nil && isHashiCorp(source) {
		openTofu, err = r.ask(r.OpenTofu, source)
	}
	if err == nil && terraform.movedTo != "" {
		successor, err = r.ask(r.Terraform, terraform.movedTo)
	}
	if err != nil {
		return err
	}

	if !terraform.served && !openTofu.served {
		if r.providers.rows[source] != nil || r.onlyIn.rows[source] != nil {
			r.Notes = append(r.Notes, source+" is no longer served; its rows are kept")
		}
		return nil
	}
	if terraform.served {
		r.confirm(source)
	}
	if terraform.served && successor.served {
		r.move(source, terraform.movedTo)
	} else if terraform.movedTo != "" {
		r.Notes = append(r.Notes, fmt.Sprintf("%s is said to have moved to %s, but one of them is not served", source, terraform.movedTo))
	}
	if isHashiCorp(source) {
		r.recordRegistries(source, terraform.served, openTofu.served)
	}
	return nil
}

// confirm records that Terraform's registry serves a source.
func (r *refresher) confirm(source string) {
	if r.providers.rows[source] == nil {
		r.providers.rows[source] = row{"source": source, "status": "active", "successor": none, "preferred": "no"}
		r.Notes = append(r.Notes, source+" is new: decide whether it is preferred")
	}
	r.providers.rows[source].credit(terraformEvidence)
}

// move records a successor. It never makes a source active again:
// the registry announces neither every move nor any archival.
func (r *refresher) move(source, successor string) {
	r.confirm(successor)
	moved := r.providers.rows[source]
	if moved["status"] == "active" {
		moved["status"] = "moved"
	}
	if moved["successor"] != successor {
		moved["successor"] = successor
		r.Notes = append(r.Notes, fmt.Sprintf("%s has moved to %s: decide which is preferred", source, successor))
	}
}

// recordRegistries records which registries serve a hashicorp source, given that one does.
func (r *refresher) recordRegistries(source string, inTerraform, inOpenTofu bool) {
	if inTerraform && inOpenTofu {
		delete(r.onlyIn.rows, source)
		return
	}
	if r.onlyIn.rows[source] == nil {
		r.onlyIn.rows[source] = row{"source": source, "alias_of": none}
	}
	entry := r.onlyIn.rows[source]
	entry.credit(terraformEvidence)
	entry.credit(openTofuEvidence)
	if inTerraform {
		entry["only_in"], entry["alias_of"] = "terraform", none
		return
	}
	entry["only_in"] = "opentofu"
	if target := r.aliasOf[source]; target != "" && target != none {
		entry["alias_of"] = target
	}
}
