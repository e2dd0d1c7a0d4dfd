package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

var (
	done    = api.Repair{Outcome: api.OutcomeDone}
	notDone = api.Repair{Outcome: api.OutcomeNotDone}
)

func TestEachWayOfResuming(t *testing.T) {
	type stop struct {
		repair api.Repair
		reason api.Reason
		orders int
	}
	unseen := with(order, func(s *contract.Step) { s.Expect, s.Timeout = says("Shipped"), brief })
	// The actions are the start, the fill and the click.
	lose := func(call string, nth int) func(*world) { return func(w *world) { w.once(call, nth, w.losePage) } }
	die := func(call string, nth int) func(*world) { return func(w *world) { w.once(call, nth, w.die) } }
	for _, tt := range []struct {
		name  string
		shop  shop
		last  contract.Step
		fault func(*world)
		// stops begins with that of the first run.
		stops []stop
	}{
		{"a lost page is opened again, and its field set", shop{}, order, lose("Prepare", 2), []stop{{reason: api.DriverLost}, {orders: 1}}},
		{"so it is after the service has died", shop{}, order, die("Prepare", 2), []stop{{reason: api.DriverLost}, {orders: 1}}},
		{"a fill that was on its way is done again", shop{}, order, die("sent", 2), []stop{{reason: api.DriverLost}, {orders: 1}}},
		{"a field that wrote is not set again", shop{autosaves: true}, order, lose("Prepare", 2), []stop{{reason: api.DriverLost}, {reason: api.DriverLost}}},
		{"a new page that shows the outcome settles it", shop{lists: true}, order, die("sent", 3), []stop{{reason: api.OutcomeUnknown, orders: 1}, {orders: 1}}},
		{"one that does not leaves it to the caller", shop{}, order, die("sent", 3),
			[]stop{{reason: api.OutcomeUnknown, orders: 1}, {reason: api.OutcomeUnknown, orders: 1}, {repair: done, orders: 1}}},
		{"an intent that never went out is sent only on the caller's word", shop{}, order, die("Send", 2),
			[]stop{{reason: api.OutcomeUnknown}, {reason: api.OutcomeUnknown}, {repair: notDone, orders: 1}}},
		{"a failed write is never made good by looking", shop{status: 500}, order, nil,
			[]stop{{reason: api.OutcomeUnknown, orders: 1}, {reason: api.OutcomeUnknown, orders: 1}, {repair: done, orders: 1}}},
		{"an expect that is not seen is looked for again", shop{}, unseen, nil,
			[]stop{{reason: api.OutcomeUnknown, orders: 1}, {reason: api.OutcomeUnknown, orders: 1}, {repair: api.Repair{Steps: []contract.Step{}}, orders: 1}}},
		{"an effect waits for its confirmation", shop{}, with(order, func(s *contract.Step) { s.Effect = contract.Pay }), nil,
			[]stop{{reason: api.EffectNotAllowed}, {reason: api.EffectNotAllowed}, {repair: api.Repair{Confirm: true}, orders: 1}}},
		{"a dialog waits for its answer", shop{asks: true}, order, nil,
			[]stop{{reason: api.DialogOpen}, {reason: api.DialogOpen}, {repair: api.Repair{Dialog: &contract.Dialog{Accept: true}}, orders: 1}}},
		{"other steps take the place of one that stopped", shop{}, contract.Step{Op: contract.Click, Target: named("Buy"), Timeout: brief}, nil,
			[]stop{{reason: api.TargetNotFound}, {repair: api.Repair{Steps: []contract.Step{order}}, orders: 1}}},
		{"a pause comes between steps", shop{}, order, func(w *world) { w.once("sent", 2, func() error { w.task.Pause(api.Requested); return nil }) },
			[]stop{{reason: api.Requested}, {orders: 1}}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorld(t, newDiary(t), tt.shop, contract.Contract{Steps: []contract.Step{fill, tt.last}})
			if tt.fault != nil {
				tt.fault(w)
			}
			result := w.run()
			for i, want := range tt.stops {
				if i > 0 {
					result = w.resume(want.repair)
				}
				w.want(result, want.reason, slices.Repeat([]string{"Ann"}, want.orders)...)
			}
			if len(w.shop.drafts) > 1 {
				t.Errorf("the field wrote %q", w.shop.drafts)
			}
		})
	}
}

