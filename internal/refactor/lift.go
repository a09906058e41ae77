package refactor

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/wiring"
)

// mostLiftedBlocks bounds the copies of a block in one module. Each level of calls can multiply them.
const mostLiftedBlocks = 100

// A lifting moves provider blocks from called modules up to the root modules.
type lifting struct {
	Plan
	// aliases holds the alias under which a caller has a block, so that calls which give it equal settings share one.
	aliases map[blockInModule]string
	// added holds the new configurations of each directory.
	added map[string][]addrs.LocalProviderConfig
	// arrived holds the blocks that have reached a root module.
	arrived []liftedBlock
	// forRemoteCallers has a task for each call that must pass a block once it gets a new release of its module.
	forRemoteCallers []finding.Task
}

// A liftedBlock is a provider block on its way up, as one module would write it.
type liftedBlock struct {
	origin *wiring.ProviderConfig
	dir    moduleDir
	// name and alias are what the module calls the configuration. The code has the label and alias of the origin.
	name        *wiring.LocalName
	alias, code string
}

func (b liftedBlock) config() addrs.LocalProviderConfig {
	return addrs.LocalProviderConfig{Name: b.name.Name, Alias: b.alias}
}

type blockInModule struct {
	origin    *wiring.ProviderConfig
	dir, code string
}

// A moduleDir is the modules that one directory gives: several if Terragrunt units run it, or if its remote calls differ by root.
type moduleDir []*wiring.Module

// Lift moves provider blocks of called modules to every root module above them, with the arguments of the calls in the place of
// variables. Each call on the way passes the configuration down, and the last one under the name that the block had.
// The error says why there is no fix, in words that can follow "because".
func Lift(blocks []*wiring.ProviderConfig) (*finding.Fix, error) {
	x := &lifting{aliases: map[blockInModule]string{}, added: map[string][]addrs.LocalProviderConfig{}}
	for _, c := range blocks {
		if err := blockObstacle(c); err != nil {
			return nil, err
		}
		code, err := x.cut(c)
		if err == nil {
			err = x.raise(liftedBlock{c, moduleDir{c.Module}, c.Module.LocalName(c.Name), c.Alias, code})
		}
		if err != nil {
			return nil, err
		}
	}
	if err := x.writeArrived(); err != nil {
		return nil, err
	}
	title := fmt.Sprintf("move the provider block of %s to the root and pass it down", blocks[0])
	if len(blocks) > 1 {
		title = fmt.Sprintf("move %d provider blocks to the root and pass them down", len(blocks))
	}
	fix := x.Fix(title, false)
	if fix == nil {
		return nil, errors.New("a required_providers entry on the way to the root cannot be written")
	}
	fix.ByHand = finding.JoinTasks(x.applyTasks(), x.forRemoteCallers)
	return fix, nil
}

// raise makes a module ask its callers for the block, and gives the block to each of them.
func (x *lifting) raise(b liftedBlock) error {
	var calls []*wiring.Call
	for _, m := range b.dir {
		if err := calledModuleObstacle(m, b.alias); err != nil {
			return err
		}
		calls = append(calls, m.Callers...)
		for _, call := range m.RemoteCallers() {
			step := fmt.Sprintf("pass it a configuration with the old settings as %s", b.config())
			x.forRemoteCallers = append(x.forRemoteCallers, ForRemoteCaller(call, m, step))
		}
	}
	if x.Declare(b.name); b.alias != "" {
		x.DeclareAlias(b.name, b.alias)
	}
	code, err := inlineLocals(b.code, b.name.Module)
	if err != nil {
		return err
	}
	b.code = code
	for _, fromOneDir := range groupBy(calls, func(c *wiring.Call) string { return c.From.Dir }) {
		if err := x.giveToCaller(b, fromOneDir); err != nil {
			return err
		}
	}
	return nil
}

