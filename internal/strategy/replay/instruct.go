package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
)

// Instruct has a text model change a contract as an instruction says. The model
// writes only words: a control's name, its row, a value. Scope, effects and
// conditions stay the recording's own.
func Instruct(ctx context.Context, model choice.Rewriter, c *contract.Contract, instruction string, mask func(string) string) (*contract.Contract, error) {
	if c.Scope.Labels != nil {
		return nil, errors.New("--instruct shows a model the steps, which scope.labels forbids; edit the file instead")
	}
	request := choice.RewriteRequest{Instruction: mask(instruction), Goal: mask(c.Goal)}
	for i, step := range c.Steps {
		request.Steps = append(request.Steps, masked(lineOf(step, i+1), mask))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Inputs)) {
		if input := c.Inputs[name]; !input.Secret && mask(input.Value) == input.Value {
			request.Inputs = append(request.Inputs, choice.NamedValue{Name: name, Value: input.Value})
		}
	}
	answer, err := model.Rewrite(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("the steps were not rewritten, so nothing was run: %w", err)
	}
	rewritten, err := apply(c, request, answer)
	if err != nil {
		return nil, errors.New(mask(fmt.Sprintf("the model's rewrite was refused, so nothing was run: %v; word the instruction otherwise, or edit the file", err)))
	}
	return rewritten, nil
}

func lineOf(step contract.Step, number int) choice.StepLine {
	line := choice.StepLine{From: number, Op: string(step.Op), Value: cmp.Or(strings.Join(step.Values, "\n"), step.Arg)}
	if t := step.Target; t != nil {
		if line.Control = cmp.Or(wordsOf(*t), t.Describe, t.ID, t.Role); t.Within != nil {
			line.Row = wordsOf(*t.Within)
		}
	}
	return line
}

func masked(line choice.StepLine, mask func(string) string) choice.StepLine {
	line.Control, line.Row, line.Value = mask(line.Control), mask(line.Row), mask(line.Value)
	return line
}

// A rewriting is a model's answer being applied.
type rewriting struct {
	old *contract.Contract
	// renamed holds each text that became another. The conditions that spell it follow.
	renamed map[string]string
}

func apply(c *contract.Contract, asked choice.RewriteRequest, answer choice.Rewrite) (*contract.Contract, error) {
	if answer.Refusal != "" {
		return nil, fmt.Errorf("it declined (%.200q)", answer.Refusal)
	}
	if len(answer.Steps) == 0 {
		return nil, errors.New("it has no steps")
	}
	out, r, last := *c, rewriting{c, map[string]string{}}, 0
	out.Steps, out.Inputs = nil, maps.Clone(c.Inputs)
	for _, given := range answer.Inputs {
		if !slices.ContainsFunc(asked.Inputs, func(in choice.NamedValue) bool { return in.Name == given.Name }) {
			return nil, fmt.Errorf("it sets %.40q, which is secret or is no input", given.Name)
		}
		if input := out.Inputs[given.Name]; input.Value != given.Value {
			input.Value, input.Pending = given.Value, false
			out.Inputs[given.Name] = input
		}
	}
	for i, line := range answer.Steps {
		var step contract.Step
		var err error
		switch {
		case line.From == 0:
			step, err = r.added(line)
		case line.From <= last || line.From > len(c.Steps):
			err = errors.New("repeats a step, or is out of order")
		default:
			step, err = r.changed(c.Steps[line.From-1], asked.Steps[line.From-1], line)
			last = line.From
		}
		if err != nil {
			return nil, fmt.Errorf("its step %d %w", i+1, err)
		}
		out.Steps = append(out.Steps, step)
	}
	for i := range out.Steps {
		out.Steps[i].Expect = r.follow(out.Steps[i].Expect)
	}
	out.Success = r.follow(out.Success)
	if _, err := parse.Contract("the rewrite", contract.Format(&out)); err != nil {
		return nil, err
	}
	return &out, nil
}

var plainOps = []contract.Op{contract.Click, contract.Hover, contract.Fill, contract.Select, contract.Check, contract.Uncheck}

func (r rewriting) added(line choice.StepLine) (contract.Step, error) {
	step := contract.Step{Op: contract.Op(line.Op), Target: &contract.Target{Text: line.Control}}
	if line.Row != "" {
		step.Target = &contract.Target{Name: line.Control, Within: &contract.Target{Text: line.Row}}
	}
	if step.Op == contract.Fill || step.Op == contract.Select {
		step.Values = []string{line.Value}
	}
	switch {
	case !slices.Contains(plainOps, step.Op):
		return step, fmt.Errorf("adds the operation %.20q, and only %v may be added", line.Op, plainOps)
	case r.old.Scope.Actions != nil && !slices.Contains(r.old.Scope.Actions, step.Op):
		return step, fmt.Errorf("adds %s, which scope.actions does not list", step.Op)
	case r.secret(line):
		return step, errors.New("uses a secret")
	}
	return step, r.harmless(step.Op, line.Control)
}

