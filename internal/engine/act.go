package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// errAlready is returned by a locator that finds nothing left to do.
var errAlready = errors.New("already so")

// A locator looks at the page, and says what to do to which control.
type locator func() (found, ui.Action, error)

// act does one action. It tries again only what is sure not to have been sent.
func (r *run) act(ctx context.Context, locate locator) (found, ui.Receipt, error) {
	for stale := 0; ; {
		f, action, err := locate()
		if err != nil {
			return f, ui.Receipt{}, err
		}
		action.Node, action.Anchor, action.ByPlace = f.node, f.anchor, f.byPlace
		receipt, err := r.attempt(ctx, f, action)
		var notReady *ui.NotReady
		if !errors.As(err, &notReady) {
			return f, receipt, err
		}
		if stale++; notReady.Stale && stale%4 != 0 && time.Now().Before(r.deadline) {
			continue
		}
		if err := r.wait(ctx); errors.Is(err, errTimeout) {
			return f, receipt, r.unreachable(f, notReady.Why)
		} else if err != nil {
			return f, receipt, err
		}
	}
}

func (r *run) unreachable(f found, why string) error {
	what, way := "the keyboard's focus", "resume to wait longer, or with --steps"
	if f.node != nil {
		what = r.writer().Name(f.node)
	}
	if strings.HasPrefix(why, "covered") {
		way = "resume with --steps that first deal with what covers it"
	} else if why == "disabled" {
		way = "resume with --steps that first complete what it depends on"
	}
	return &halt{reason: api.NotActionable, near: f.node, message: fmt.Sprintf("%s is %s; %s", what, why, way)}
}

func (r *run) attempt(ctx context.Context, f found, action ui.Action) (ui.Receipt, error) {
	if err := r.permit(f, action); err != nil {
		return ui.Receipt{}, err
	}
	disabled := f.node != nil && f.node.Disabled && action.Kind != ui.Hover && action.Kind != ui.Reveal && action.Kind != ui.Scroll
	// A button may be disabled just because the page lost what was entered.
	if r.effect.BeyondLocal() && !r.sent && (!disabled || f.view.settled) {
		if changed, err := r.restoreForm(ctx); err != nil || changed {
			return ui.Receipt{}, cmpErr(err, &ui.NotReady{Why: "changing", Stale: true})
		}
	}
	if disabled {
		return ui.Receipt{}, &ui.NotReady{Why: "disabled"}
	}
	r.open()
	calling, cancel := r.bounded(ctx)
	defer cancel()
	prepared, err := r.prepare(calling, action)
	if err != nil {
		return ui.Receipt{}, err
	}
	if err := r.clearPrepared(ctx, prepared); err != nil {
		return ui.Receipt{}, err
	}
	var receipt ui.Receipt
	dropped := true
	err = r.commit(ctx, f.view, string(action.Kind), func(ctx context.Context) (reached bool, err error) {
		dropped = false
		receipt, err = prepared.Send(ctx)
		return receipt.Reached, err
	})
	if f.node != nil && r.secrets.In(action.Text) {
		r.page.secretFields = append(append(r.page.secretFields, f.node.ID), receipt.Fields...)
	}
	if dropped {
		prepared.Drop(calling)
	}
	return receipt, err
}

// cmpErr returns the first of two errors that is set.
func cmpErr(first, second error) error {
	if first != nil {
		return first
	}
	return second
}

// open tells the surface that a step's actions begin. A step done in the midst
// of another leaves the other's requests and dialog answer as they are.
func (r *run) open() {
	traffic, ok := r.surface.(ui.Traffic)
	if !ok || r.sent || (r.aside != nil && r.progress.Pending != nil && r.step.Dialog == nil) {
		return
	}
	var beforeWrite func() error
	if op := operationOf(r.step.Op); (op.again && !op.once && r.aside == nil) || r.clearsOnWrite() {
		beforeWrite = r.writeRecorder()
	}
	traffic.BeginStep(r.step.Dialog, beforeWrite)
	if r.page.form.acting = r; r.aside != nil {
		r.page.form.acting = nil
	}
}

