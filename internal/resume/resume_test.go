package resume_test

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resume"
	"github.com/errand-gui/errand/internal/ui"
)

func attempt(op contract.Op, committed bool) *progress.Attempt {
	return &progress.Attempt{Move: progress.Move{Step: contract.Step{Op: op}}, Committed: committed, Reached: true, Load: 1}
}

func TestDecide(t *testing.T) {
	for _, tt := range []struct {
		name string
		open resume.Open
		want resume.Answer
	}{
		{"the caller vouches", resume.Open{Attempt: attempt(contract.Click, true), Vouched: true}, resume.Accept},
		{"a click", resume.Open{Attempt: attempt(contract.Click, true)}, resume.Verify},
		{"a field", resume.Open{Attempt: attempt(contract.Fill, false)}, resume.Retry},
		{"a field that wrote", resume.Open{Attempt: attempt(contract.Fill, true)}, resume.Reexamine},
		{"a list that led to another page", resume.Open{Attempt: attempt(contract.Select, false), LeftPage: true}, resume.Verify},
		{"an address that was never asked for", resume.Open{Attempt: attempt(contract.Goto, false), Load: ui.Load{Serial: 1}}, resume.Retry},
		{"one that was", resume.Open{Attempt: attempt(contract.Goto, false), Load: ui.Load{Serial: 2}}, resume.Verify},
		{"files that were refused", resume.Open{Attempt: attempt(contract.Upload, true), Reason: api.ValueRejected}, resume.Ask},
	} {
		if got, _ := tt.open.Decide(); got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.name, got, tt.want)
		}
	}
}

func TestWhatIsCommittedIsNeverRetried(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := attempt(rapid.SampledFrom(contract.Ops).Draw(t, "op"), true)
		a.Blind, a.Reached = rapid.Bool().Draw(t, "blind"), rapid.Bool().Draw(t, "reached")
		open := resume.Open{
			Attempt: a, LeftPage: rapid.Bool().Draw(t, "left"), Load: ui.Load{Serial: rapid.Int64Range(0, 2).Draw(t, "load")},
			Reason: rapid.SampledFrom([]api.Reason{api.ValueRejected, api.OutcomeUnknown, api.DialogOpen, api.DriverLost}).Draw(t, "reason"),
		}
		if answer, _ := open.Decide(); answer == resume.Retry || answer == resume.Accept {
			t.Fatalf("got %d", answer)
		}
	})
}

func TestExtend(t *testing.T) {
	const next = "http://a.test/next"
	before := progress.Route{At: "http://a.test/", Redo: []int{0}}
	stuck := progress.Route{At: before.At, Stuck: true}
	for _, tt := range []struct {
		name   string
		op     contract.Op
		effect contract.Effect
		load   ui.Load
		want   progress.Route
	}{
		{"a field is set again", contract.Fill, "", ui.Load{}, progress.Route{At: before.At, Redo: []int{0, 1}}},
		{"a read is not", contract.Read, "", ui.Load{}, before},
		{"a click cannot be", contract.Click, "", ui.Load{}, progress.Route{At: before.At, Redo: []int{0}, Stuck: true}},
		{"an effect is the server's now", contract.Click, contract.Submit, ui.Load{}, progress.Route{At: before.At, Redo: []int{0}, Spent: []int{1}}},
		{"a redirect's end may be asked for", contract.Click, contract.Submit, ui.Load{Serial: 2, Status: 200, URL: next, Redirected: true}, progress.Route{URL: next, At: next}},
		{"a form's answer may not", contract.Click, contract.Submit, ui.Load{Serial: 2, Status: 200, URL: next, Posted: true}, stuck},
		{"nor a link's own address", contract.Click, "", ui.Load{Serial: 2, Status: 200, URL: next}, stuck},
	} {
		f := resume.Finished{
			Move: progress.Move{Cursor: progress.Listed(1), Listed: true}, Op: tt.op, Effect: tt.effect, Attempt: attempt(tt.op, tt.op.Once()),
			Load: tt.load, MaskedURL: tt.load.URL, Needless: func(int) bool { return false },
		}
		if got := f.Extend(before); !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}

func TestWayBack(t *testing.T) {
	click := func(name string) contract.Step {
		return contract.Step{Op: contract.Click, Target: &contract.Target{Text: name}}
	}
	for _, tt := range []struct {
		name    string
		route   progress.Route
		next    contract.Step
		arrived bool
		want    resume.Return
		stops   bool
	}{
		{"a safe route", progress.Route{}, click("Save"), true, resume.Redo, false},
		{"a sign-in is gone", progress.Route{}, click("Save"), false, resume.AsItIs, true},
		{"only a repeat would do", progress.Route{Stuck: true}, click("Save"), true, resume.AsItIs, true},
		{"but the next step leaves anyway", progress.Route{Stuck: true}, contract.Step{Op: contract.Goto}, true, resume.AsItIs, false},
		{"a wizard's Next", progress.Route{Spent: []int{0}}, click("Next step"), true, resume.RedoIfShown, false},
	} {
		loss := resume.Loss{Progress: progress.Progress{Cursor: progress.Listed(1), Route: tt.route}, Steps: []contract.Step{click("Next"), tt.next}}
		if got, stopped := loss.WayBack(tt.arrived, "http://a.test/login"); got != tt.want || (stopped != nil) != tt.stops {
			t.Errorf("%s: got %d with %v", tt.name, got, stopped)
		}
	}
}

func TestCredit(t *testing.T) {
	save := resume.StepAhead{Step: contract.Step{Op: contract.Click, Effect: contract.Submit}, Proof: []contract.Condition{{Text: new("Saved")}}}
	for _, tt := range []struct {
		name         string
		did          progress.Scripted
		holds, wrote bool
		want         resume.Credit
	}{
		{"it only looked around", progress.Scripted{Alone: true}, false, false, resume.Credit{}},
		{"the proof shows", progress.Scripted{Alone: true}, true, true, resume.Credit{Steps: 1, Shown: true}},
		{"it showed before", progress.Scripted{Alone: true, Held: []int{0}}, true, false, resume.Credit{}},
		{"it used the step's control", progress.Scripted{Alone: true, Used: 1}, false, false, resume.Credit{Steps: 1}},
		{"it wrote something", progress.Scripted{Alone: true}, false, true, resume.Credit{Doubt: true}},
		{"the task had acted itself", progress.Scripted{}, true, true, resume.Credit{Own: true}},
	} {
		scripts := resume.Scripts{
			Attempt: &progress.Attempt{Script: &tt.did, Committed: !tt.did.Alone}, Ahead: resume.Ahead{save},
			Holds: func([]contract.Condition) bool { return tt.holds }, Wrote: tt.wrote, Answered: true,
		}
		if got := scripts.Credit(); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}
