package parse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
	"github.com/errand-gui/errand/internal/table"
)

// A blockSpec is what the parser and the schema know of an operation that holds steps.
type blockSpec struct {
	needs, like string
	takes       []string
}

var blockSpecs = map[contract.Op]blockSpec{
	contract.ForEach: {"steps", "steps: [{click: Remind}]", []string{"steps", "where", "next", "max", "as", "to"}},
	contract.Repeat:  {"until", "until: {text: All set}", []string{"until", "max"}},
	contract.Include: {takes: []string{"with", "steps"}},
}

var (
	everyBlocksKeys = []string{"id", "if", "timeout", "intent"}
	blockHints      = suggest.Synonyms(map[string]string{
		"steps": "do each body actions", "where": "filter only", "until": "while", "max": "limit times", "with": "inputs", "next": "paginate more",
		"it goes on one of the steps inside": "expect effect dialog",
	})
)

func (s blockSpec) keys(op contract.Op) []string {
	return slices.Concat([]string{string(op)}, s.takes, everyBlocksKeys)
}

// headOf returns the operation of a step that holds others, or nothing.
func headOf(v source.Value) contract.Op {
	for _, op := range contract.Heads {
		if v.Has(string(op)) {
			return op
		}
	}
	return ""
}

// readBlock returns the head, the steps that it holds, and its end.
func readBlock(r *source.Reader, v source.Value, op contract.Op) []contract.Step {
	spec, head := blockSpecs[op], contract.Step{Op: op}
	fields, clean := r.Fields(v, source.Shape{Keys: spec.keys(op), Hints: blockHints})
	given := map[string]source.Value{}
	for _, f := range fields {
		switch given[f.Key] = f; f.Key {
		case "for_each":
			head.Target = readTarget(r, f)
		case "include":
			head.Arg, _ = r.Fixed(f, "the path of a contract")
		case "where":
			head.Where = readConditions(r, f, false)
		case "until":
			head.Until = readConditions(r, f, false)
		default:
			readStepKey(r, &head, f)
		}
	}
	if _, ok := given[spec.needs]; clean && !ok && spec.needs != "" {
		r.Fail(v, "`%s` needs `%s` beside it, as in `%s`", op, spec.needs, spec.like)
	}
	inner, listed := given["steps"]
	if op == contract.Repeat {
		inner, listed = given["repeat"]
	}
	var body []contract.Step
	switch {
	case listed && inner.Kind == source.ScalarNode && op == contract.Repeat:
		r.Fail(inner, "`repeat` takes the steps, as in `repeat: [{click: Continue}]`; bound them with `until` and `max`")
	case listed:
		body = readBody(r, head, inner)
	case op == contract.Include && head.Arg != "" && clean:
		body = include(r, given["include"], given["with"])
	}
	return contract.Block(head, body...)
}

// readBody reads a block's steps. A loop's know its item, and if it gathers what they read, nothing after it knows that.
func readBody(r *source.Reader, head contract.Step, v source.Value) []contract.Step {
	var known []string
	for name := range r.Names {
		known = append(known, name)
	}
	outside := r.InLoop
	r.InLoop = outside || head.Op == contract.ForEach
	body := readSteps(r, v)
	if r.InLoop = outside; len(body) == 0 {
		r.Fail(v, "the list is empty; write the steps to do, such as `- click: Remind`")
	}
	for _, step := range body {
		if step.As != "" && step.As == head.As {
			r.Fail(v, "a step inside reads into %s, as the loop does; choose another name", r.Show(head.As))
		}
		if head.Gathers() && !slices.Contains(known, step.As) {
			delete(r.Names, step.As)
		}
	}
	return body
}

var attributeName = regexp.MustCompile(`^[A-Za-z_][\w:.-]*$`)

// readDataKey reads one of the keys by which a step reads, or goes through pages.
func readDataKey(r *source.Reader, s *contract.Step, f source.Value) {
	var ok bool
	switch f.Key {
	case "next":
		s.Next = readTarget(r, f)
	case "max":
		s.Max = r.Number(f, 1)
	case "attribute":
		if s.Attribute, ok = r.Fixed(f, "an attribute's name, such as href"); ok && !attributeName.MatchString(s.Attribute) {
			r.Fail(f, "expected an attribute's name, such as href or data-id")
		}
	case "pattern":
		s.Pattern, _ = r.Fixed(f, "a regular expression")
		if _, err := regexp.Compile(s.Pattern); err != nil {
			r.Fail(f, "not a regular expression in RE2's syntax, which has no look-around and no back-reference: %s", r.Clip(strings.TrimPrefix(err.Error(), "error parsing regexp: ")))
		}
	}
}

// checkTablePath refuses a file for rows whose name tells no format.
func checkTablePath(r *source.Reader, s *contract.Step, f source.Value) {
	if _, err := table.FormatOf(s.Path); err != nil && s.Op != contract.Download && s.Path != "" && !strings.HasSuffix(s.Path, "}}") {
		r.Fail(f, "the path's ending picks the format; end it in .csv, .tsv, .xlsx, .json or .jsonl")
	}
}

// dataSchema has the keys of loops and of reads.
func dataSchema() object {
	steps := func() object { return oneOrList(ref("step"), 1) }
	return object{
		"for_each":  about("Do `steps` once for each match of this target, or for each entry of \"{{name}}\", a list that was read.", ref("target")),
		"repeat":    about("Do these steps until `until` holds.", steps()),
		"include":   about("Do the start and the steps of the contract in this file, and check its success.", ref("path")),
		"steps":     about("What to do for each item, which {{item}} and {{item.Column}} stand for.", steps()),
		"where":     about("Only the items in which this holds.", ref("conditions")),
		"until":     about("What ends the repeating. It is tested first.", ref("conditions")),
		"with":      about("The inputs of the included contract.", object{"type": "object", "additionalProperties": ref("text")}),
		"next":      about("The control that brings more, followed until it is gone or disabled.", ref("target")),
		"max":       about("At most so many rounds or pages; 200 by default.", integer(1)),
		"attribute": about("Read this attribute. An address is made absolute.", ref("words")),
		"pattern":   about("Keep the first group of this regular expression.", ref("words")),
	}
}

// blockRules adds which keys go with each head.
func blockRules(perOp object) (heads []string) {
	for _, op := range contract.Heads {
		spec := blockSpecs[op]
		rule := object{"propertyNames": object{"enum": spec.keys(op)}}
		if spec.needs != "" {
			rule["required"] = []string{spec.needs}
		}
		perOp[string(op)], heads = rule, append(heads, string(op))
	}
	return heads
}
