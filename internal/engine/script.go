package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// Scripted is what a script has done to the page of a stopped task. Steps are counted from the one that stopped.
type Scripted struct {
	// Alone means that the task itself had sent nothing for that step.
	Alone bool `json:"alone,omitempty"`
	// Held lists the steps whose proof held before the script acted, and so proves nothing.
	Held []int `json:"held,omitempty"`
	// Used is one more than the last step whose own control the script used.
	Used int `json:"used,omitempty"`
	// Clicked means that it used some control.
	Clicked bool `json:"clicked,omitempty"`
	// Untold means that it did something whose reach is not known: code, raw input, Enter.
	Untold bool `json:"untold,omitempty"`
}

// A prospect is a step that a script may do in the task's place, and what would prove it done.
type prospect struct {
	move  Move
	step  contract.Step
	proof []contract.Condition
}

func (p prospect) commits() bool {
	return operationOf(p.step.Op).once || p.step.Effect.BeyondLocal() || p.step.Op == contract.Achieve
}

// prospects are the steps up to the next with an effect, short of any whose product a script cannot supply.
func (t *Task) prospects() (list []prospect) {
	steps := t.plan.Contract.Steps
	success, _ := contract.ExpandAll(t.plan.Contract.Success, t.lookup) // without its inputs it proves nothing
	if len(steps) == 0 {
		goal := contract.Step{Op: contract.Achieve, Arg: t.goal}
		return []prospect{{Move{Step: goal, Label: "script"}, goal, success}}
	}
	yields := func(s contract.Step) bool {
		return slices.Contains([]contract.Op{contract.Read, contract.Download, contract.Screenshot, contract.Export, contract.Logs}, s.Op)
	}
	for i := t.progress.Done; i < len(steps) && !yields(steps[i]); i++ {
		p := prospect{move: Move{Step: steps[i], Label: LabelOf(steps, i), Listed: true}}
		var err error
		if p.step, err = steps[i].Expand(t.lookup); err != nil {
			p.step = steps[i]
		}
		last := !slices.ContainsFunc(steps[i+1:], func(s contract.Step) bool { return !yields(s) && s.Op != contract.Wait })
		if p.proof = p.step.Expect; len(p.proof) == 0 && last {
			p.proof = success
		}
		if list = append(list, p); p.step.Effect.BeyondLocal() || p.step.Op == contract.Achieve || last {
			break
		}
	}
	return list
}

func askProspects(list []prospect) (q ui.Query) {
	for _, p := range list {
		if match.AskAll(&q, p.proof); p.step.Target != nil {
			match.Ask(&q, *p.step.Target)
		}
	}
	return q
}

// BeforeScript records, before it happens, what a script is about to do to the
// page of the task, which is not running. An empty action is one of unknown reach.
func (t *Task) BeforeScript(ctx context.Context, a ui.Action) error {
	list := t.prospects()
	if t.surface == nil || !t.progress.Started || len(list) == 0 {
		return nil
	}
	pending := Pending{Move: withReferences(list[0].move, t.hidden), Effect: list[0].step.Effect, Load: t.load().Serial}
	if t.progress.Pending != nil {
		pending = *t.progress.Pending
	}
	first := pending.Script == nil
	did := Scripted{Alone: t.progress.Pending == nil}
	if !first {
		did = *pending.Script
	}
	pressed := a.Kind == ui.Press && (a.Key.Name == "Enter" || a.Key.Name == " " || a.Key.Control || a.Key.Meta || a.Key.Alt)
	activates := pressed || slices.Contains([]ui.Kind{ui.Click, ui.DoubleClick, ui.Drag}, a.Kind)
	did.Untold = did.Untold || a.Kind == "" || a.Kind == ui.Attach || pressed
	did.Clicked = did.Clicked || activates

	if first || activates {
		r, q := t.aloneRun(list[0].move), askProspects(list)
		if r.step = list[0].step; a.Node != nil {
			q.IDs = append(q.IDs, a.Node.ID)
		}
		v, err := r.observe(ctx, q)
		blind := err != nil || v.Busy.Loading
		for i, p := range list {
			if first && (blind || r.check(v, p.proof).Holds) {
				did.Held = append(did.Held, i)
			}
			if activates && !blind && isControlOf(v.Snapshot, p.step, a) {
				did.Used = max(did.Used, i+1)
			}
		}
		if did.Untold = did.Untold || blind; first && did.Alone && !blind {
			pending.Before = r.evidence(v)
		}
	}
	if traffic, ok := t.surface.(ui.Traffic); ok && first && !pending.Once {
		traffic.BeginStep(nil, nil) // from here on, the writes are the script's
	}
	// What a script enters is meant, and is not to be set back before the next submit.
	t.page.form.fields = slices.DeleteFunc(t.page.form.fields, func(f *field) bool { return a.Kind == "" || (a.Node != nil && f.id == a.Node.ID) })
	pending.Script, pending.Once = &did, pending.Once || (did.Alone && did.Used > 0)
	t.update(func(p *Progress) { p.Pending, p.Way.Stuck = &pending, true })

	event := api.Event{Kind: api.EventIntent, Step: fmt.Sprint(pending.Move.Label), Text: "a script acts: " + string(a.Kind)}
	if a.Kind == "" {
		event.Text = "a script runs code or sends raw input"
	} else if a.Node != nil {
		event.Found = t.writer().Name(a.Node)
	}
	// The time that the task waits for its caller is not its own.
	t.stage.Show, t.began, t.spentMS = nil, time.Now(), t.progress.Usage.MS
	return t.record(event, true)
}

