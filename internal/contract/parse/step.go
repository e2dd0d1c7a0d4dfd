package parse

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

var stepShape = source.Shape{
	What: "a step, such as `click: Save`",
	Keys: slices.Concat(opKeys(), specialKeys, commonKeys, []string{"for_each", "repeat", "include"}),
	Hints: suggest.Synonyms(map[string]string{
		"goto": "navigate open visit url go", "click": "tap", "double_click": "dblclick", "reload": "refresh",
		"fill": "input enter set", "select": "choose select_option", "press": "key keys press_key",
		"read": "extract get get_text", "wait": "wait_for waitfor wait_until", "upload": "attach",
		"value": "text with values option file files", "expect": "assert verify then until", "if": "when",
		"as": "save_as into output", "to": "path", "id": "name description", "viewport": "resize",
		"for_each": "foreach each for loop", "include": "import use run call", "pattern": "regex regexp match", "attribute": "attr",
		"it goes with `for_each`":                                             "where steps",
		"a step's key is its operation, as in `click: Save`":                  "action op target selector",
		"it goes inside the target, as in `click: {name: Edit, within: Ada}`": "within role nth css ref describe",
		"errand waits by itself; to wait for more, use `wait: {text: Ready}`": "sleep delay pause",
		"use `if` to skip a step, as in `if: {exists: Accept}`":               "optional",
		"use `fill` with `value: \"\"`":                                       "clear",
		"click the form's button, with `effect: submit`":                      "submit",
	}),
}

// readsIn collects the names that steps read into.
func readsIn(steps source.Value) map[string]bool {
	names := map[string]bool{}
	for _, step := range steps.List() {
		for _, e := range step.Entries {
			if e.Key == "as" {
				names[e.Value.Text] = true
			}
		}
	}
	return names
}

func readSteps(r *source.Reader, v source.Value) []contract.Step {
	if len(v.Items) > contract.MaxSteps {
		r.Fail(v, "more than %d steps; split the task, and join the parts with `session`", contract.MaxSteps)
		r.Names = nil // its reads stay unknown
		return nil
	}
	var steps []contract.Step
	for _, item := range v.List() {
		before := len(r.Problems)
		var read []contract.Step
		if op := headOf(item); op != "" {
			read = readBlock(r, item, op)
		} else {
			read = append(read, readStep(r, item))
		}
		if s := read[0]; v.Key == "whenever" {
			if s.Op.IsHead() || s.Next != nil {
				r.Fail(item, "a `whenever` step is one action; move this to `steps`")
			}
			if s.If == nil && len(r.Problems) == before {
				r.Fail(item, "a `whenever` step needs `if`, as in `if: {text: We use cookies}`")
			}
			if s.Op == contract.SwitchTo {
				r.Fail(item, "a `whenever` step cannot leave the page; move `switch_to` to `steps`")
			}
		} else if s.As != "" && r.Names != nil {
			r.Names[s.As] = true
		}
		steps = append(steps, read...)
	}
	return steps
}

func readStep(r *source.Reader, v source.Value) (s contract.Step) {
	if v.Kind == source.ScalarNode && opSpecs[contract.Op(v.Text)].arg == trueArg {
		return contract.Step{Op: contract.Op(v.Text)}
	}
	fields, clean := r.Fields(v, stepShape)
	for _, f := range fields {
		switch {
		case !contract.IsOp(f.Key):
		case s.Op != "":
			r.Fail(f, "a step has one operation, and this has `%s` and `%s`; start a new step with `- %[2]s:`", s.Op, f.Key)
			clean = false
		default:
			s.Op = contract.Op(f.Key)
			readArgument(r, &s, f)
			// A key put inside the target is reported there.
			clean = clean && !f.Has(opSpecs[s.Op].needs)
		}
	}
	spec := opSpecs[s.Op]
	complete := spec.needs == ""
	for _, f := range fields {
		switch {
		case contract.IsOp(f.Key):
		case spec.allows(f.Key), s.Op == "" && f.Key == "as":
			complete = complete || f.Key == spec.needs || (s.Op == contract.Read && f.Key == "to")
			readStepKey(r, &s, f)
		case s.Op != "" && !slices.ContainsFunc(fields, func(op source.Value) bool { return opSpecs[contract.Op(op.Key)].allows(f.Key) }):
			r.Fail(f, "`%s` does not go with `%s`; %s", f.Key, s.Op, misfitAdvice(s.Op, f.Key))
		}
	}
	switch {
	case !clean:
	case s.Op == "" && v.Has("expect"):
		r.Fail(v, "the step has no operation; to check something, use `wait` in place of `expect`, or remove the `- ` to join the step above")
	case s.Op == "":
		r.Fail(v, "the step has no operation; add one such as click, fill or goto, or remove the `- ` to join the step above")
	case !complete:
		r.Fail(v, "`%s` needs `%s` beside it, as in `%s`", s.Op, spec.needs, spec.like)
	}
	return s
}

