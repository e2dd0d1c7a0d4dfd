package contract

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var stepShape = shape{
	what: "a step, such as `click: Save`",
	keys: slices.Concat(opKeys(), specialKeys, commonKeys),
	hints: synonyms(map[string]string{
		"goto": "navigate open visit url go", "click": "tap", "double_click": "dblclick", "reload": "refresh",
		"fill": "input enter set", "select": "choose select_option", "press": "key keys press_key",
		"read": "extract get get_text", "wait": "wait_for waitfor wait_until", "upload": "attach",
		"value": "text with values option file files", "expect": "assert verify then until", "if": "when",
		"as": "save_as into output", "to": "path", "id": "name description", "viewport": "resize",
		"a step's key is its operation, as in `click: Save`":                  "action op target selector",
		"it goes inside the target, as in `click: {name: Edit, within: Ada}`": "within role nth css ref describe",
		"errand waits by itself; to wait for more, use `wait: {text: Ready}`": "sleep delay pause",
		"use `if` to skip a step, as in `if: {exists: Accept}`":               "optional",
		"use `fill` with `value: \"\"`":                                       "clear",
		"click the form's button, with `effect: submit`":                      "submit",
	}),
}

// findReads collects the names that steps read into.
func (r *reader) findReads(steps value) {
	r.reads = map[string]bool{}
	for _, step := range steps.list() {
		for _, e := range step.entries {
			if e.key == "as" {
				r.reads[e.value.text] = true
			}
		}
	}
}

func (r *reader) steps(v value) []Step {
	if len(v.items) > MaxSteps {
		r.fail(v, "more than %d steps; split the task, and join the parts with `session`", MaxSteps)
		r.names = nil // its reads stay unknown
		return nil
	}
	var steps []Step
	for _, item := range v.list() {
		before := len(r.problems)
		s := r.step(item)
		if v.key == "whenever" {
			if s.If == nil && len(r.problems) == before {
				r.fail(item, "a `whenever` step needs `if`, as in `if: {text: We use cookies}`")
			}
			if s.Op == SwitchTo {
				r.fail(item, "a `whenever` step cannot leave the page; move `switch_to` to `steps`")
			}
		} else if s.As != "" && r.names != nil {
			r.names[s.As] = true
		}
		steps = append(steps, s)
	}
	return steps
}

func (r *reader) step(v value) (s Step) {
	if v.kind == scalarNode && opSpecs[Op(v.text)].arg == trueArg {
		return Step{Op: Op(v.text)}
	}
	fields, clean := r.fields(v, stepShape)
	for _, f := range fields {
		switch {
		case !isOp(f.key):
		case s.Op != "":
			r.fail(f, "a step has one operation, and this has `%s` and `%s`; start a new step with `- %[2]s:`", s.Op, f.key)
			clean = false
		default:
			s.Op = Op(f.key)
			r.argument(&s, f)
			// A key put inside the target is reported there.
			clean = clean && !f.has(opSpecs[s.Op].needs)
		}
	}
	spec := opSpecs[s.Op]
	complete := spec.needs == ""
	for _, f := range fields {
		switch {
		case isOp(f.key):
		case spec.allows(f.key), s.Op == "" && f.key == "as":
			complete = complete || f.key == spec.needs
			r.stepKey(&s, f)
		case s.Op != "" && !slices.ContainsFunc(fields, func(op value) bool { return opSpecs[Op(op.key)].allows(f.key) }):
			r.fail(f, "`%s` does not go with `%s`; %s", f.key, s.Op, misfitAdvice(s.Op, f.key))
		}
	}
	switch {
	case !clean:
	case s.Op == "" && v.has("expect"):
		r.fail(v, "the step has no operation; to check something, use `wait` in place of `expect`, or remove the `- ` to join the step above")
	case s.Op == "":
		r.fail(v, "the step has no operation; add one such as click, fill or goto, or remove the `- ` to join the step above")
	case !complete:
		r.fail(v, "`%s` needs `%s` beside it, as in `%s`", s.Op, spec.needs, spec.like)
	}
	return s
}

func misfitAdvice(op Op, key string) string {
	switch {
	case key == "in" && opSpecs[op].arg == targetArg:
		return "narrow the target with `within`, as in {name: Edit, within: Ada}"
	case key == "value" && (op == Check || op == Uncheck):
		return "`check` turns a control on and `uncheck` turns it off"
	}
	var takers []Op
	for _, other := range Ops {
		if opSpecs[other].allows(key) {
			takers = append(takers, other)
		}
	}
	return "remove it, or use " + choices(takers)
}

func (r *reader) argument(s *Step, v value) {
	switch opSpecs[s.Op].arg {
	case targetArg:
		s.Target = r.target(v)
	case trueArg:
		before := len(r.problems)
		if v.kind != emptyNode && !r.boolean(v) && len(r.problems) == before {
			r.fail(v, "expected true; to leave the step out, remove it")
		}
	case urlArg:
		s.Arg = r.url(v, UseURL, true)
	case placeArg:
		s.Place = r.place(v)
	case textArg:
		s.Arg, _ = r.template(v, "text")
	case keyArg:
		if v.kind == scalarNode && v.text == " " {
			s.Arg = v.text
			return
		}
		var ok bool
		if s.Arg, ok = r.template(v, "one key, such as Enter or Control+A"); ok && !hasPlaceholder(s.Arg) {
			if _, err := ParseKey(s.Arg); err != nil {
				_, err = ParseKey(r.clip(s.Arg)) // the same error, without a secret
				r.fail(v, "%v", err)
			}
		}
	case scrollArg:
		if word := strings.ToLower(v.text); slices.Contains(directions, word) {
			s.Arg = word
		} else {
			s.Target = r.target(v)
		}
	case conditionArg:
		if _, ok := duration(v.text); ok {
			r.fail(v, "`wait` takes a condition, not a time; say what to wait for, as in `wait: {text: Ready}`")
			return
		}
		s.Until = r.conditions(v, false)
	case pathArg:
		s.Arg = r.path(v, UseWrite)
		if ext := strings.ToLower(path.Ext(s.Arg)); s.Op == Export && s.Arg != "" && !strings.HasSuffix(s.Arg, "}}") &&
			ext != ".pdf" && ext != ".md" && ext != ".html" {
			r.fail(v, "the path's ending picks the format; end it in .pdf, .md or .html")
		}
	case sizeArg:
		var ok bool
		if s.Arg, ok = r.template(v, "a size such as 1280x720"); ok && !hasPlaceholder(s.Arg) {
			if _, _, err := ParseViewport(s.Arg); err != nil {
				r.fail(v, "%v", err)
			}
		}
	}
}

