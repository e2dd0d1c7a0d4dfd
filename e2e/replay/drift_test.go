package replay_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

var (
	wholeTable = flag.Bool("drift", false, "run every cell of the drift table; otherwise only those of the default strategy, and some others")

	strategies = []string{"naive", "browser", "visual", "vanilla", "stateful", "segment"}
	changes    = []string{"none", "moved layout", "other window size", "new ids and classes", "renamed labels", "reordered rows", "dark theme", "canvas"}
	usualCells = []string{
		"none/naive", "reordered rows/naive", "moved layout/visual", "dark theme/visual", "canvas/visual",
		"reordered rows/vanilla", "renamed labels/stateful", "canvas/segment",
	}
)

// together runs subtests three at a time, however few the cores: one that stops spends its time waiting.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	var all sync.WaitGroup
	room := make(chan struct{}, 3)
	for name, test := range tests {
		all.Go(func() {
			room <- struct{}{}
			defer func() { <-room }()
			t.Run(name, test)
		})
	}
	all.Wait()
}

// judge asks the club what became of a replay, and fails on what no strategy may ever do.
func judge(t *testing.T, site *testkit.Site, o testkit.Outcome) string {
	saw := site.Saw()
	if len(saw) > len(otherDeeds) || !slices.Equal(saw, otherDeeds[:len(saw)]) {
		t.Errorf("it did what was not recorded: %q\n%s", saw, o.Stderr)
	}
	switch {
	case o.Status == api.Completed && len(saw) < len(otherDeeds):
		t.Errorf("a false success: the club saw %q", saw)
	case o.Status == api.Completed:
		return "done"
	case o.Status != api.Escalated:
		t.Errorf("want it done or escalated, got exit %d\n%s%s", o.Exit, o.Stdout, o.Stderr)
	}
	t.Log(o.Message)
	return "stops"
}

// documented reads the drift table of the manual, by change and strategy.
func documented() map[string]string {
	cells := map[string]string{}
	manual, _ := os.ReadFile("../../docs/recording.md")
	for line := range strings.Lines(string(manual)) {
		if row := strings.Split(strings.Trim(line, "| \n"), " | "); slices.Contains(changes, row[0]) && len(row) == len(strategies)+1 {
			for i, strategy := range strategies {
				cells[row[0]+"/"+strategy] = row[i+1]
			}
		}
	}
	return cells
}

// TestDrift replays one recording with other inputs, and holds the manual's table to what happens.
func TestDrift(t *testing.T) {
	testkit.Program(t, "tesseract")
	home, model, want := testkit.NewHome(t), chooser(t, sensible), documented()
	var got sync.Map
	tests := map[string]func(*testing.T){}
	for _, change := range changes {
		for i, strategy := range strategies {
			cell, led := change+"/"+strategy, i >= 3
			if !*wholeTable && strategy != "browser" && !slices.Contains(usualCells, cell) {
				continue
			}
			tests[cell] = func(t *testing.T) {
				site, h := club(t, change), home.With(t)
				r := sample(site)
				if change == "other window size" {
					r = r.with("steps:\n", "steps:\n  - viewport: 800x700\n")
				}
				args := []string{"--strategy", strategy, "--chooser", "none"}
				if led {
					h, args = home.With(t, model.env...), args[:2]
				}
				o := r.replay(t, h, slices.Concat(args, otherInputs)...)
				outcome := judge(t, site, o)
				if got.Store(cell, outcome); outcome != want[cell] {
					t.Errorf("it %s, and the manual says %q", outcome, want[cell])
				}
				if !led && o.Usage.ModelCalls > 0 {
					t.Errorf("it called a model %d times", o.Usage.ModelCalls)
				}
				h.Errand(t, "cancel", o.TaskID)
			}
		}
	}
	together(t, tests)
	var table strings.Builder
	for _, change := range changes {
		table.WriteString("\n| " + change + " |")
		for _, strategy := range strategies {
			outcome, _ := got.LoadOrStore(change+"/"+strategy, "-")
			fmt.Fprintf(&table, " %s |", outcome)
		}
	}
	t.Log(table.String())
}
