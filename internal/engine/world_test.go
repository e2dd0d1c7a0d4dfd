package engine_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	site = "http://shop.test"
	// brief is the time for a step that is meant to run out of it.
	brief = 60 * time.Millisecond
)

func says(text string) []contract.Condition { return []contract.Condition{{Text: &text}} }

func named(name string) *contract.Target { return &contract.Target{Text: name} }

var (
	fill  = contract.Step{Op: contract.Fill, Target: named("Name"), Values: []string{"Ann"}}
	order = contract.Step{Op: contract.Click, Target: named("Order"), Effect: contract.Submit, Expect: says("Thanks")}
)

func with(step contract.Step, change func(*contract.Step)) contract.Step {
	change(&step)
	return step
}

// A diary is a real journal that also remembers whether its last entry was synced.
type diary struct {
	*journal.Journal
	synced bool
	// refuse, if set, may fail an entry.
	refuse func() error
}

func (d *diary) Record(id string, e journal.Entry) error {
	if d.refuse != nil {
		if err := d.refuse(); err != nil {
			return &journal.Fault{Path: "journal.db", Err: err}
		}
	}
	d.synced, e.Sync = e.Sync, false // no power is lost in these tests
	return d.Journal.Record(id, e)
}

func newDiary(t *testing.T) *diary {
	j, err := journal.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { j.Close() })
	return &diary{Journal: j}
}

// A world is one task on a fake surface, with a service that can die.
type world struct {
	t     *testing.T
	diary *diary
	shop  *shop
	page  *fake
	task  *engine.Task
	// fault is asked before each call to the surface, and after each action.
	fault func(call string) error
	// sent has a line for each action: what it was, and what the journal held of it as it went out.
	sent []string
}

var tasks int

func newWorld(t *testing.T, d *diary, s shop, c contract.Contract) *world {
	w := &world{t: t, diary: d, shop: &s, fault: func(string) error { return nil }}
	c.Goal, c.Start = "Order", site+"/"
	if c.Success == nil {
		c.Success = []contract.Condition{{Title: new("Shop")}}
	}
	var err error
	tasks++
	if w.task, err = engine.New(fmt.Sprint("t", tasks), api.Run{Contract: &c, Dir: "/"}, policy.Cap{}, d); err == nil {
		err = d.Create(w.task.Row())
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// records reads the task's records back from the journal.
func (w *world) records() (records progress.Records) {
	entries, err := w.diary.Records(w.task.ID)
	log := progress.NewLog("", nil, nil)
	if err == nil {
		err = log.Restore(nil, entries)
	}
	if err != nil {
		w.t.Fatal(err)
	}
	log.Ask(func(all progress.Records) { records = all })
	return records
}

func (w *world) open(context.Context) (ui.Surface, drive.Continuity, error) {
	if w.page != nil && !w.page.gone {
		return w.page, drive.Kept, nil
	}
	w.page = &fake{shop: w.shop, before: func(call string) error { return w.fault(call) }, after: func() error { return w.fault("sent") }}
	w.page.sending = func(what string) {
		records := w.records()
		last := records[len(records)-1]
		line := fmt.Sprintf("%s: %s at %s", what, last.Class, last.Cursor)
		if w.diary.synced {
			line += ", synced"
		}
		w.sent = append(w.sent, line)
	}
	return w.page, drive.Lost, nil
}

// losePage is a fault.
func (w *world) losePage() error {
	w.page.gone = true
	return &ui.Lost{Why: "the page crashed"}
}

// die is a fault that ends the service on the spot, and its browser with it.
func (w *world) die() error {
	w.page.gone = true
	runtime.Goexit()
	return nil
}

// once is a fault at the nth call of that name.
func (w *world) once(name string, nth int, fault func() error) {
	w.fault = func(call string) error {
		if call != name && name != "" {
			return nil
		}
		if nth--; nth != 0 {
			return nil
		}
		return fault()
	}
}

// run takes the task to its next stop. If the service dies, a new one gives what the journal says.
func (w *world) run() api.Result {
	ended := make(chan *api.Result)
	go func() {
		var result *api.Result
		defer func() { ended <- result }()
		w.task.Begin()
		result = new(w.task.Run(w.t.Context(), engine.Setup{Open: w.open, Strategy: strategy.Steps{}}))
	}()
	if result := <-ended; result != nil {
		return *result
	}
	row, err := w.diary.Task(w.task.ID)
	if err == nil {
		w.task, err = engine.Load(row, w.diary)
	}
	if err != nil {
		w.t.Fatal(err)
	}
	return w.task.Snapshot()
}

func (w *world) resume(repair api.Repair) api.Result {
	w.t.Helper()
	if run, err := w.task.Amend(api.Resume{Repair: repair}, policy.Cap{}); err != nil || !run {
		w.t.Fatalf("the repair %+v was not taken: %v", repair, err)
	}
	return w.run()
}

func (w *world) want(result api.Result, reason api.Reason, orders ...string) {
	w.t.Helper()
	if result.Reason != reason || result.Status != reason.Status() {
		w.t.Fatalf("got %s %s (%s), want %q", result.Status, result.Reason, result.Message, reason)
	}
	if !slices.Equal(w.shop.orders, orders) {
		w.t.Fatalf("the shop has the orders %q, want %q", w.shop.orders, orders)
	}
}
