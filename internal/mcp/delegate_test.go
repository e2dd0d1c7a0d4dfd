package mcp

import (
	"fmt"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

// delegated is a contract in jev-gui-delegate's format, whose last step is an authorized click.
func (s *site) delegated(path, button string, proof args, before ...args) args {
	return args{
		"goal": "Shop", "target": args{"driver": "browser", "url": s.url + path}, "success": []args{proof},
		"scope": args{"origins": []string{s.url}, "actions": []string{"click", "fill"}},
		"steps": append(before, args{
			"id": "press", "intent": "Press the button", "op": "click", "effect": "submit", "target": args{"role": "button", "name": button}, "after": []args{proof},
		}),
		"authorizations": []args{{"step_id": "press", "effect": "submit", "target_name": button, "destination": s.url + path, "user_instruction": "Press it for me"}},
	}
}

func (h *host) wantSteps(r api.Result, code string, completed, remaining []string) {
	h.Helper()
	if r.Delegated == nil || r.ResumeToken == "" || !slices.Equal(r.Completed, completed) || !slices.Equal(r.Remaining, remaining) ||
		(r.EscalationReason == nil) != (code == "") || (code != "" && *r.EscalationReason != code) {
		h.Fatalf("got %s, want %q after %q, before %q", encode(r), code, completed, remaining)
	}
}

func TestDelegatesArguments(t *testing.T) {
	h := newUser(t).connect()

	s, field := newSite(t), args{"role": "textbox", "name": "Code"}
	task := s.delegated("/code", "Finish", args{"kind": "url_path", "equals": "/done"},
		args{"id": "code", "intent": "Enter the code", "op": "fill", "target": field, "input_ref": "code", "after": []args{{"kind": "value", "target": field, "input_ref": "code"}}})
	task["inputs"] = args{"code": args{"value": "", "pending": true}, "fixed": args{"value": "a"}}
	stop := h.result("run_task", task, api.InputNeeded)
	h.wantSteps(stop, "INPUT_TEXT_REQUIRED", nil, []string{"code", "press"})
	h.refusal("resume_task", args{"resume_token": stop.ResumeToken, "continue_task": true, "input_updates": args{"fixed": "b"}}, "only pending inputs")
	done := h.result("resume_task", args{"resume_token": stop.ResumeToken, "continue_task": true, "input_updates": args{"code": "0042"}}, "")
	h.wantSteps(done, "", []string{"code", "press"}, nil)
	h.wantIn(h.text("diagnose_task", args{"resume_token": stop.ResumeToken}), `"kind":"url_path"`, `"jev_requests":0`)
	s.wantPosts("/done code=0042")

	s = newSite(t)
	stop = h.result("run_task", args{"contract": s.delegated("/cart", "Remove", args{"kind": "exists", "target": args{"role": "button", "name": "Remove"}})}, api.AmbiguousTarget)
	h.wantSteps(stop, "AMBIGUOUS_EXACT_MATCH", nil, []string{"press"})
	if polled := h.result("resume_task", args{"resume_token": stop.ResumeToken}, api.AmbiguousTarget); polled.Usage.MS != stop.Usage.MS {
		t.Error("a poll ran the task")
	}
	e := stop.EscalationContext
	override := args{"step_id": e.StepID, "control_id": e.Candidates[1].ID, "observation_fingerprint": "old"}
	resume := args{"resume_token": stop.ResumeToken, "continue_task": true, "decision_override": override}
	h.refusal("resume_task", resume, "OVERRIDE_STALE")
	s.wantPosts()
	override["observation_fingerprint"] = e.Fingerprint
	h.result("resume_task", resume, "")
	s.wantPosts("/cart item=Notebook")

	s = newSite(t)
	task = s.delegated("/slow", "Order", args{"kind": "url_path", "equals": "/after"})
	task["wait_seconds"] = 0
	running := h.parse(h.text("run_task", task), api.Running, "")
	h.wantSteps(running, "", nil, []string{"press"})
	s.awaitOrder()
	h.parse(h.text("resume_task", args{"resume_token": running.ResumeToken, "wait_seconds": 0}), api.Running, "")
	h.wantSteps(h.result("cancel_task", args{"resume_token": running.ResumeToken}, api.CancelRequested), "CANCELLED", nil, []string{"press"})

	task["targets"] = args{"side": args{"driver": "browser"}}
	h.refusal("run_task", task, "targets: a named surface", "has no counterpart")

	for i := range crowds {
		stop = h.result("run_task", s.delegated(fmt.Sprint("/crowd?", i), "Edit", args{"kind": "tab_count", "equals": 2}), api.AmbiguousTarget)
		if n := len(stop.EscalationContext.Candidates); n < 2 || n != len(stop.Candidates) {
			t.Errorf("too little to repair from: %s", encode(stop))
		}
	}
}

func TestOutcomeAndBudget(t *testing.T) {
	h := newUser(t).connect()
	const unseen = "[{click: {name: Remove, nth: 1}, effect: submit, expect: {absent: Notebook}, timeout: 2s}]"
	s := newSite(t)
	stop := h.result("run_task", s.task("/cart", unseen, "{absent: Desk lamp}"), api.OutcomeUnknown)
	h.wantIn(stop.Message, "`outcome`")
	h.refusal("resume_task", args{"task_id": stop.TaskID, "outcome": "maybe"}, "done or not-done")
	h.refusal("resume_task", args{"task_id": stop.TaskID, "confirm": true}, "no confirmation")
	h.result("resume_task", args{"task_id": stop.TaskID, "outcome": "done"}, "")
	s.wantPosts("/cart item=Desk+lamp")

	s = newSite(t)
	stop = h.result("run_task", s.task("/cart", unseen, "{absent: Desk lamp}"), api.OutcomeUnknown)
	h.result("resume_task", args{"task_id": stop.TaskID, "outcome": "not-done"}, "")
	s.wantPosts("/cart item=Desk+lamp", "/cart item=Notebook")

	s = newSite(t)
	stop = h.result("run_task", s.task("/code", "[{fill: Code, value: a}, {click: Finish}]\nbudget: {steps: 1}", "{text: Finished}"), api.BudgetSpent)
	h.wantIn(stop.Message, "`budget` {steps: N}")
	s.wantPosts()
	h.result("resume_task", args{"task_id": stop.TaskID, "budget": args{"steps": 5}}, "")
	s.wantPosts("/done code=a")
}
