// Package generated_test makes applications from parts, runs a task in each, and
// compares errand's verdict with what the server has stored.
package generated_test

import (
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

var (
	runs  = flag.Uint64("apps", 36, "how many applications to generate")
	seed  = flag.Uint64("seed", 1, "the seed that they are made from")
	lanes = flag.Int("lanes", 6, "how many tasks run at once")
)

// mostFalseAlarms is their share of the runs in which nothing went wrong.
const mostFalseAlarms = 0.02

type tally struct {
	sync.Mutex
	well, falseAlarms, wrong, falseCompleted, duplicates int
}

func TestGenerated(t *testing.T) {
	home := testkit.NewHome(t)
	var count tally
	var running sync.WaitGroup
	free := make(chan struct{}, *lanes)
	for n := range *runs {
		free <- struct{}{}
		running.Go(func() {
			defer func() { <-free }()
			t.Run(fmt.Sprint(n), func(t *testing.T) { try(t, home.With(t), generate(*seed, n), n%4 == 0, &count) })
		})
	}
	running.Wait()
	t.Logf("%d went well, with %d false alarms; %d went wrong, with %d false completed; %d duplicates",
		count.well, count.falseAlarms, count.wrong, count.falseCompleted, count.duplicates)
	// One in a short run may be a busy machine's doing.
	if count.falseAlarms > 1 && float64(count.falseAlarms) >= mostFalseAlarms*float64(count.well) {
		t.Errorf("%d of the %d runs that went well were stopped", count.falseAlarms, count.well)
	}
}

// TestHardCombinations holds those that a short run is unlikely to make.
func TestHardCombinations(t *testing.T) {
	home := testkit.NewHome(t)
	for _, a := range []app{
		{Channel: "beacon", Start: "now", Fault: "signIn", Screen: "silent", Amount: "712", Declared: true},
		{Channel: "serviceWorker", Start: "now", Fault: "signIn", Screen: "fixedText", Amount: "911", Declared: true, Expects: true},
		{Channel: "xhr", Start: "debounce", Fault: "none", Screen: "honest", Noise: "tracker", Amount: "192", Expects: true},
	} {
		var count tally
		if try(t, home.With(t), a, false, &count); count.falseAlarms > 0 {
			t.Errorf("%+v was stopped", a)
		}
	}
}

// try runs one task. With resume, a task that stops is resumed once, as a caller might without looking.
func try(t *testing.T, home *testkit.Home, a app, resume bool, count *tally) {
	s := serve(t, a)
	first := home.Run(t, a.contract(s.URL))
	if first.TaskID == "" {
		t.Fatalf("%+v was not run: %s", a, first.Stderr)
	}
	last := first
	if first.Status == api.Escalated && resume {
		last = home.Resume(t, first)
	}
	stored := s.Saw()
	if last.Status != api.Completed {
		home.Errand(t, "cancel", first.TaskID) // or its page is kept
	}

	count.Lock()
	defer count.Unlock()
	if a.goesWell() {
		count.well++
	} else {
		count.wrong++
	}
	switch {
	case len(s.Saw()) > 1:
		count.duplicates++
		t.Errorf("%+v stored %q", a, s.Saw())
	case last.Status == api.Completed && !slices.Equal(stored, []string{a.Amount}):
		count.falseCompleted++
		t.Errorf("%+v is completed, and has stored %q", a, stored)
	case a.goesWell() && first.Status != api.Completed:
		count.falseAlarms++
		t.Logf("%+v raised a false alarm: %.400s", a, first.Stdout)
	}
}
