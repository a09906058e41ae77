package changegen

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A layout has the name of the file for each kind of block.
type layout struct{ settings, values, providers, resources, calls string }

var layouts = []layout{
	{"main.tf", "main.tf", "main.tf", "main.tf", "main.tf"},
	{"versions.tf", "variables.tf", "providers.tf", "main.tf", "main.tf"},
	{"terraform.tf", "locals.tf", "terraform.tf", "things.tf", "calls.tf"},
}

func (g *generator) render() cases.Tree {
	tree := cases.Tree{}
	for _, m := range g.modules {
		m.render(tree)
	}
	return tree
}

func (m *module) render(tree cases.Tree) {
	files := layouts[m.layout]
	add := func(file, text string) {
		name := path.Join(m.dir, file)
		tree[name] = strings.TrimPrefix(tree[name]+"\n"+text, "\n")
	}
	var aliases, locals []string
	for _, alias := range m.aliases {
		aliases = append(aliases, reference{alias: alias}.String())
	}
	requirement := block("place =", `source = "vendor/place"`, argument("configuration_aliases", enclose("[", aliases, "]")))
	add(files.settings, block("terraform", block("required_providers", requirement)))
	if !m.isRoot() {
		add(files.values, block(`variable "zone"`, argument("default", m.zone)))
	}
	for _, l := range m.locals {
		locals = append(locals, argument(l.name, l.value))
	}
	if locals != nil {
		add(files.values, block("locals", locals...))
	}
	for _, p := range m.providers {
		add(files.providers, p.String())
	}
	for _, r := range m.resources {
		add(files.resources, r.String())
	}
	for _, c := range m.calls {
		add(files.calls, c.text(m))
	}
	for _, text := range m.extras {
		add(files.resources, text)
	}
}

// block returns a block with those of the items that are not empty.
func block(header string, items ...string) string {
	text := header + " {\n"
	for _, item := range items {
		for line := range strings.Lines(item) {
			text += "  " + strings.TrimSuffix(line, "\n") + "\n"
		}
	}
	return text + "}\n"
}

// argument returns "" for no value, and so do enclose and quote.
func argument(name, value string) string {
	if value == "" {
		return ""
	}
	return name + " = " + value
}

func enclose(opening string, items []string, closing string) string {
	if len(items) == 0 {
		return ""
	}
	return opening + strings.Join(items, ", ") + closing
}

func quote(word string) string {
	if word == "" {
		return ""
	}
	return strconv.Quote(word)
}

func set(keys []string) string {
	var quoted []string
	for _, key := range keys {
		quoted = append(quoted, quote(key))
	}
	return "toset([" + strings.Join(quoted, ", ") + "])"
}

func (r reference) String() string {
	text := strings.TrimSuffix("place."+r.alias, ".")
	if r.key != "" {
		text += "[" + r.key + "]"
	}
	return text
}

func (r repetition) argument() string {
	switch {
	case r.counted:
		return argument("count", strconv.Itoa(r.count))
	case r.keys != nil:
		return argument("for_each", set(r.keys))
	}
	return ""
}

func (p *provider) String() string {
	var pairs []string
	for _, instance := range p.instances {
		pairs = append(pairs, argument(instance.name, instance.value))
	}
	forEach := enclose("{ ", pairs, " }")
	if p.zone == "each.key" {
		forEach = set(p.keys())
	}
	return block(`provider "place"`,
		argument("alias", quote(p.alias)), argument("for_each", forEach), argument("zone", p.zone), argument("label", quote(p.label)))
}

func (r *resource) address() string {
	if r.data {
		return "data.place_thing." + r.name
	}
	return "place_thing." + r.name
}

func (r *resource) String() string {
	mode, provider := "resource", ""
	if r.data {
		mode = "data"
	}
	if r.explicit || r.provider.alias != "" {
		provider = r.provider.String()
	}
	header := fmt.Sprintf(`%s "place_thing" %q`, mode, r.name)
	return block(header, argument("provider", provider), r.argument(), argument("name", quote(r.id)))
}

func (c *call) address() string { return "module." + c.name }

func (c *call) text(caller *module) string {
	source, providers := "../"+path.Base(c.module.dir), ""
	if caller.isRoot() {
		source = "./" + c.module.dir
	}
	var entries []string
	for _, e := range c.providers {
		entries = append(entries, argument(reference{alias: e.alias}.String(), e.value.String()))
	}
	if entries != nil {
		providers = block("providers =", entries...)
	}
	return block("module "+quote(c.name), argument("source", quote(source)), c.argument(), argument("zone", c.zone), providers)
}