// isControlOf reports whether the action is, or may be, the one that a step which is never repeated would send.
func isControlOf(snap *ui.Snapshot, step contract.Step, a ui.Action) bool {
	if a.Node == nil || step.Target == nil || !operationOf(step.Op).once || operationOf(step.Op).again || step.Op == contract.Upload || step.Op == contract.Press {
		return false
	}
	used := snap.Node(a.Node.ID)
	return used != nil && slices.ContainsFunc(match.Find(snap, match.Spec{Target: *step.Target, Use: useOf(step.Op)}).Nodes, func(n *ui.Node) bool {
		return n.Contains(used) || (used.Control && used.Contains(n))
	})
}

// afterScript looks, without acting, for what a script has done of the steps
// ahead. It reports whether that settles the pending step.
func (t *Task) afterScript(ctx context.Context, blind bool) (settled bool, err error) {
	pending, list := t.progress.Pending, t.prospects()
	did := *pending.Script
	r := t.aloneRun(pending.Move)
	v, err := r.await(ctx, askProspects(list), func(v view) bool { return v.settled })
	if err != nil && !errors.Is(err, errTimeout) {
		return true, r.blame(err)
	}
	writes := slices.DeleteFunc(t.writes(), func(w ui.Write) bool { return !t.scope.Allows(w.URL) })
	wrote := blind || len(writes) > 0
	answered := !slices.ContainsFunc(writes, func(w ui.Write) bool { return w.Pending || failureOf(w) != "" })

	shown := 0
	for i, p := range list {
		// A later step's proof may also show because the script merely went somewhere.
		if len(p.proof) > 0 && !slices.Contains(did.Held, i) && r.check(v, p.proof).Holds && answered && (i == 0 || wrote || did.Untold || did.Clicked) {
			shown = i + 1
		}
	}
	switch reached := max(shown, min(did.Used, len(list))); {
	case !did.Alone && pending.Once && reached <= 1:
		return false, nil // the task's own action is still the one in question
	case reached > 0:
		return true, t.credit(ctx, list[:reached], shown == reached, blind)
	case len(list) > 0 && mayHaveDone(list, did, wrote):
		return true, r.blame(&halt{reason: api.OutcomeUnknown, message: fmt.Sprintf(
			"a script has acted on the page, and may have done %s or a later step, whose outcome is not to be seen%s; %s", list[0].step, t.failedWrite(), wayOnUnknown)})
	}
	t.update(func(p *Progress) {
		if p.Pending.Script = nil; did.Alone {
			p.Pending = nil
		}
	})
	return did.Alone, nil
}

// mayHaveDone reports whether going on might repeat something that the script did.
func mayHaveDone(list []prospect, did Scripted, wrote bool) bool {
	next := list[0]
	switch {
	case wrote && (next.step.Effect.BeyondLocal() || next.step.Op == contract.Achieve):
		return true
	case wrote:
		return did.Untold && slices.ContainsFunc(list, prospect.commits)
	}
	return did.Untold && operationOf(next.step.Op).once && (len(next.proof) == 0 || slices.Contains(did.Held, 0))
}

// credit records steps as done by a script. Unless the last has shown its proof, it is verified like an action of the task's own.
func (t *Task) credit(ctx context.Context, list []prospect, shown, blind bool) error {
	was := *t.progress.Pending
	for i, p := range list {
		last := i == len(list)-1
		pending := &Pending{Move: withReferences(p.move, t.hidden), Once: true, Reached: true, Effect: p.step.Effect, Load: was.Load}
		if i == 0 {
			pending.Before = was.Before
		} else if last && slices.Contains(was.Script.Held, i) && len(p.step.Expect) > 0 {
			pending.Before, blind = []string{"held"}, true
		}
		t.update(func(p *Progress) { p.Pending = pending })
		r, _ := t.resumed(blind) // a step that lacks an input needs none now
		if last && !shown {
			if err := r.verify(ctx); err != nil {
				return r.blame(err)
			}
		}
		if r.passed("a script took its place"); last && shown {
			for _, condition := range p.proof {
				r.passed("%s", condition)
			}
		}
		if err := r.complete(ctx, true); err != nil {
			return err
		}
	}
	t.note(fmt.Sprintf("a script had done %d step(s), which were not done again", len(list)))
	return nil
}
