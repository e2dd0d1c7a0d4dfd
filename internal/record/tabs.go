package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// tabs follows which tab a replay would be in, so that a step is added only where the person left it.
type tabs struct {
	current string
	// open lists them in order, and opener is the tab that each gives way to when it closes.
	open   []string
	opener map[string]string
}

func (t *tabs) enter(tab string) {
	if t.opener == nil {
		t.opener = map[string]string{}
	}
	if !slices.Contains(t.open, tab) {
		t.open, t.opener[tab] = append(t.open, tab), t.current
	}
	t.current = tab
}

// Begin names the tab that the recording starts in.
func (r *Recorder) Begin(tab string) { r.tabs.enter(tab) }

// enterTab adds the step that leads to a gesture's tab.
func (r *Recorder) enterTab(g ui.Gesture, seen *look) {
	if t := &r.tabs; t.current != "" && t.current != g.Tab {
		title := cmp.Or(r.steady(seen.Title), r.steadyPath(seen.URL, ""), literal(seen.URL))
		r.add(&draft{at: g.At, before: r.latest, step: contract.Step{Op: contract.SwitchTab, Arg: title}})
	}
	r.tabs.enter(g.Tab)
}

// ownDoing is how soon after a step a page goes back, or closes, by itself.
const ownDoing = 700 * time.Millisecond

// move is for what happens to tabs and addresses.
func (r *Recorder) move(g ui.Gesture) {
	t, last := &r.tabs, r.last()
	d := &draft{at: g.At, before: r.latest, step: contract.Step{Op: g.Op}}
	byPage := last.node != nil && (g.At.Sub(last.at) < ownDoing || (len(last.writes) > 0 && g.At.Sub(last.at) < aftermath))
	switch {
	case g.Kind == ui.Opened:
		t.enter(g.Tab)
	case g.Kind == ui.Closed:
		t.open = slices.DeleteFunc(t.open, func(tab string) bool { return tab == g.Tab })
		if t.current != g.Tab || len(t.open) == 0 {
			return
		}
		if t.current = t.opener[g.Tab]; !slices.Contains(t.open, t.current) {
			t.current = t.open[len(t.open)-1]
		}
		if d.step.Op = contract.CloseTab; !byPage {
			r.add(d)
		}
	case g.Op != contract.Goto && byPage:
	default:
		// Only the page just left is sure to be one step back in a replay too.
		back := g.Op == contract.Back && last.before != nil && last.before.URL == g.URL && last.step.Op != contract.Back
		if g.Op != contract.Reload && !back {
			d.step = contract.Step{Op: contract.Goto, Arg: literal(g.URL)}
		}
		if !slices.Contains(t.open, g.Tab) {
			d.step = contract.Step{Op: contract.NewTab, Arg: literal(g.URL)}
			t.enter(g.Tab)
		} else if r.latest != nil {
			r.enterTab(g, r.latest)
		}
		r.add(d)
	}
}
