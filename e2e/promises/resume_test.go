package promises_test

import (
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestOutcome(t *testing.T) {
	story := stories(t)
	const unseen = `steps: [{click: A, effect: submit, expect: {text: Thanks}, timeout: 2s}, {click: B, expect: {text: Did b}}]`
	story("a plain resume only looks, and done goes on", buttons, func(t *testing.T, w *world) {
		o := w.run(api.OutcomeUnknown, unseen)
		w.resume(api.OutcomeUnknown, o)
		w.resume("", o, "--outcome", "done")
		w.resume("", o, "--outcome", "not-done")
		w.saw("POST a", "POST b")
	})
	story("not-done sends it once more", buttons, func(t *testing.T, w *world) {
		o := w.run(api.OutcomeUnknown, unseen)
		w.resume(api.OutcomeUnknown, o, "--outcome", "not-done")
		w.saw("POST a", "POST a")
	})
	story("a late answer is found", buttons, func(t *testing.T, w *world) {
		o := w.run(api.OutcomeUnknown, `steps: [{click: Hold, effect: submit, expect: {text: Did c}, timeout: 2s}]`)
		w.gate <- struct{}{}
		w.resume("", o)
		w.saw("POST c")
	})
	story("a click with no effect is not repeated either", buttons, func(t *testing.T, w *world) {
		o := w.run(api.ExpectationFailed, `steps: [{click: A, effect: none, expect: {text: Thanks}, timeout: 1s}]`)
		w.resume(api.ExpectationFailed, o)
		w.saw("POST a")
	})
	story("new steps cannot repeat it unawares", buttons, func(t *testing.T, w *world) {
		o := w.run(api.OutcomeUnknown, unseen)
		refused(t, w.home.Resume(t, o, w.steps(`[{click: A}]`)), "--outcome not-done")
		w.resume("", o, "--outcome", "done", w.steps(`[{wait: {text: Did a}}]`))
		w.saw("POST a", "POST b")
	})
	story("two callers cannot both act", buttons, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: Hold, effect: pay, expect: {text: Did c}, timeout: 60s}, {click: B, expect: {text: Did b}}]`)
		var callers []*testkit.Process
		for range 4 {
			callers = append(callers, w.home.Start(t, "resume", o.TaskID, "--confirm", "--json"))
		}
		w.await("POST c")
		w.gate <- struct{}{}
		for _, caller := range callers {
			caller.Outcome().Want(t, "")
		}
		w.saw("POST c", "POST b")
	})
}

func TestRepairs(t *testing.T) {
	story := stories(t)
	const missing = `steps: [{click: Zebra, timeout: 1s}, {click: B, expect: {text: Did b}}]`
	story("steps replace the one that stopped", buttons, func(t *testing.T, w *world) {
		o := w.run(api.TargetNotFound, missing)
		for flag, words := range map[string]string{"--confirm": "no confirmation", "--outcome=done": "sent nothing", "--dialog=accept": "no dialog", "--rest": "--steps", "--pick=k0": "pick"} {
			refused(t, w.home.Resume(t, o, flag), words)
		}
		w.resume("", o, w.steps(`[{click: A, expect: {text: Did a}}]`))
		w.saw("POST a", "POST b")
	})
	story("with rest they replace all", buttons, func(t *testing.T, w *world) {
		w.resume("", w.run(api.TargetNotFound, missing), w.steps(`[{click: A, expect: {text: Did a}}]`), "--rest")
		w.saw("POST a")
	})
	story("steps follow an unmet success", buttons, func(t *testing.T, w *world) {
		o := w.run(api.SuccessNotMet, "steps: [{click: A}]\nsuccess: [{text: Did b}]")
		w.resume("", o, w.steps(`[{click: B}]`))
		w.saw("POST a", "POST b")
	})
	story("pick", `<p>Ann <button onclick="saw('ann')">Open</button><p>Bob <button onclick="saw('bob')">Open</button>`, func(t *testing.T, w *world) {
		o := w.run(api.AmbiguousTarget, `steps: [{click: Open, timeout: 2s}]`)
		w.resume("", o, "--pick", o.Candidates[1].Ref)
		w.saw("bob")
	})
	story("input", `<label>Code <input oninput="saw(value)"></label>`, func(t *testing.T, w *world) {
		o := w.run(api.InputNeeded, "inputs: {code: {pending: true}}\nsteps: [{fill: Code, value: '{{code}}'}]")
		w.resume(api.InputNeeded, o)
		w.resume("", o, "--input", "code=007")
		w.saw("007")
	})
	story("dialogs", `<button onclick="saw(confirm('Sure?'), prompt('Why?'), confirm('Really?'))">Go</button>`, func(t *testing.T, w *world) {
		o := w.run(api.DialogOpen, `steps: [{click: Go}]`)
		says(t, w.resume(api.DialogOpen, o).Message, "Sure?")
		says(t, w.resume(api.DialogOpen, o, "--dialog", "accept").Message, "Why?")
		w.resume(api.DialogOpen, o, "--dialog-text", "because")
		w.resume("", o, "--dialog", "dismiss")
		w.saw("true because false")
	})
	story("a budget of steps", buttons, func(t *testing.T, w *world) {
		o := w.run(api.BudgetSpent, "budget: {steps: 1}\nsteps: [{click: A, expect: {text: Did a}}, {click: B, expect: {text: Did b}}]")
		w.resume(api.BudgetSpent, o)
		w.saw("POST a")
		w.resume("", o, "--budget", "steps=2")
		w.saw("POST a", "POST b")
	})
	story("a budget of seconds", buttons, func(t *testing.T, w *world) {
		o := w.run(api.BudgetSpent, "budget: {seconds: 2}\nsteps: [{click: Hold, effect: submit, expect: {text: Did c}, timeout: 60s}]")
		w.gate <- struct{}{}
		w.resume("", o, "--budget", "seconds=100")
		w.saw("POST c")
	})
	story("a stop condition", buttons, func(t *testing.T, w *world) {
		o := w.run(api.StopCondition, "stop: [{text: Did a}]\nsteps: [{click: A}, {click: B}]")
		w.resume(api.StopCondition, o)
		w.resume(api.StopCondition, o, "--budget", "steps=9")
		w.saw("POST a")
	})
	story("a stop condition ends a wait", buttons, func(t *testing.T, w *world) {
		w.run(api.StopCondition, "stop: [{text: Did a}]\nsteps: [{click: A, effect: submit, expect: {text: Thanks}, timeout: 60s}]")
		w.saw("POST a")
	})
	story("a key", buttons, func(t *testing.T, w *world) {
		const keyed = "key: order-1\ninputs: {button: A, pin: {value: '4711', secret: true}}\nsteps: [{click: '{{button}}', expect: {text: Did, absent: '{{pin}}'}}]"
		file := w.home.Write(t, "keyed.yaml", w.contract(keyed))
		first, second := w.home.Start(t, "run", file, "--json"), w.home.Start(t, "run", file, "--json")
		ids := []string{first.Outcome().Want(t, "").TaskID, second.Outcome().Want(t, "").TaskID}
		refused(t, w.start(keyed, "--input", "pin=4712").Outcome(), ids[0])
		w.home.Errand(t, "stop")
		if ids = append(ids, w.run("", keyed).TaskID); len(slices.Compact(ids)) != 1 {
			t.Errorf("one key gave the tasks %v", ids)
		}
		refused(t, w.start(keyed, "--input", "button=B").Outcome(), ids[0])
		refused(t, w.start("key: order-1\nsteps: [{click: B}]").Outcome(), ids[0])
		w.saw("POST a")
	})
}

const heldThenB = `steps: [{click: Hold, effect: submit, expect: {text: Did c}, timeout: 60s}, {click: B, expect: {text: Did b}}]`

// heldThenWait cannot reach its last step before the site lets it, however late an interruption arrives.
const heldThenWait = `steps: [{click: Hold, effect: submit, expect: {text: Did c}, timeout: 60s}, {wait: {text: Open}, timeout: 60s}, {click: B, expect: {text: Did b}}]`

func TestInterruptions(t *testing.T) {
	story := stories(t)
	for name, tt := range map[string]struct {
		reason    api.Reason
		interrupt func(*world, *testkit.Process)
	}{
		"pause":         {api.Requested, func(w *world, _ *testkit.Process) { go w.home.Start(w.t, "pause", w.latest().TaskID).Outcome() }},
		"Ctrl-C":        {api.Requested, func(_ *world, p *testkit.Process) { _ = p.Process.Signal(os.Interrupt) }},
		"a dead caller": {api.CallerGone, func(_ *world, p *testkit.Process) { _ = p.Process.Kill() }},
	} {
		story(name, buttons+`<script>setInterval(async () => (await fetch("/open")).ok && document.body.append("Open "), 200)</script>`, func(t *testing.T, w *world) {
			caller := w.start(heldThenWait)
			w.await("POST c")
			tt.interrupt(w, caller)
			w.gate <- struct{}{}
			if o := caller.Outcome(); tt.reason == api.Requested {
				says(t, o.Want(t, tt.reason).Message, "resume")
			}
			eventually(t, "the task pauses", func() bool { return w.latest().Reason == tt.reason })
			if done := w.latest().StepsDone; done != 1 {
				t.Errorf("it paused after %d steps, want it to finish the one under way", done)
			}
			w.Handle("/open", func(http.ResponseWriter, *http.Request) {})
			w.resume("", w.latest())
			w.saw("POST c", "POST b")
		})
	}
	story("cancel is final", buttons, func(t *testing.T, w *world) {
		caller := w.start(heldThenB)
		w.await("POST c")
		w.home.Errand(t, "cancel", w.latest().TaskID)
		o := caller.Outcome().Want(t, api.CancelRequested)
		says(t, o.Message, "not known")
		w.resume(api.CancelRequested, o, "--outcome", "not-done")
		w.saw("POST c")
	})
	story("a stopped task can be cancelled", buttons, func(t *testing.T, w *world) {
		o := w.run(api.EffectNotAllowed, `steps: [{click: A, effect: pay}]`)
		w.home.Errand(t, "cancel", o.TaskID)
		w.resume(api.CancelRequested, o, "--confirm")
		w.saw()
	})
}
