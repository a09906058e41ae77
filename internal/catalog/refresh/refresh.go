// Package refresh brings the catalog's tables up to date with the registries. It is a maintainer's
// tool and no part of the product; docs/catalog.md says how to run it.
package refresh

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

const (
	// The ids that the evidence column gets for an answer of each registry.
	terraformEvidence = "tfapi"
	openTofuEvidence  = "tofuapi"

	// landmark is certain to exist. A server that lacks it would make every provider look absent.
	landmark = "hashicorp/aws"
)

// A Report is what a refresh leaves to the maintainer.
type Report struct {
	// Failures are the requests that got no usable answer. The rows that they concern are unchanged.
	Failures []error
	// Notes call for an editorial decision.
	Notes []string
}

// Run updates providers.tsv and registries.tsv in dir. With an error, it has written nothing,
// unless the writing itself failed.
func Run(ctx context.Context, dir string, registries Registries) (Report, error) {
	return run(ctx, dir, registries, client{sleep})
}

type refresher struct {
	Report
	Registries
	client    client
	providers *table
	onlyIn    *table
	aliasOf   map[string]string // from OpenTofu's index
}

func run(ctx context.Context, dir string, registries Registries, c client) (Report, error) {
	providers, providersErr := readTable(filepath.Join(dir, "providers.tsv"), providerColumns)
	onlyIn, onlyInErr := readTable(filepath.Join(dir, "registries.tsv"), registryColumns)
	if err := errors.Join(providersErr, onlyInErr); err != nil {
		return Report{}, err
	}
	for _, origin := range []string{registries.Terraform, registries.OpenTofu} {
		a, err := c.ask(ctx, origin, landmark)
		if err != nil {
			return Report{}, err
		}
		if !a.served {
			return Report{}, fmt.Errorf("%s does not serve %s, so its other answers cannot be trusted", origin, landmark)
		}
	}

	r := &refresher{Registries: registries, client: c, providers: providers, onlyIn: onlyIn}
	for _, source := range r.sources(ctx) {
		r.record(r.update(ctx, source))
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
	}
	return r.Report, errors.Join(providers.write(), onlyIn.write())
}

func (r *refresher) record(err error) {
	if err != nil {
		r.Failures = append(r.Failures, err)
	}
}

// sources returns all that the tables or the listings name. A listing only proposes names:
// one that it lacks may still install, so absence is for the registry protocol to say.
func (r *refresher) sources(ctx context.Context) []string {
	var listed []string
	for _, filter := range [][2]string{{"namespace", "hashicorp"}, {"tier", "official"}, {"tier", "partner"}} {
		sources, err := r.client.listTerraform(ctx, r.Terraform, filter[0], filter[1])
		listed = append(listed, sources...)
		r.record(err)
	}
	var err error
	r.aliasOf, err = r.client.listOpenTofu(ctx, r.OpenTofuIndex)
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
func (r *refresher) update(ctx context.Context, source string) error {
	terraform, err := r.client.ask(ctx, r.Terraform, source)
	var openTofu, successor answer
	if err == nil && isHashiCorp(source) {
		openTofu, err = r.client.ask(ctx, r.OpenTofu, source)
	}
	if err == nil && terraform.movedTo != "" {
		successor, err = r.client.ask(ctx, r.Terraform, terraform.movedTo)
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
		r.place(source, terraform.served, openTofu.served)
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

// move never undoes a status: the registry announces neither every move nor any archival.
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

// place records which registries serve a hashicorp source, given that one does.
func (r *refresher) place(source string, inTerraform, inOpenTofu bool) {
	if inTerraform && inOpenTofu {
		delete(r.onlyIn.rows, source)
		return
	}
	if r.onlyIn.rows[source] == nil {
		r.onlyIn.rows[source] = row{"source": source, "alias_of": none}
	}
	placed := r.onlyIn.rows[source]
	placed.credit(terraformEvidence)
	placed.credit(openTofuEvidence)
	if inTerraform {
		placed["only_in"], placed["alias_of"] = "terraform", none
		return
	}
	placed["only_in"] = "opentofu"
	if target := r.aliasOf[source]; target != "" && target != none {
		placed["alias_of"] = target
	}
}
