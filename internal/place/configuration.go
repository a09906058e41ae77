package place

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A configuration is a binding in the instance of the module where it ends.
type configuration struct {
	binding wiring.Binding
	in      *Instance
	// instanceKey selects among the instances of a provider block with for_each.
	instanceKey operand
	found       *Place
}

func (c *configuration) place() Place {
	if c.found != nil {
		return *c.found
	}
	c.found = &Place{tree: c.in.tree} // what a block gets that is configured from its own data source
	p := Place{Binding: c.binding, tree: c.in.tree}
	block, scope := &syntax.Block{}, c.in.scope()
	if written := c.binding.ProviderConfig; written != nil {
		block = written.Block
		if written.ForEach != nil && c.instanceKey.spelling != "" {
			scope = scope.withEach(&written.ForEach.Value, c.instanceKey)
		}
	}
	arguments := catalog.PlaceArguments(p.Provider())
	for _, argument := range arguments {
		if _, done := p.Value(argument.Aspect); !done && p.Seen() {
			p.Values = append(p.Values, scope.aspect(block, argument.Aspect, arguments))
		}
	}
	p.configured = p.Values
	c.found = &p
	return p
}

// aspect returns the first value that a provider block has for an aspect, or else all that the aspect follows from.
func (s scope) aspect(block *syntax.Block, aspect catalog.Aspect, arguments []catalog.PlaceArgument) Value {
	hints := Value{Aspect: aspect}
	for _, argument := range arguments {
		if argument.Aspect != aspect || argument.Gives == catalog.GivesData {
			continue
		}
		switch v := s.read(block, argument); {
		case !v.Set():
		case argument.Gives == catalog.GivesGuard:
			hints.assumed = v.assumed
		case !v.hinted:
			return v
		case hints.Set():
			hints.spelling = combine("and", hints.spelling, v.spelling)
		default:
			hints = v
		}
	}
	return hints
}

var accountInARN = regexp.MustCompile(`^arn:[^:]*:[^:]*:[^:]*:([^:]+):`)

// read returns what one argument of a provider block or a resource says.
func (s scope) read(block *syntax.Block, argument catalog.PlaceArgument) Value {
	found := s.find(block, argument.Path)
	v, name := Value{Aspect: argument.Aspect, Range: found.at, spelling: found.spelling}, argument.Path[len(argument.Path)-1]
	if !v.Set() {
		return Value{Aspect: argument.Aspect}
	}
	v.assumed, v.origin = found.assumedText(), name
	if found.reference != "" {
		v.origin = found.reference
	}
	switch argument.Gives {
	case catalog.GivesARN:
		if account := accountInARN.FindStringSubmatch(string(v.spelling)); account != nil {
			v.spelling = spelling(account[1])
		} else {
			v.spelling = combine("account", v.spelling)
		}
		account := accountInARN.FindStringSubmatch(v.assumed)
		v.assumed = ""
		if account != nil {
			v.assumed = account[1]
		}
	case catalog.GivesGuard:
		v.assumed = ""
		if len(found.items) == 1 {
			v.assumed = found.step("0").assumedText()
		}
	case catalog.GivesHint, catalog.GivesCredential:
		if argument.Gives == catalog.GivesHint && v.assumed != "" {
			v.origin = name + " " + printable(v.assumed)
		} else {
			v.origin = name
		}
		v.spelling, v.assumed, v.hinted = combine(name, v.spelling), "", true
	}
	if v.spelling == fromEnvironment(argument.Aspect) {
		return Value{Aspect: argument.Aspect}
	}
	if found.condition != "" {
		v.spelling = combine("if", found.condition, v.spelling)
	}
	return v
}

// fromEnvironment is what a data source reports of an aspect that its configuration does not set.
func fromEnvironment(aspect catalog.Aspect) spelling { return combine("environment", spelling(aspect)) }

// A setting is the value of an argument. Its spelling is empty if the argument is absent, null or "".
type setting struct {
	operand
	at text.Range
	// reference is the argument's expression if that is only a name, such as var.region.
	reference string
	// condition is the for_each of the dynamic block around it, if that is not known.
	condition spelling
}

var onlyAName = regexp.MustCompile(`^(?:"\$\{)?([a-zA-Z][\w-]*(?:\.[\w-]+)+)(?:\}")?$`)

// find follows a path through nested blocks and objects. Of several blocks of one type, it takes the last.
func (s scope) find(block *syntax.Block, path []string) (found setting) {
	if len(path) == 0 {
		return setting{operand: s.body(block), at: block.Header}
	}
	if strings.Contains(path[0], "*") {
		return s.findAll(block, path[0])
	}
	if attribute := block.Attribute(path[0]); attribute != nil {
		found = setting{operand: s.operand(&attribute.Value), at: attribute.Range()}
		if name := onlyAName.FindStringSubmatch(attribute.Value.Range.Text()); name != nil && len(path) == 1 {
			found.reference = name[1]
		}
		for _, name := range path[1:] {
			found.operand = found.last().step(name)
		}
		return found
	}
	for _, inner := range slices.Backward(block.Blocks) {
		if inner.Type == path[0] {
			found = s.find(inner, path[1:])
		} else if inner.Type == "dynamic" && inner.Label(0) == path[0] {
			found = s.findInDynamic(inner, path[1:])
		}
		if found.spelling != "" {
			break
		}
	}
	return found
}

// findAll joins the arguments whose names fit a pattern.
func (s scope) findAll(block *syntax.Block, pattern string) (found setting) {
	items := map[string]operand{}
	for _, attribute := range block.Attributes {
		if catalog.Matches(pattern, attribute.Name) {
			items[attribute.Name], found.at = s.operand(&attribute.Value), attribute.Range()
		}
	}
	if len(items) > 0 {
		found.operand = collection(items)
	}
	return found
}

func (s scope) findInDynamic(dynamic *syntax.Block, path []string) setting {
	forEach, content := dynamic.Attribute("for_each"), dynamic.Block("content")
	if forEach == nil || content == nil {
		return setting{}
	}
	elements := s.operand(&forEach.Value)
	if elements.items != nil && len(elements.items) == 0 {
		return setting{}
	}
	element := opaque(combine("element", elements.spelling))
	if elements.items["0"].spelling != "" {
		element = elements.last()
	}
	found := s.with(iteratorOf(dynamic), object(map[string]operand{"key": opaque(combine("key")), "value": element})).find(content, path)
	found.reference = ""
	if elements.items == nil && found.spelling != "" {
		found.condition = elements.spelling
	}
	return found
}

func iteratorOf(dynamic *syntax.Block) string {
	if named := dynamic.Attribute("iterator"); named != nil {
		return named.Value.Range.Text()
	}
	return dynamic.Label(0)
}

// body returns all the arguments of a block as one value.
func (s scope) body(block *syntax.Block) operand {
	items := map[string]operand{}
	for attribute := range block.AllAttributes() {
		if attribute.Name != "provider" && attribute.Name != "depends_on" {
			items[attribute.Name] = opaque(combine("and", items[attribute.Name].spelling, s.operand(&attribute.Value).spelling))
		}
	}
	return collection(items)
}