func (r *reader) stepKey(s *Step, f value) {
	switch f.key {
	case "value":
		s.Values = r.values(s.Op, f)
	case "append":
		s.Append = r.boolean(f)
	case "in":
		s.In = r.target(f)
	case "to":
		if s.Op == Drag {
			s.To = r.target(f)
		} else {
			s.Path = r.path(f, UseWrite)
		}
	case "as":
		var ok bool
		if s.As, ok = r.words(f, "a name for the output"); ok && !validName.MatchString(s.As) {
			r.fail(f, "%s is not a name; %s", r.show(s.As), nameRule)
		} else if r.inputs[s.As] {
			r.fail(f, "%s is already an input; choose another name", r.show(s.As))
		}
	case "all":
		s.All = r.boolean(f)
	case "id":
		s.ID = r.stepID(f)
	case "if":
		s.If = r.conditions(f, false)
	case "expect":
		s.Expect = r.conditions(f, s.Op != Achieve)
	case "effect":
		s.Effect = r.effect(f)
	case "dialog":
		s.Dialog = r.dialog(f)
	case "timeout":
		s.Timeout = r.timeout(f)
	case "by":
		if s.By = r.number(f, 1); s.Arg != "up" && s.Arg != "down" {
			r.fail(f, "`by` goes with `scroll: up` or `scroll: down`; name what to scroll with `in`")
		}
	case "intent":
		s.Intent, _ = r.words(f, "what the step is for")
	case "allow":
		s.Allow = r.permits(f)
	}
}

func (r *reader) values(op Op, v value) (values []string) {
	if op == Fill || op == Type {
		if v.kind != scalarNode {
			r.wrongType(v, `text, or "" to clear the field`)
		}
		r.checkNames(v, v.text)
		return []string{v.text}
	}
	for _, item := range v.list() {
		if op == Upload {
			values = append(values, r.path(item, UseRead))
			continue
		}
		text, _ := r.text(item)
		r.checkNames(item, text)
		values = append(values, text)
	}
	if op == Upload && values == nil {
		r.fail(v, "the list is empty; name a file to upload")
	}
	return values
}

func (r *reader) stepID(v value) string {
	id, ok := r.words(v, "a name for the step")
	if !ok {
		return ""
	}
	if line, twice := r.ids[id]; twice {
		r.fail(v, "the step on line %d has the id %s too; change one", line, r.show(id))
		return id
	}
	if r.ids == nil {
		r.ids = map[string]int{}
	}
	r.ids[id] = v.line
	return id
}

var effectHints = synonyms(map[string]string{
	"submit": "save create update write post login", "delete": "remove destroy",
	"pay": "buy purchase payment", "send": "email message", "none": "read navigate",
})

func (r *reader) effect(v value) Effect { return oneOf(r, v, "effect", Effects, effectHints) }

var dialogShape = shape{
	what: "accept, dismiss or {accept: text}",
	keys: []string{"accept"},
	hints: synonyms(map[string]string{
		"accept": "text value prompt", "write `dialog: dismiss`": "dismiss",
	}),
}

func (r *reader) dialog(v value) *Dialog {
	if word := strings.ToLower(v.text); word == "accept" || word == "dismiss" {
		return &Dialog{Accept: word == "accept"}
	}
	fields, clean := r.fields(v, dialogShape)
	if len(fields) == 0 {
		if clean {
			r.fail(v, "expected %s", dialogShape.what)
		}
		return nil
	}
	f := fields[0]
	if f.isBool() {
		return &Dialog{Accept: r.boolean(f)}
	}
	text, _ := r.text(f)
	r.checkNames(f, text)
	return &Dialog{Accept: true, Text: &text}
}

const maxTimeout = 24 * time.Hour

var (
	plainNumber = regexp.MustCompile(`^\d+(\.\d+)?$`)
	longUnits   = strings.NewReplacer(" ", "", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
		"minutes", "m", "minute", "m", "mins", "m", "min", "m")
)

// duration reads 500ms, 2 minutes, or a number of seconds.
func duration(text string) (time.Duration, bool) {
	if plainNumber.MatchString(text) {
		text += "s"
	}
	d, err := time.ParseDuration(longUnits.Replace(strings.ToLower(text)))
	return d, err == nil
}

func (r *reader) timeout(v value) time.Duration {
	// Other tools count in milliseconds.
	if n, err := strconv.Atoi(v.text); err == nil && n >= 1000 {
		r.fail(v, "a bare number counts seconds, and this looks like milliseconds; add the unit, as in 5000ms or 5s")
		return 0
	}
	d, ok := duration(v.text)
	if !ok || d <= 0 || d > maxTimeout {
		r.wrongType(v, "a time above zero and up to 24h, such as 500ms, 30s or 2m")
	}
	return d
}