func misfitAdvice(op contract.Op, key string) string {
	switch {
	case key == "in" && opSpecs[op].arg == targetArg:
		return "narrow the target with `within`, as in {name: Edit, within: Ada}"
	case key == "value" && (op == contract.Check || op == contract.Uncheck):
		return "`check` turns a control on and `uncheck` turns it off"
	}
	var takers []contract.Op
	for _, other := range contract.Ops {
		if opSpecs[other].allows(key) {
			takers = append(takers, other)
		}
	}
	return "remove it, or use " + suggest.Choices(takers)
}

func readArgument(r *source.Reader, s *contract.Step, v source.Value) {
	switch opSpecs[s.Op].arg {
	case targetArg:
		s.Target = readTargetOf(r, s.Op, v)
	case trueArg:
		before := len(r.Problems)
		if v.Kind != source.EmptyNode && !r.Boolean(v) && len(r.Problems) == before {
			r.Fail(v, "expected true; to leave the step out, remove it")
		}
	case urlArg:
		s.Arg = r.URL(v, contract.UseURL, true)
	case placeArg:
		s.Place = readPlace(r, v)
	case textArg:
		s.Arg, _ = r.Template(v, "text")
	case keyArg:
		if v.Kind == source.ScalarNode && v.Text == " " {
			s.Arg = v.Text
			return
		}
		var ok bool
		if s.Arg, ok = r.Template(v, "one key, such as Enter or Control+A"); ok && !contract.HasPlaceholder(s.Arg) {
			if _, err := contract.ParseKey(s.Arg); err != nil {
				_, err = contract.ParseKey(r.Clip(s.Arg)) // the same error, without a secret
				r.Fail(v, "%v", err)
			}
		}
	case scrollArg:
		if word := strings.ToLower(v.Text); slices.Contains(directions, word) {
			s.Arg = word
		} else {
			s.Target = readTarget(r, v)
		}
	case conditionArg:
		if _, ok := duration(v.Text); ok {
			r.Fail(v, "`wait` takes a condition, not a time; say what to wait for, as in `wait: {text: Ready}`")
			return
		}
		s.Until = readConditions(r, v, false)
	case pathArg:
		s.Arg = r.Path(v, contract.UseWrite)
		if ext := strings.ToLower(path.Ext(s.Arg)); s.Op == contract.Export && s.Arg != "" && !strings.HasSuffix(s.Arg, "}}") &&
			ext != ".pdf" && ext != ".md" && ext != ".html" {
			r.Fail(v, "the path's ending picks the format; end it in .pdf, .md or .html")
		}
	case sizeArg:
		var ok bool
		if s.Arg, ok = r.Template(v, "a size such as 1280x720"); ok && !contract.HasPlaceholder(s.Arg) {
			if _, _, err := contract.ParseViewport(s.Arg); err != nil {
				r.Fail(v, "%v", err)
			}
		}
	}
}

