package parse

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

// mostIncludes bounds the files that one contract draws on, which could otherwise double at every level.
const mostIncludes = 100

// An including is the reading of one file, which may include others.
type including struct {
	open Opener
	// folder is the file's own, from the outermost contract's. Chain has the files that led to it.
	folder string
	chain  []string
	opened *int
	// into is the contract that is being read, which takes over the inputs and the watches of those that it includes.
	into *contract.Contract
}

func isIncluded(r *source.Reader) bool {
	file, ok := r.Including.(*including)
	return ok && len(file.chain) > 0
}

// include returns the steps that stand for another contract.
func include(r *source.Reader, file, with source.Value) []contract.Step {
	outer, _ := r.Including.(*including)
	if outer == nil || outer.open == nil || outer.into == nil {
		r.Fail(file, "a contract cannot be included here; write its steps out")
		return nil
	}
	given := map[string]source.Value{}
	if with.Node != nil && with.Kind != source.MapNode {
		r.WrongType(with, "a map of inputs, such as {user: alice}")
	} else if with.Node != nil {
		for _, e := range with.Entries {
			given[e.Key] = with.Child(e)
		}
	}
	inner := outer.read(r, file, slices.AppendSeq(slices.Collect(maps.Keys(given)), maps.Keys(r.Inputs)))
	if inner == nil {
		r.Names = nil // its reads stay unknown
		return nil
	}
	inner = renamed(inner, outer.passInputs(r, inner, given))
	c := outer.into
	for _, step := range inner.Whenever {
		if !slices.ContainsFunc(c.Whenever, func(old contract.Step) bool { return asJSON(old) == asJSON(step) }) {
			c.Whenever = append(c.Whenever, step)
		}
	}
	c.Stop, c.Pause = append(c.Stop, inner.Stop...), append(c.Pause, inner.Pause...)
	for _, name := range inner.Outputs() {
		if r.Inputs[name] {
			r.Fail(file, "it reads into %s, which is an input here; rename one", r.Show(name))
		} else if r.Names != nil {
			r.Names[name] = true
		}
	}
	return stepsOf(inner)
}

// read parses the included file. Its mistakes are reported at their own lines, and its addresses and paths are checked with the outer ones.
func (outer *including) read(r *source.Reader, file source.Value, given []string) *contract.Contract {
	path := filepath.FromSlash(file.Text)
	if !filepath.IsAbs(path) {
		path = filepath.Join(outer.folder, path)
	}
	if *outer.opened++; *outer.opened > mostIncludes {
		r.Fail(file, "more than %d contracts are included; use a loop, or a batch", mostIncludes)
		return nil
	}
	identity, data, err := outer.open(path)
	switch {
	case err != nil:
		r.Fail(file, "%v", err)
		return nil
	case slices.Contains(outer.chain, identity):
		r.Fail(file, "%s includes itself, by this step; remove the cycle", r.Show(path))
		return nil
	}
	next := &including{open: outer.open, folder: filepath.Dir(path), chain: append(slices.Clip(outer.chain), identity), opened: outer.opened}
	inner, literals, err := parseFile(path, data, Options{Given: given, AnyName: r.Names == nil}, next)
	if problems, ok := errors.AsType[contract.Problems](err); ok {
		r.Problems = append(r.Problems, problems...)
		return nil
	}
	if inner.ProvedByWrites() {
		r.Fail(file, "%s has `success: writes`, which only a whole task can prove; give it a condition, such as {text: Saved}", r.Show(path))
	}
	for _, l := range literals {
		if l.At.Path, l.At.Line = file.Path, file.Line; l.Use == contract.UseStart {
			l.Use = contract.UseURL
		}
		r.Literals = append(r.Literals, l)
	}
	return inner
}