// writeRecorder returns what the surface calls, on a goroutine of its own, when
// a step that only sets a state turns out to write. It may then not be repeated.
func (r *run) writeRecorder() func() error {
	t, label, recorded, ask := r.Task, r.label(), false, r.stage.Clear
	return func() error {
		if err := t.clear(ask); err != nil {
			return err
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		if recorded {
			return nil
		}
		if p := t.progress.Pending; p != nil && fmt.Sprint(p.Move.Label) == label {
			p.Once = true
		} else {
			t.progress.Way.Wrote = true
		}
		event := api.Event{Kind: api.EventWrite, Step: label, Text: "it caused a writing request, so it will not be repeated"}
		err := t.journal.Record(t.ID, journal.Entry{Event: encode(event), Progress: encode(t.progress), Sync: true})
		recorded = err == nil
		return err
	}
}

// commit is the only way by which a task acts: the intent is in the journal before send is called.
func (r *run) commit(ctx context.Context, before view, what string, send func(context.Context) (reached bool, err error)) error {
	if r.lookOnly {
		return errNotAgain
	}
	if !r.sent {
		if err := r.mayGoOn(ctx); err != nil {
			return err
		}
	}
	once := r.onlyOnce()
	if once && !r.clearsOnWrite() {
		if err := r.clear(r.stage.Clear); err != nil {
			return err
		}
	}
	first := r.pending == nil
	if first {
		r.pending = &Pending{Move: withReferences(r.move, r.hidden), Effect: r.effect, Before: r.evidence(before)}
		if nav, ok := r.surface.(ui.Navigator); ok {
			r.pending.Load = nav.Load().Serial
		}
	}
	was := r.progress
	r.update(func(p *Progress) {
		r.pending.Once, r.pending.Effect = r.pending.Once || once, r.effect
		if r.aside != nil {
			p.setAsides(r.aside.index, mostAsides) // never again, unless this time is seen to end well
		} else if !r.nested {
			p.Pending = r.pending
		}
	})
	undo := func() {
		if first {
			r.update(func(p *Progress) { p.Pending, r.pending = was.Pending, nil })
		}
	}
	if err := r.record(api.Event{Kind: api.EventIntent, Step: r.label(), Text: what, Found: r.found}, once); err != nil {
		undo()
		return err
	}

	// An action that has begun is seen through, so that no button is left down.
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.step.Limit()+r.typingTime())
	defer cancel()
	reached, err := send(sending)
	r.page.activeAt = time.Now()
	var notReady *ui.NotReady
	if errors.As(err, &notReady) {
		undo()
		return cmpErr(r.record(api.Event{Kind: api.EventUnsent, Step: r.label(), Text: notReady.Why}, false), err)
	}
	r.sent, r.page.toast = true, nil
	r.update(func(p *Progress) {
		r.pending.Reached = reached
		p.Usage.Actions++
	})
	return err
}

// typingTime allows for a long text that goes in key by key.
func (r *run) typingTime() time.Duration {
	return time.Duration(len(strings.Join(r.step.Values, ""))) * 30 * time.Millisecond
}

// evidence is hashes of what makes the step's expect hold, if it does.
func (r *run) evidence(v view) (hashes []string) {
	if v.Snapshot == nil || len(r.step.Expect) == 0 {
		return nil
	}
	verdict := r.check(v, r.step.Expect)
	for _, fact := range verdict.Evidence {
		sum := sha256.Sum256([]byte(r.secrets.Mask(fact)))
		hashes = append(hashes, fmt.Sprintf("%x", sum[:5]))
	}
	return hashes
}

// permit applies the policy to an action whose control is known.
func (r *run) permit(f found, action ui.Action) error {
	what := r.step.String()
	if f.node != nil {
		what = string(r.step.Op) + " on " + r.writer().Name(f.node)
	}
	if err := r.allowStep(f.node, what); err != nil {
		return err
	}
	activates := action.Kind == ui.Click || action.Kind == ui.DoubleClick || action.Kind == ui.Attach || (action.Kind == ui.Press && r.step.Op == contract.Press)
	if activates && f.node != nil && (f.loose || r.move.Loose) {
		control := f.node
		if owner := control.Closest(func(up *ui.Node) bool { return up.Control }); owner != nil {
			control = owner
		}
		// Opening a list, or ticking a box, does not yet do what its words say.
		if control.Field == "" && control.Role != "option" {
			for _, effect := range policy.Signalled(control.Title() + ". " + strings.Join(control.Labels, ". ")) {
				if slices.Contains(policy.Signalled(f.named), effect) {
					continue
				}
				if err := r.allowEffect(effect, what+", which was not named exactly,"); err != nil {
					return err
				}
				if !r.effect.BeyondLocal() {
					r.effect = effect
				}
			}
		}
	}
	address := r.page.url
	if f.node != nil && f.node.Address != "" {
		address = f.node.Address
	}
	if r.step.Dialog != nil && r.step.Dialog.Text != nil {
		action.Text += "\n" + *r.step.Dialog.Text
	}
	return r.allowSecrets(action.Text, address)
}

func (r *run) allowEffect(effect contract.Effect, what string) error {
	if effect == "" {
		effect = contract.Local
	}
	if err := r.scope.Cap.CheckEffect(effect); err != nil {
		return err
	}
	asked := r.secrets.Mask(fmt.Sprintf("%s has the effect %s", what, effect))
	if r.scope.AllowsEffect(effect) || slices.Contains(r.progress.Confirmed, asked) || r.move.isStart() {
		return nil
	}
	r.update(func(p *Progress) { p.Asked = asked })
	return &halt{reason: api.EffectNotAllowed, message: asked + ", which scope.effects does not list; if the user wants that, resume with --confirm"}
}

// allowSecrets applies the user's cap to each secret in a text that is about to go to an address.
func (t *Task) allowSecrets(text, address string) error {
	for name, value := range t.hidden {
		if value == "" || !strings.Contains(text, value) {
			continue
		}
		// A contract chooses its inputs' names, so a variable is bound by its own.
		if variable := t.plan.Contract.Inputs[name].Env; variable != "" {
			name = variable
		}
		if err := t.scope.Cap.CheckSecret(name, policy.Origin(address)); err != nil {
			return err
		}
	}
	return nil
}

// askExpect adds the step's expect to a query, to know whether it held before the action.
func (r *run) askExpect(q *ui.Query) {
	if !r.sent {
		match.AskAll(q, r.step.Expect)
	}
}