// giveToCaller handles the calls in one directory. Its modules may each have a Call for the same module block.
func (x *lifting) giveToCaller(b liftedBlock, calls []*wiring.Call) error {
	var dir moduleDir
	for _, ofOneModule := range groupBy(calls, func(c *wiring.Call) *wiring.Module { return c.From }) {
		dir = append(dir, ofOneModule[0].From)
	}
	codes := map[string]string{}
	var distinct []*wiring.Call
	for _, same := range groupBy(calls, func(c *wiring.Call) string { return c.Name }) {
		err := callObstacle(same, b)
		if err == nil {
			codes[same[0].Name], err = substituteArguments(b.code, same[0])
		}
		if err != nil {
			return err
		}
		distinct = append(distinct, same[0])
	}
	name := x.nameFor(dir[0], b.name)
	if name == nil {
		return fmt.Errorf("%q means another provider in %s", b.name.Name, moduleName(dir[0]))
	}
	groups := groupBy(distinct, func(c *wiring.Call) string { return codes[c.Name] })
	for _, alike := range groups {
		above := liftedBlock{origin: b.origin, dir: dir, name: name, code: codes[alike[0].Name]}
		if err := x.add(&above, aliasChoices(b, alike, len(groups) == 1)); err != nil {
			return err
		}
		for _, call := range alike {
			x.pass(call, b.config(), above.config())
		}
	}
	return nil
}

// add gives a block its alias in a caller and takes it on from there, unless the caller has it already.
func (x *lifting) add(b *liftedBlock, choices []string) error {
	m := b.name.Module
	key := blockInModule{b.origin, m.Dir, b.code}
	if b.alias = x.aliases[key]; b.alias != "" {
		return nil
	}
	if len(x.added[m.Dir]) == mostLiftedBlocks {
		return fmt.Errorf("%s would need more than %d provider configurations", moduleName(m), mostLiftedBlocks)
	}
	b.alias = x.freeAlias(*b, choices)
	x.aliases[key], x.added[m.Dir] = b.alias, append(x.added[m.Dir], b.config())
	if slices.ContainsFunc(b.dir, func(m *wiring.Module) bool { return len(m.Callers) > 0 }) {
		return x.raise(*b)
	}
	x.arrived = append(x.arrived, *b)
	return rootObstacle(b.dir)
}

// aliasChoices returns what a caller might call the configuration that some of its calls share, the best first.
func aliasChoices(b liftedBlock, calls []*wiring.Call, onlyOne bool) []string {
	stem := calls[0].Name
	if len(calls) > 1 && onlyOne {
		stem = filepath.Base(b.name.Module.Dir)
	}
	stem = eval.Identifier("", stem)
	switch {
	case b.alias == "" || b.alias == stem:
		return []string{stem}
	case onlyOne:
		return []string{b.alias, stem + "_" + b.alias}
	}
	return []string{stem + "_" + b.alias}
}

// freeAlias returns the first choice that means nothing in the module yet, or else the last one with a number.
func (x *lifting) freeAlias(b liftedBlock, choices []string) string {
	last := choices[len(choices)-1]
	for i := 0; ; i++ {
		if b.alias = last + "_" + strconv.Itoa(i-len(choices)+2); i < len(choices) {
			b.alias = choices[i]
		}
		hasIt := func(m *wiring.Module) bool { return m.MentionsAlias(b.name.Key(b.alias)) }
		if !slices.Contains(x.added[b.name.Module.Dir], b.config()) && !slices.ContainsFunc(b.dir, hasIt) {
			return b.alias
		}
	}
}

// applyTasks asks for an apply in each root, since until then its state names the block in the called module.
func (x *lifting) applyTasks() (tasks []finding.Task) {
	const reason = "Apply once before you remove a call, so that the state names the provider block in the root"
	for _, b := range x.arrived {
		for _, m := range b.dir {
			for _, root := range m.RootOf {
				tasks = append(tasks, finding.Task{Root: root.Dir, Reason: reason, Command: root.Command("apply")})
			}
		}
	}
	return tasks
}

// ForRemoteCaller returns the task for one of the RemoteCallers of a module that is edited. The step starts with a verb.
func ForRemoteCaller(call *wiring.Call, m *wiring.Module, step string) finding.Task {
	return finding.Task{Root: call.From.Dir, Reason: fmt.Sprintf(
		"The call %q gets %q from a remote source. When that has this change, %s", call.Name, m.Graph.FromTop(m.Dir), step)}
}

// groupBy groups the items that have the same key, in order of first appearance.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], item)
	}
	return groups
}