func TestStepsThatWouldRepeatAnActionAreRefused(t *testing.T) {
	w := newWorld(t, newDiary(t), shop{status: 500}, contract.Contract{Steps: []contract.Step{order}})
	w.want(w.run(), api.OutcomeUnknown, "")
	if run, err := w.task.Amend(api.Resume{Repair: api.Repair{Steps: []contract.Step{order}}}, policy.Cap{}); run || err == nil {
		t.Errorf("the same step was taken: %t, %v", run, err)
	}
}

// TestEveryCallMayFail fails the nth call to the surface, for every n, and resumes as a truthful caller would.
func TestEveryCallMayFail(t *testing.T) {
	closing := contract.Step{Op: contract.Click, Target: named("Close"), If: []contract.Condition{{Exists: named("Close")}}}
	read := contract.Step{Op: contract.Read, Target: named("Name"), As: "name"}
	faults := map[string]func(*world) error{
		"the page is lost":  (*world).losePage,
		"the service dies":  (*world).die,
		"an unknown error":  func(*world) error { return errors.New("surprise") },
		"a person steps in": func(*world) error { return ui.ErrTakeover },
	}
	for name, fault := range faults {
		for _, s := range []shop{{}, {lists: true}, {autosaves: true}, {asks: true, lists: true}, {banner: true}} {
			t.Run(fmt.Sprintf("%s, %+v", name, s), func(t *testing.T) {
				d := newDiary(t)
				for n, failed := 1, true; failed; n++ {
					quick := with(order, func(s *contract.Step) { s.Timeout = brief })
					w := newWorld(t, d, s, contract.Contract{Steps: []contract.Step{fill, read, quick}, Whenever: []contract.Step{closing}})
					failed = false
					w.once("", n, func() error { failed = true; return fault(w) })
					result := w.seeThrough()
					// A task may end unfinished only if going on would have meant writing its field again.
					stuck := result.Reason == api.DriverLost && (s.autosaves || s.asks)
					if completed := result.Status == api.Completed; len(w.shop.orders) > 1 || len(w.shop.drafts) > 1 || (!completed && !stuck) ||
						(completed && (!slices.Equal(w.shop.orders, []string{"Ann"}) || result.Outputs["name"] != "Ann")) {
						t.Fatalf("after a fault at call %d: %s %s (%s), with %+v\n%q", n, result.Status, result.Reason, result.Message, *w.shop, w.sent)
					}
				}
			})
		}
	}
}

// seeThrough runs the task, and answers each question from what the shop has.
func (w *world) seeThrough() api.Result {
	result := w.run()
	for turn := 0; turn < 6 && result.Status != api.Completed; turn++ {
		var repair api.Repair
		switch asked := result.Reason == api.OutcomeUnknown && turn > 0; {
		case result.Reason == api.DialogOpen:
			repair.Dialog = &contract.Dialog{Accept: true}
		case asked && fmt.Sprint(result.Step) == "1" && len(w.shop.drafts) > 0 && w.page.name == "":
			return api.Result{Reason: api.DriverLost} // the field was saved, and a new page no longer has it
		case asked && (len(w.shop.orders) > 0 || (fmt.Sprint(result.Step) == "1" && len(w.shop.drafts) > 0)):
			repair = done
		case asked:
			repair = notDone
		}
		result = w.resume(repair)
	}
	return result
}

func TestTheContractsTimeoutIsEachSteps(t *testing.T) {
	// With a step's usual ten seconds, the budget would end first.
	w := newWorld(t, newDiary(t), shop{}, contract.Contract{
		Timeout: brief, Budget: contract.Budget{Seconds: new(9)}, Steps: []contract.Step{{Op: contract.Click, Target: named("Zebra")}},
	})
	w.want(w.run(), api.TargetNotFound)
}