func readStepKey(r *source.Reader, s *contract.Step, f source.Value) {
	switch f.Key {
	case "value":
		s.Values = readValues(r, s.Op, f)
	case "append":
		s.Append = r.Boolean(f)
	case "in":
		s.In = readTarget(r, f)
	case "to":
		if s.Op == contract.Drag {
			s.To = readTarget(r, f)
		} else {
			s.Path = r.Path(f, contract.UseWrite)
			checkTablePath(r, s, f)
		}
	case "as":
		var ok bool
		if s.As, ok = r.Words(f, "a name for the output"); ok && !contract.ValidName.MatchString(s.As) {
			r.Fail(f, "%s is not a name; %s", r.Show(s.As), contract.NameRule)
		} else if r.Inputs[s.As] {
			r.Fail(f, "%s is already an input; choose another name", r.Show(s.As))
		}
	case "all":
		s.All = r.Boolean(f)
	case "full_page":
		s.FullPage = r.Boolean(f)
	case "id":
		s.ID = r.StepID(f)
	case "if":
		s.If = readConditions(r, f, false)
	case "expect":
		s.Expect = readConditions(r, f, s.Op != contract.Achieve)
	case "effect":
		s.Effect = readEffect(r, f)
	case "dialog":
		s.Dialog = readDialog(r, f)
	case "timeout":
		s.Timeout = readTimeout(r, f)
	case "by":
		if s.By = r.Number(f, 1); s.Arg != "up" && s.Arg != "down" {
			r.Fail(f, "`by` goes with `scroll: up` or `scroll: down`; name what to scroll with `in`")
		}
	case "intent":
		s.Intent, _ = r.Words(f, "what the step is for")
	case "allow":
		s.Allow = readPermits(r, f)
	default:
		readDataKey(r, s, f)
	}
}

func readValues(r *source.Reader, op contract.Op, v source.Value) (values []string) {
	if op == contract.Fill || op == contract.Type {
		if v.Kind != source.ScalarNode {
			r.WrongType(v, `text, or "" to clear the field`)
		}
		r.CheckNames(v, v.Text)
		return []string{v.Text}
	}
	for _, item := range v.List() {
		if op == contract.Upload {
			values = append(values, r.Path(item, contract.UseRead))
			continue
		}
		text, _ := r.Text(item)
		r.CheckNames(item, text)
		values = append(values, text)
	}
	if op == contract.Upload && values == nil {
		r.Fail(v, "the list is empty; name a file to upload")
	}
	return values
}

var effectHints = suggest.Synonyms(map[string]string{
	"submit": "save create update write post login", "delete": "remove destroy",
	"pay": "buy purchase payment", "send": "email message", "none": "read navigate",
})

func readEffect(r *source.Reader, v source.Value) contract.Effect {
	return source.OneOf(r, v, "effect", contract.Effects, effectHints)
}

var dialogShape = source.Shape{
	What: "accept, dismiss or {accept: text}",
	Keys: []string{"accept"},
	Hints: suggest.Synonyms(map[string]string{
		"accept": "text value prompt", "write `dialog: dismiss`": "dismiss",
	}),
}

func readDialog(r *source.Reader, v source.Value) *contract.Dialog {
	if word := strings.ToLower(v.Text); word == "accept" || word == "dismiss" {
		return &contract.Dialog{Accept: word == "accept"}
	}
	fields, clean := r.Fields(v, dialogShape)
	if len(fields) == 0 {
		if clean {
			r.Fail(v, "expected %s", dialogShape.What)
		}
		return nil
	}
	f := fields[0]
	if f.IsBool() {
		return &contract.Dialog{Accept: r.Boolean(f)}
	}
	text, _ := r.Text(f)
	r.CheckNames(f, text)
	return &contract.Dialog{Accept: true, Text: &text}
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

func readTimeout(r *source.Reader, v source.Value) time.Duration {
	// Other tools count in milliseconds.
	if n, err := strconv.Atoi(v.Text); err == nil && n >= 1000 {
		r.Fail(v, "a bare number counts seconds, and this looks like milliseconds; add the unit, as in 5000ms or 5s")
		return 0
	}
	d, ok := duration(v.Text)
	if !ok || d <= 0 || d > maxTimeout {
		r.WrongType(v, "a time above zero and up to 24h, such as 500ms, 30s or 2m")
	}
	return d
}
