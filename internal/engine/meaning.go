package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// meaning is rung 4's state for one target.
type meaning struct {
	chosen *ui.Node
	twins  bool
	// among is what was last asked about; the same question is not asked twice.
	among   []choice.Control
	asked   int
	askedAt time.Time
	failure error
}

const mostAsks = 3

// current returns the chosen node as it is now, if it still says the same.
func (m *meaning) current(v view) *ui.Node {
	if m.chosen == nil {
		return nil
	}
	if n := v.Node(m.chosen.ID); n != nil && n.Visible() && n.Title() == m.chosen.Title() && (!m.twins || n.Context == m.chosen.Context) {
		return n
	}
	m.chosen, m.among, m.askedAt = nil, nil, time.Time{}
	return nil
}

// askMeaning is rung 4. It reports whether it chose something.
func (r *run) askMeaning(ctx context.Context, q *quest) (bool, error) {
	m, words := &q.meaning, cmp.Or(q.Target.Describe, q.Target.Otherwise, q.Target.Text)
	if q.Use == match.Anything && words == q.Target.Text {
		words = "" // plain text has no rung 4
	}
	if r.stage.Picker == nil || words == "" || m.asked >= mostAsks || time.Since(m.askedAt) < time.Second {
		return false, nil
	}
	m.askedAt = time.Now()
	open := q.Spec
	open.Target.Text, open.Target.Describe, open.Target.Nth = "", "", 0
	if q.Target.Otherwise != "" {
		open.Target.Name = ""
	}
	query := ui.Query{Controls: true, IDs: q.also}
	match.Ask(&query, open.Target)
	v, err := r.observe(ctx, query)
	if err != nil {
		return false, err
	}
	controls := outline.Controls(v.Snapshot)
	nodes := slices.DeleteFunc(match.Find(v.Snapshot, open).Nodes, func(n *ui.Node) bool {
		return n.Title() == "" || n.Behind || !slices.Contains(controls, n)
	})
	among := make([]choice.Control, len(nodes))
	for i, n := range nodes {
		among[i] = r.asControl(n)
	}
	if len(among) == 0 || slices.Equal(among, m.among) {
		return false, nil
	}
	m.among = among
	m.asked++
	index, err := r.pick(ctx, words, among, &m.failure)
	if err != nil || index < 0 {
		return false, err
	}
	m.chosen = nodes[index]
	m.twins = slices.ContainsFunc(nodes, func(n *ui.Node) bool { return n != m.chosen && n.Title() == m.chosen.Title() })
	return true, nil
}

// asControl is what a model may see of a node: no value, and no secret.
func (t *Task) asControl(n *ui.Node) choice.Control {
	context := n.Context
	if slices.ContainsFunc(t.page.form.fields, func(f *field) bool { return f.held != "" && strings.Contains(context, f.held) }) || n.Typed {
		context = ""
	}
	return choice.Control{Role: outline.Role(n), Name: outline.Clip(t.secrets.Mask(n.Title()), 120), Context: outline.Clip(t.secrets.Mask(context), 80)}
}

// pick answers from memory, or asks the picker. A picker's own failure goes to failure, and picks nothing.
func (r *run) pick(ctx context.Context, words string, among []choice.Control, failure *error) (int, error) {
	among, ok := r.listed(among)
	if !ok {
		*failure = errUnlisted
		return -1, nil
	}
	words = r.secrets.Mask(words)
	question := fmt.Sprintf("%s %s %s", policy.Origin(r.page.url), r.step.Op, match.Fold(words))
	var known choice.Control
	if json.Unmarshal(r.journal.Recall(question), &known) == nil {
		if at := slices.Index(among, known); at >= 0 && !slices.Contains(among[at+1:], known) {
			r.choices[question] = known
			r.passed("chosen by meaning in an earlier run")
			return at, nil
		}
	}
	if err := r.mayAskModel(); err != nil {
		return -1, err
	}
	began := time.Now()
	picked, err := r.stage.Picker.Pick(ctx, choice.Want{Op: string(r.step.Op), Words: words, Among: among})
	r.deadline = r.deadline.Add(time.Since(began))
	if err != nil || picked.Index >= len(among) {
		picked.Index = -1
	}
	event := api.Event{Kind: api.EventModel, Step: r.label(), Calls: picked.Calls, Text: fmt.Sprintf("%q among %d controls: none", words, len(among))}
	if picked.Index >= 0 {
		chosen := among[picked.Index]
		r.choices[question] = chosen
		event.Text = fmt.Sprintf("%q among %d controls: %s chose %s %q", words, len(among), picked.By, chosen.Role, chosen.Name)
		if picked.Index < len(picked.Probabilities) {
			event.Text += fmt.Sprintf(" (%.2f)", picked.Probabilities[picked.Index])
		}
	}
	*failure = err
	return picked.Index, cmpErr(r.charge(event), ctx.Err())
}

func (t *Task) mayAskModel() error {
	if limit := orDefault(t.plan.Contract.Budget.ModelCalls, defaultModelCalls); t.progress.Usage.ModelCalls >= limit && (limit > 0 || t.stage.Models) {
		return &halt{reason: api.BudgetSpent, message: fmt.Sprintf("the budget of %d model calls is spent; resume with --budget model_calls=N", limit)}
	}
	return nil
}

// charge records an event, and the model calls that it took.
func (t *Task) charge(event api.Event) error {
	for _, call := range event.Calls {
		t.update(func(p *Progress) {
			p.Usage.ModelCalls++
			p.Usage.InputTokens += call.InputTokens
			p.Usage.OutputTokens += call.OutputTokens
			p.Usage.CostUSD += call.CostUSD
		})
		if call.Warning != "" && !slices.Contains(t.notes, call.Warning) {
			t.note(call.Warning)
		}
	}
	return t.record(event, false)
}

// keepChoices remembers the choices made so far, now that something has shown them right.
func (t *Task) keepChoices() {
	for question, control := range t.choices {
		_ = t.journal.Remember(question, encode(control)) // forgetting costs only a model call
	}
	clear(t.choices)
}