// passInputs makes the included contract's inputs the outer one's, and returns the text that stands for each from now on.
func (outer *including) passInputs(r *source.Reader, inner *contract.Contract, given map[string]source.Value) map[string]string {
	c, texts, inputs := outer.into, map[string]string{}, map[string]contract.Input{}
	maps.Copy(inputs, inner.Inputs)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		f, input := given[name], inputs[name]
		if _, declared := inputs[name]; !declared && !slices.Contains(inner.Undeclared(), name) {
			advice := "remove it"
			if near := suggest.Nearest(name, slices.Sorted(maps.Keys(inner.Inputs))); near != "" {
				advice = "did you mean `" + near + "`?"
			}
			r.Fail(f, "the included contract has no such input; %s", advice)
		}
		text, _ := r.Text(f)
		if r.CheckNames(f, text); !contract.HasPlaceholder(text) {
			inputs[name] = contract.Input{Value: text, Secret: input.Secret, Purpose: input.Purpose}
			continue
		}
		delete(inputs, name)
		if texts[name] = text; input.Secret {
			for _, found := range contract.Placeholder.FindAllStringSubmatch(text, -1) {
				makeSecret(r, c, found[1])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		input, own := inputs[name], name
		_, passed := given[name]
		_, declared := c.Inputs[name]
		// What it would ask for is the outer input of that name, and so is what the caller gives under it.
		if !passed && r.Inputs[name] && (!declared || (input.Pending && input.Env == "")) {
			if input.Secret {
				makeSecret(r, c, name)
			}
			continue
		}
		for (r.Inputs[own] && c.Inputs[own] != input) || r.Reads[own] || own == contract.Item {
			own += "_"
		}
		declare(r, c, own, input)
		texts[name] = "{{" + own + "}}"
	}
	return texts
}

func declare(r *source.Reader, c *contract.Contract, name string, input contract.Input) {
	if c.Inputs == nil {
		c.Inputs = map[string]contract.Input{}
	}
	if c.Inputs[name], r.Inputs[name] = input, true; input.Secret && input.Value != "" {
		r.Secrets = append(r.Secrets, input.Value)
	}
}

func makeSecret(r *source.Reader, c *contract.Contract, name string) {
	if input, declared := c.Inputs[name]; r.Inputs[name] {
		input.Secret, input.Pending = true, input.Pending || !declared
		declare(r, c, name, input)
	}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value) // a contract's types always have a JSON form
	return string(data)
}

// renamed returns the contract with each {{name}} replaced by its text.
func renamed(c *contract.Contract, texts map[string]string) (out *contract.Contract) {
	data := contract.Placeholder.ReplaceAllStringFunc(asJSON(c), func(found string) string {
		if text, ok := texts[strings.Trim(found, "{} ")]; ok {
			quoted := asJSON(text)
			return quoted[1 : len(quoted)-1]
		}
		return found
	})
	_ = json.Unmarshal([]byte(data), &out) // only texts have changed
	return out
}

// stepsOf is a whole contract as steps: to its start, its own, and a wait for its success.
func stepsOf(c *contract.Contract) (steps []contract.Step) {
	if c.Desktop != nil {
		steps = append(steps, contract.Step{Op: contract.SwitchTo, Place: c.Desktop})
	} else if c.Start != "" {
		steps = append(steps, contract.Step{Op: contract.Goto, Arg: c.Start})
	}
	if len(c.Steps) == 0 {
		return append(steps, contract.Step{Op: contract.Achieve, Arg: c.Goal, Expect: c.Success})
	}
	steps = append(append(steps, c.Steps...), contract.Step{Op: contract.Wait, Until: c.Success})
	for i, step := range steps {
		if step.Op != contract.End {
			steps[i].Timeout = cmp.Or(step.Timeout, c.Timeout)
		}
	}
	return steps
}

// startAsIncluded gives a contract without a start that of the one which it begins by including, and so its default scope too.
func startAsIncluded(c *contract.Contract) {
	first := slices.IndexFunc(c.Steps, func(s contract.Step) bool { return s.Op != contract.Include || len(s.If) > 0 })
	if first < 1 || c.Desktop != nil {
		return
	}
	switch step := c.Steps[first]; {
	case len(step.If)+len(step.Expect) > 0:
		return
	case step.Op == contract.Goto && (c.Start == step.Arg || (c.Start == "" && !strings.HasPrefix(step.Arg, "/"))):
		c.Start = step.Arg
	case step.Place.OnDesktop() && c.Start == "":
		c.Desktop = step.Place
	default:
		return
	}
	c.Steps = slices.Delete(c.Steps, first, first+1)
}
