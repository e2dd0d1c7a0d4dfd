package engine_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

func TestWhatIsJournalledBeforeEachSend(t *testing.T) {
	const start = "goto: set at start"
	closing := contract.Step{Op: contract.Click, Target: named("Close"), If: []contract.Condition{{Exists: named("Close")}}}
	for _, tt := range []struct {
		name     string
		shop     shop
		contract contract.Contract
		repair   *api.Repair
		want     []string
	}{
		{name: "a field is set, and need not wait for the disk", contract: contract.Contract{Steps: []contract.Step{fill}},
			want: []string{start, "insert: set at steps[0]"}},
		{name: "a click is on disk first", contract: contract.Contract{Steps: []contract.Step{fill, with(order, func(s *contract.Step) { s.Effect = "" })}},
			want: []string{start, "insert: set at steps[0]", "click: commit at steps[1], synced"}},
		{name: "so is a field with an effect", contract: contract.Contract{Steps: []contract.Step{with(fill, func(s *contract.Step) { s.Effect = contract.Submit })}}, shop: shop{autosaves: true},
			want: []string{start, "insert: commit at steps[0], synced", "write: commit at steps[0], synced"}},
		{name: "a write raises a field to a commit before it leaves", shop: shop{autosaves: true}, contract: contract.Contract{Steps: []contract.Step{fill}},
			want: []string{start, "insert: set at steps[0]", "write: commit at steps[0], synced"}},
		{name: "a whenever step has records of its own", shop: shop{banner: true}, contract: contract.Contract{Steps: []contract.Step{fill}, Whenever: []contract.Step{closing}},
			want: []string{start, "click: commit at whenever[0], synced", "insert: set at steps[0]"}},
		{name: "the caller's answer to a dialog is a commit", shop: shop{asks: true}, contract: contract.Contract{Steps: []contract.Step{order}},
			repair: &api.Repair{Dialog: &contract.Dialog{Accept: true}},
			want:   []string{start, "click: commit at steps[0], synced", "answer: commit at steps[0], synced"}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorld(t, newDiary(t), tt.shop, tt.contract)
			result := w.run()
			if tt.repair != nil {
				result = w.resume(*tt.repair)
			}
			if result.Status != api.Completed || !slices.Equal(w.sent, tt.want) {
				t.Errorf("%s (%s) after\n%q, want\n%q", result.Status, result.Message, w.sent, tt.want)
			}
			for _, r := range w.records() {
				if r.Outcome != progress.Done {
					t.Errorf("the record %+v has no outcome in the journal", r)
				}
			}
		})
	}
}

func TestASweepIsNotTheStepsAction(t *testing.T) {
	pay := contract.Step{Op: contract.Click, Target: named("Pay"), Effect: contract.Submit, Timeout: brief}
	w := newWorld(t, newDiary(t), shop{}, contract.Contract{Steps: []contract.Step{pay}})
	w.once("Observe", 1, func() error { w.page.sweeps = true; return nil })
	w.want(w.run(), api.TargetNotFound)
	if last := w.sent[len(w.sent)-1]; last != "sweep: reveal at steps[0]" || w.task.Unresolved() {
		t.Errorf("the last action is %q, and the step is unresolved: %t", last, w.task.Unresolved())
	}
}

func TestAnActionThatWasHeldBackIsTriedAgain(t *testing.T) {
	w := newWorld(t, newDiary(t), shop{}, contract.Contract{Steps: []contract.Step{order}})
	w.once("Send", 1, func() error { return &ui.NotReady{Why: "moving", Stale: true} })
	w.want(w.run(), "", "")
	if records := w.records(); records[1].Outcome != progress.Unsent || records[2].Outcome != progress.Done || len(records[2].Writes) != 1 {
		t.Errorf("the records are %+v", records)
	}
}

func TestNothingIsSentWithoutTheJournal(t *testing.T) {
	w := newWorld(t, newDiary(t), shop{}, contract.Contract{Steps: []contract.Step{fill, order}})
	w.once("Prepare", 2, func() error {
		w.diary.refuse = func() error { return errors.New("disk is full") }
		return nil
	})
	w.want(w.run(), api.JournalFailed)
	w.diary.refuse = nil
	w.want(w.resume(api.Repair{}), "", "Ann")
}

func TestAFaultOfErrandsOwnIsReportedAsThat(t *testing.T) {
	w := newWorld(t, newDiary(t), shop{}, contract.Contract{Steps: []contract.Step{fill, order}})
	w.once("Prepare", 2, func() error { panic("a slip") })
	w.want(w.run(), api.InternalError)
	entries, _ := w.diary.Entries(w.task.ID)
	var stacks []string
	for _, entry := range entries {
		var event api.Event
		if json.Unmarshal(entry.Event, &event) == nil && event.Detail != nil {
			stacks = append(stacks, event.Detail.(string))
		}
	}
	if len(stacks) != 1 || !strings.Contains(stacks[0], "(*fake).Prepare") || w.task.PageBroken() {
		t.Errorf("the journal has the stacks %q, and the page is taken for broken: %t", stacks, w.task.PageBroken())
	}
	w.want(w.resume(api.Repair{}), "", "Ann")
}
