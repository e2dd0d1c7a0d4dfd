// Package parse reads a contract from a file's text, and reports every mistake with its line. Start with [Contract].
package parse

import (
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/delegate"
	"github.com/errand-gui/errand/internal/contract/recorder"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

// Options adapt [With] to a call.
type Options struct {
	// Given names the inputs that the caller supplies, which count as declared.
	Given []string
	// AnyName lets {{name}} stand for anything, to find out what a contract needs.
	AnyName bool
	// Literal, if set, is called after a clean parse for every URL and path
	// that holds no {{name}}. What it returns, unless empty, is a mistake at
	// that value's line.
	Literal func(c *contract.Contract, use contract.Use, text string) string
	// Open, if set, reads the contracts that this one includes.
	Open Opener
}

// An Opener reads the file at a path from the contract's folder. Identity is the same by whatever path a file is reached.
type Opener func(path string) (identity string, data []byte, err error)

// Contract reads a contract in YAML or JSON; name is the file's name in messages.
// One written for jev-gui-delegate, or by Chrome's Recorder, is converted. The error is [contract.Problems].
func Contract(name string, data []byte) (*contract.Contract, error) {
	return With(name, data, Options{})
}

// With is [Contract] with options.
func With(name string, data []byte, opt Options) (*contract.Contract, error) {
	c, _, err := parseFile(name, data, opt, &including{open: opt.Open, opened: new(0)})
	return c, err
}

// parseFile also returns the addresses and paths that are written out.
func parseFile(name string, data []byte, opt Options, file *including) (*contract.Contract, []source.Literal, error) {
	root, err := source.ReadTree(data)
	if err != nil {
		return nil, nil, source.Refuse(name, err)
	}
	r := &source.Reader{File: name, Names: set(opt.Given), Inputs: set(opt.Given), Including: file}
	if opt.AnyName {
		r.Names = nil
	}
	var c *contract.Contract
	switch top := (source.Value{Node: root, Line: root.Line}); {
	case delegate.Fits(top):
		c = delegate.Import(r, top)
	case recorder.Fits(top):
		c = recorder.Import(r, top)
	default:
		c = readContract(r, top)
	}
	if len(r.Problems) == 0 && opt.Literal != nil {
		for _, l := range r.Literals {
			if message := opt.Literal(c, l.Use, l.At.Text); message != "" {
				if delegate.Fits(source.Value{Node: root}) {
					message = delegate.InItsWords.Replace(message)
				}
				r.Fail(l.At, "%s", r.Redact(message))
			}
		}
	}
	if err := r.Err(); err != nil {
		return nil, nil, err
	}
	return c, r.Literals, nil
}

var stepsFileShape = source.Shape{
	Keys: []string{"steps"},
	Hints: suggest.Synonyms(map[string]string{
		"the task keeps its contract, so give only `steps`": strings.Join(contractShape.Keys, " "),
	}),
}

// Steps reads a list of steps, a map with `steps`, or one step. Besides
// its own reads, {{name}} may stand for the known names; nil allows any name.
// The error is [contract.Problems].
func Steps(name string, data []byte, known []string) ([]contract.Step, error) {
	root, err := source.ReadTree(data)
	if err != nil {
		return nil, source.Refuse(name, err)
	}
	r := &source.Reader{File: name}
	if known != nil {
		r.Names = set(known)
	}
	lists := []source.Value{{Node: root, Path: "steps", Key: "steps", Line: root.Line}}
	if root.Kind == source.EmptyNode {
		return nil, source.Refuse(name, source.ProblemAt(0, "the file is empty; write a list of steps, such as `- click: Save`"))
	}
	if lists[0].Has("steps") {
		lists, _ = r.Fields(source.Value{Node: root, Line: root.Line}, stepsFileShape)
	}
	steps := []contract.Step{}
	for _, list := range lists {
		r.Reads = readsIn(list)
		steps = append(steps, readSteps(r, list)...)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return steps, nil
}

var successFileShape = source.Shape{
	Keys: []string{"success"},
	Hints: suggest.Synonyms(map[string]string{
		"the task keeps its contract, so give only `success`": strings.Join(contractShape.Keys, " "),
	}),
}

// Success reads a list of conditions, a map with `success`, or one condition. The error is [contract.Problems].
func Success(name string, data []byte) (conditions []contract.Condition, _ error) {
	root, err := source.ReadTree(data)
	if err != nil {
		return nil, source.Refuse(name, err)
	}
	if root.Kind == source.EmptyNode {
		return nil, source.Refuse(name, source.ProblemAt(0, "the file is empty; write a list of conditions, such as `- text: Saved`"))
	}
	r := &source.Reader{File: name}
	lists := []source.Value{{Node: root, Path: "success", Key: "success", Line: root.Line}}
	if lists[0].Has("success") {
		lists, _ = r.Fields(source.Value{Node: root, Line: root.Line}, successFileShape)
	}
	for _, list := range lists {
		conditions = readConditions(r, list, false)
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return conditions, nil
}

func set(names []string) map[string]bool {
	m := make(map[string]bool, len(names))
	for _, name := range names {
		m[name] = true
	}
	return m
}

var contractShape = source.Shape{
	What: "a contract: a map with `goal`, `start`, `steps` and `success`",
	Keys: []string{"version", "goal", "start", "session", "key", "scope", "inputs", "steps", "whenever", "success", "stop", "budget",
		"timeout", "pause", "browser", "result_fields", "$schema"},
	Hints: suggest.Synonyms(map[string]string{
		"goal":                  "name title description task objective",
		"start":                 "url start_url base_url goto",
		"steps":                 "actions",
		"inputs":                "vars variables params env secrets",
		"success":               "expect assert verify done",
		"it goes under `scope`": "origins effects programs read write",
	}),
}

func readContract(r *source.Reader, v source.Value) *contract.Contract {
	c := &contract.Contract{Version: contract.Version}
	if file, ok := r.Including.(*including); ok {
		file.into = c
	}
	if v.Kind == source.EmptyNode {
		r.Fail(v, "the file is empty; write %s", contractShape.What)
		return c
	}
	if v.Kind != source.MapNode {
		r.Fail(v, "expected %s", contractShape.What)
		return c
	}
	// Inputs come first: they say which texts no message may show.
	for _, e := range v.Entries {
		if e.Key == "inputs" && c.Inputs == nil {
			c.Inputs = readInputs(r, v.Child(e))
		}
	}
	for _, e := range v.Entries {
		// The other mistakes of a newer format are not the author's.
		if f := v.Child(e); e.Key == "version" && !f.IsNull() && r.Number(f, 1) > contract.Version {
			r.Problems = nil
			r.Fail(f, "this errand reads contracts up to version %d; upgrade errand, or write `version: %d`", contract.Version, contract.Version)
			return c
		}
	}
	fields, _ := r.Fields(v, contractShape)
	given := map[string]source.Value{}
	for _, f := range fields {
		given[f.Key] = f
	}
	require(r, v, given, "goal", "say the end state in a sentence, as in `goal: The order is placed`")
	require(r, v, given, "success", "say what shows that the goal is met, as in `success: {text: Thank you}`")
	if f, ok := given["steps"]; ok {
		r.Reads = readsIn(f)
	}
	// This order, not the file's, decides which reads {{name}} can use.
	for _, key := range []string{"goal", "session", "key", "start", "scope", "budget", "timeout", "browser", "result_fields", "stop", "pause", "whenever", "steps", "success"} {
		if f, ok := given[key]; ok {
			readContractKey(r, c, f)
		}
	}
	if c.Scope.Labels != nil && contract.NeedsGoalMode(c.Steps) {
		r.Fail(given["scope"], "goal mode shows a model the whole page, which `labels` forbids; list the steps, without `achieve`")
	}
	return c
}

// require reports a missing key, unless its misspelling is reported already.
func require(r *source.Reader, v source.Value, given map[string]source.Value, key, advice string) {
	if _, ok := given[key]; ok {
		return
	}
	for _, p := range r.Problems {
		if strings.HasSuffix(p.Message, "did you mean `"+key+"`?") {
			return
		}
	}
	v.Path = key
	r.Fail(v, "`%s` is missing; %s", key, advice)
}

func readContractKey(r *source.Reader, c *contract.Contract, f source.Value) {
	if f.Kind == source.EmptyNode && (f.Key == "scope" || f.Key == "budget" || f.Key == "stop" || f.Key == "pause" || f.Key == "whenever") {
		return
	}
	switch f.Key {
	case "goal":
		c.Goal, _ = r.Words(f, "the end state in a sentence")
	case "session":
		var ok bool
		if c.Session, ok = r.Fixed(f, "a name"); ok {
			if err := contract.CheckSession(c.Session); err != nil {
				r.Fail(f, "%v", err)
			}
		}
	case "key":
		c.Key, _ = r.Fixed(f, "the idempotency key")
	case "start":
		readStart(r, c, f)
	case "scope":
		c.Scope = readScope(r, f)
	case "budget":
		c.Budget = readBudget(r, f)
	case "timeout":
		c.Timeout = readTimeout(r, f)
	case "stop":
		c.Stop = readConditions(r, f, true)
	case "pause":
		c.Pause = readConditions(r, f, true)
	case "browser":
		c.Browser = readBrowser(r, f)
		hideCredentials(r, c)
	case "result_fields":
		c.ResultFields = source.OneOf(r, f, "extra set of fields", []string{contract.Delegate}, nil)
	case "whenever":
		c.Whenever = readSteps(r, f)
	case "steps":
		c.Steps = readSteps(r, f)
		if startAsIncluded(c); len(c.Steps)+len(c.Whenever) > contract.MaxSteps {
			r.Fail(f, "more than %d steps, counting `whenever`; split the task, and join the parts with `session`", contract.MaxSteps)
		}
	case "success":
		if f.Kind != source.ScalarNode || f.Text != "writes" {
			c.Success = readConditions(r, f, false)
		} else if c.Success = contract.ByWrites(); len(c.Steps) == 0 {
			r.Fail(f, "`success: writes` needs `steps`; a goal needs a condition, such as {text: Thank you}")
		}
	}
}

var budgetShape = source.Shape{
	What:  "a map such as {seconds: 60, steps: 20, model_calls: 10}",
	Keys:  []string{"seconds", "steps", "model_calls"},
	Hints: suggest.Synonyms(map[string]string{"seconds": "time timeout max_seconds", "steps": "actions max_steps", "model_calls": "calls"}),
}

func readBudget(r *source.Reader, v source.Value) (b contract.Budget) {
	fields, _ := r.Fields(v, budgetShape)
	for _, f := range fields {
		switch f.Key {
		case "seconds":
			if d, err := time.ParseDuration(f.Text); err == nil && d > 0 && d%time.Second == 0 && d < 1000*time.Hour {
				b.Seconds = new(int(d / time.Second))
			} else {
				b.Seconds = new(r.Number(f, 1))
			}
		case "steps":
			b.Steps = new(r.Number(f, 0))
		case "model_calls":
			b.ModelCalls = new(r.Number(f, 0))
		}
	}
	return b
}
