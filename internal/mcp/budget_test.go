package mcp

import (
	"strconv"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

func TestToolsFitTheirBudget(t *testing.T) {
	h := newUser(t).connect()
	n := tokens(t, string(h.offer.List)) + tokens(t, h.offer.Instructions)
	t.Logf("tools and instructions: %d tokens", n)
	if n > 1300 {
		t.Errorf("%d tokens, want at most 1300", n)
	}
	for _, op := range contract.Ops {
		h.wantIn(runTool.Description, string(op))
	}
	h.wantIn(string(h.offer.List), "run_task", "resume_task", "cancel_task", "diagnose_task", "observe", `"anthropic/alwaysLoad":true`)
}

func TestCrowdedPagesFitTheirBudgets(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	for i := range crowds {
		path := "/crowd?" + strconv.Itoa(i)
		for steps, reason := range map[string]api.Reason{
			"[{click: Edit}]":                       api.AmbiguousTarget,
			"[{click: {name: Zebra}, timeout: 2s}]": api.TargetNotFound,
		} {
			stop := h.result("run_task", s.task(path, steps, "{text: Saved}"), reason)
			if n := len(stop.Candidates); n == 0 || (n == 1 && reason == api.AmbiguousTarget) {
				t.Errorf("too little to repair from: %+v", stop)
			}
		}
		h.result("run_task", s.task(path, "[{read: {role: alert}, as: alert}]", "{text: Edit}"), "")

		outline := h.text("observe", args{"url": s.url + path})
		h.wantIn(outline, "left out")
		if n := tokens(t, outline); n > 1000 || n < 500 {
			t.Errorf("the outline has %d tokens, want 500 to 1000: %s", n, outline)
		}
		if n := tokens(t, h.text("observe", args{"url": s.url + path, "tokens": 400, "find": "Edit"})); n > 400 {
			t.Errorf("the outline has %d tokens, want at most 400", n)
		}
	}
}
