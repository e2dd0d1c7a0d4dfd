package contract

import (
	"strings"
	"time"
)

// A Use is what a contract does with a URL or a path.
type Use int

// The uses.
const (
	UseStart   Use = iota + 1 // start
	UseURL                    // goto, new_tab
	UseRead                   // upload
	UseWrite                  // download, screenshot, export, logs
	UseFile                   // the file condition
	UseProgram                // launch
)

// Options adapt [ParseWith] to a call.
type Options struct {
	// Given names the inputs that the caller supplies, which count as declared.
	Given []string
	// AnyName lets {{name}} stand for anything, to find out what a contract needs.
	AnyName bool
	// Literal, if set, is called after a clean parse for every URL and path
	// that holds no {{name}}. What it returns, unless empty, is a mistake at
	// that value's line.
	Literal func(c *Contract, use Use, text string) string
}

type literal struct {
	at  value
	use Use
}

// Parse reads a contract in YAML or JSON; name is the file's name in messages.
// One written for jev-gui-delegate, or by Chrome's Recorder, is converted. The error is [Problems].
func Parse(name string, data []byte) (*Contract, error) {
	return ParseWith(name, data, Options{})
}

// ParseWith is [Parse] with options.
func ParseWith(name string, data []byte, opt Options) (*Contract, error) {
	root, err := readTree(data)
	if err != nil {
		return nil, refuse(name, err)
	}
	r := &reader{file: name, names: set(opt.Given), inputs: set(opt.Given)}
	if opt.AnyName {
		r.names = nil
	}
	read, top := r.contract, value{node: root, line: root.line}
	if isDelegate(top) {
		read = r.delegate
	} else if isRecorder(top) {
		read = r.recorder
	}
	c := read(top)
	if len(r.problems) == 0 && opt.Literal != nil {
		for _, l := range r.literals {
			if message := opt.Literal(c, l.use, l.at.text); message != "" {
				if isDelegate(top) {
					message = inDelegateWords.Replace(message)
				}
				r.fail(l.at, "%s", r.redact(message))
			}
		}
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return c, nil
}

var stepsFileShape = shape{
	keys: []string{"steps"},
	hints: synonyms(map[string]string{
		"the task keeps its contract, so give only `steps`": strings.Join(contractShape.keys, " "),
	}),
}

// ParseSteps reads a list of steps, a map with `steps`, or one step. Besides
// its own reads, {{name}} may stand for the known names; nil allows any name.
// The error is [Problems].
func ParseSteps(name string, data []byte, known []string) ([]Step, error) {
	root, err := readTree(data)
	if err != nil {
		return nil, refuse(name, err)
	}
	r := &reader{file: name}
	if known != nil {
		r.names = set(known)
	}
	lists := []value{{node: root, path: "steps", key: "steps", line: root.line}}
	if root.kind == emptyNode {
		return nil, refuse(name, problemAt(0, "the file is empty; write a list of steps, such as `- click: Save`"))
	}
	if lists[0].has("steps") {
		lists, _ = r.fields(value{node: root, line: root.line}, stepsFileShape)
	}
	steps := []Step{}
	for _, list := range lists {
		r.findReads(list)
		steps = append(steps, r.steps(list)...)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return steps, nil
}

func set(names []string) map[string]bool {
	m := make(map[string]bool, len(names))
	for _, name := range names {
		m[name] = true
	}
	return m
}

var contractShape = shape{
	what: "a contract: a map with `goal`, `start`, `steps` and `success`",
	keys: []string{"version", "goal", "start", "session", "key", "scope", "inputs", "steps", "whenever", "success", "stop", "budget",
		"pause", "browser", "result_fields", "$schema"},
	hints: synonyms(map[string]string{
		"goal":                  "name title description task objective",
		"start":                 "url start_url base_url goto",
		"steps":                 "actions",
		"inputs":                "vars variables params env secrets",
		"success":               "expect assert verify done",
		"it goes under `scope`": "origins effects programs read write",
		"use `budget: {seconds: N}` for the task, or `timeout` in a step": "timeout",
	}),
}

func (r *reader) contract(v value) *Contract {
	c := &Contract{Version: Version}
	if v.kind == emptyNode {
		r.fail(v, "the file is empty; write %s", contractShape.what)
		return c
	}
	if v.kind != mapNode {
		r.fail(v, "expected %s", contractShape.what)
		return c
	}
	// Inputs come first: they say which texts no message may show.
	for _, e := range v.entries {
		if e.key == "inputs" && c.Inputs == nil {
			c.Inputs = r.readInputs(v.child(e))
		}
	}
	for _, e := range v.entries {
		// The other mistakes of a newer format are not the author's.
		if f := v.child(e); e.key == "version" && !f.isNull() && r.number(f, 1) > Version {
			r.problems = nil
			r.fail(f, "this errand reads contracts up to version %d; upgrade errand, or write `version: %d`", Version, Version)
			return c
		}
	}
	fields, _ := r.fields(v, contractShape)
	given := map[string]value{}
	for _, f := range fields {
		given[f.key] = f
	}
	r.require(v, given, "goal", "say the end state in a sentence, as in `goal: The order is placed`")
	r.require(v, given, "success", "say what shows that the goal is met, as in `success: {text: Thank you}`")
	if f, ok := given["steps"]; ok {
		r.findReads(f)
	}
	// This order, not the file's, decides which reads {{name}} can use.
	for _, key := range []string{"goal", "session", "key", "start", "scope", "budget", "browser", "result_fields", "stop", "pause", "whenever", "steps", "success"} {
		if f, ok := given[key]; ok {
			r.contractKey(c, f)
		}
	}
	if c.Scope.Labels != nil && NeedsGoalMode(c.Steps) {
		r.fail(given["scope"], "goal mode shows a model the whole page, which `labels` forbids; list the steps, without `achieve`")
	}
	return c
}

// require reports a missing key, unless its misspelling is reported already.
func (r *reader) require(v value, given map[string]value, key, advice string) {
	if _, ok := given[key]; ok {
		return
	}
	for _, p := range r.problems {
		if strings.HasSuffix(p.Message, "did you mean `"+key+"`?") {
			return
		}
	}
	v.path = key
	r.fail(v, "`%s` is missing; %s", key, advice)
}

func (r *reader) contractKey(c *Contract, f value) {
	if f.kind == emptyNode && (f.key == "scope" || f.key == "budget" || f.key == "stop" || f.key == "pause" || f.key == "whenever") {
		return
	}
	switch f.key {
	case "goal":
		c.Goal, _ = r.words(f, "the end state in a sentence")
	case "session":
		var ok bool
		if c.Session, ok = r.fixed(f, "a name"); ok {
			if err := CheckSession(c.Session); err != nil {
				r.fail(f, "%v", err)
			}
		}
	case "key":
		c.Key, _ = r.fixed(f, "the idempotency key")
	case "start":
		r.start(c, f)
	case "scope":
		c.Scope = r.scope(f)
	case "budget":
		c.Budget = r.budget(f)
	case "stop":
		c.Stop = r.conditions(f, true)
	case "pause":
		c.Pause = r.conditions(f, true)
	case "browser":
		c.Browser = r.browser(f)
	case "result_fields":
		c.ResultFields = oneOf(r, f, "extra set of fields", []string{Delegate}, nil)
	case "whenever":
		c.Whenever = r.steps(f)
	case "steps":
		c.Steps = r.steps(f)
		if len(c.Steps)+len(c.Whenever) > MaxSteps {
			r.fail(f, "more than %d steps, counting `whenever`; split the task, and join the parts with `session`", MaxSteps)
		}
	case "success":
		c.Success = r.conditions(f, false)
	}
}

var budgetShape = shape{
	what:  "a map such as {seconds: 60, steps: 20, model_calls: 10}",
	keys:  []string{"seconds", "steps", "model_calls"},
	hints: synonyms(map[string]string{"seconds": "time timeout max_seconds", "steps": "actions max_steps", "model_calls": "calls"}),
}

func (r *reader) budget(v value) (b Budget) {
	fields, _ := r.fields(v, budgetShape)
	for _, f := range fields {
		switch f.key {
		case "seconds":
			if d, err := time.ParseDuration(f.text); err == nil && d > 0 && d%time.Second == 0 && d < 1000*time.Hour {
				b.Seconds = new(int(d / time.Second))
			} else {
				b.Seconds = new(r.number(f, 1))
			}
		case "steps":
			b.Steps = new(r.number(f, 0))
		case "model_calls":
			b.ModelCalls = new(r.number(f, 0))
		}
	}
	return b
}