// harmless refuses a click, other than a recorded one, that would have an effect.
func (r rewriting) harmless(op contract.Op, name string) error {
	if op != contract.Click && op != contract.DoubleClick && op != contract.Download {
		return nil
	}
	recorded := slices.ContainsFunc(r.old.Steps, func(step contract.Step) bool {
		return step.Effect.BeyondLocal() && step.Target != nil && (match.HasWords(wordsOf(*step.Target), name) || match.HasWords(name, wordsOf(*step.Target)))
	})
	if recorded || len(policy.Signalled(name)) > 0 || strings.Contains(name, "{{") {
		return fmt.Errorf("clicks %.40q, which may have an effect that the recording does not have there", name)
	}
	return nil
}

func (r rewriting) secret(line choice.StepLine) bool {
	text, found := line.Control+line.Row+line.Value, false
	_, _ = contract.Expand(text, func(name string) (string, bool) { // only the names matter
		found = found || r.old.Inputs[name].Secret
		return "x", true
	})
	return found || strings.Contains(text, policy.Masked)
}

func (r rewriting) changed(step contract.Step, was, line choice.StepLine) (contract.Step, error) {
	toggles := []string{string(contract.Check), string(contract.Uncheck)}
	switch {
	case line == was:
		return step, nil
	case r.secret(was) || r.secret(line):
		return step, errors.New("changes where a secret goes")
	case line.Op != was.Op && (!slices.Contains(toggles, line.Op) || !slices.Contains(toggles, was.Op)):
		return step, fmt.Errorf("turns %s into %.20q", was.Op, line.Op)
	case line.Value != was.Value && step.Op != contract.Fill && step.Op != contract.Type && step.Op != contract.Select:
		return step, fmt.Errorf("changes the address, file or key of %s", was.Op)
	case step.Target == nil:
		return step, fmt.Errorf("gives %s a control", was.Op)
	case line.Control != was.Control && (step.Effect.BeyondLocal() || wordsOf(*step.Target) == ""):
		return step, fmt.Errorf("turns %s to another control", step)
	case line.Row == "" && was.Row != "":
		return step, fmt.Errorf("takes the row from %s", step)
	}
	target := *step.Target
	step.Op, step.Target = contract.Op(line.Op), &target
	if line.Control != was.Control {
		if err := r.harmless(step.Op, line.Control); err != nil {
			return step, err
		}
		*cmp.Or(unlessEmpty(&target.Text), unlessEmpty(&target.Name), &target.See), target.Nth = line.Control, 0
	}
	if line.Row != was.Row {
		target.Name, target.Text, target.Nth, target.Within = target.Name+target.Text, "", 0, &contract.Target{Text: line.Row}
	}
	if line.Value != was.Value {
		if step.Values = []string{line.Value}; step.Op == contract.Select {
			step.Values = strings.Split(line.Value, "\n")
		}
	}
	for _, pair := range [][2]string{{was.Control, line.Control}, {was.Row, line.Row}, {was.Value, line.Value}} {
		if pair[0] != pair[1] && pair[0] != "" && strings.TrimSpace(pair[1]) != "" {
			r.renamed[pair[0]] = pair[1]
		}
	}
	return step, nil
}

func unlessEmpty(text *string) *string {
	if *text == "" {
		return nil
	}
	return text
}

// follow returns conditions that are about the new rows and values.
func (r rewriting) follow(conditions []contract.Condition) []contract.Condition {
	conditions = slices.Clone(conditions)
	for i := range conditions {
		c := &conditions[i]
		for _, text := range []**string{&c.Text, &c.Title, &c.Value, &c.See} {
			if *text != nil {
				*text = new(r.rename(**text))
			}
		}
		for _, target := range []**contract.Target{&c.Exists, &c.Absent, &c.In} {
			*target = r.retarget(*target)
		}
		if c.Any = r.follow(c.Any); c.Not != nil {
			c.Not = &r.follow([]contract.Condition{*c.Not})[0]
		}
	}
	return conditions
}

func (r rewriting) retarget(old *contract.Target) *contract.Target {
	if old == nil {
		return nil
	}
	t := *old
	t.Text, t.Name, t.See, t.Within = r.rename(t.Text), r.rename(t.Name), r.rename(t.See), r.retarget(t.Within)
	return &t
}

func (r rewriting) rename(text string) string {
	var pairs []string
	for _, old := range slices.SortedFunc(maps.Keys(r.renamed), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if match.HasWords(text, old) {
			pairs = append(pairs, old, r.renamed[old])
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
