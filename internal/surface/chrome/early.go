package chrome

import (
	"context"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/ui"
)

// early is what the page script answers before it is asked, which saves round trips.
type early struct {
	Lowered  *lowered
	Followed *spot
}

type lowered struct{ Held []string }

// earlyGrace is how long an early answer may lag behind the input's acknowledgement, before it is asked for.
const earlyGrace = 20 * time.Millisecond

// awaitEarly waits for an early answer, and returns those that have come.
func (p *prepared) awaitEarly(ctx context.Context, came func(early) bool) (answers early) {
	p.s.settleFor(ctx, earlyGrace, func() bool {
		answers = p.s.input.early
		return came(answers) || p.doc.interrupted() != nil
	})
	return answers
}

// lastEvent names the event that ends an action, if its input is simple enough to have one.
func lastEvent(a ui.Action) string {
	switch {
	case a.Node == nil || a.Node.Seen:
	case a.Kind == ui.Click || a.Kind == ui.RightClick:
		return "pointerup"
	case a.Kind == ui.Insert && a.Node.Field == ui.TextField && a.Text != "" && !strings.Contains(a.Text, "\n"):
		return "input"
	}
	return ""
}

// lowerGuards returns once the page has run what the input queued.
func (p *prepared) lowerGuards(ctx context.Context, sent bool) (last lowered, err error) {
	if sent && len(p.guarded) == 1 && lastEvent(p.action) != "" {
		if told := p.awaitEarly(ctx, func(e early) bool { return e.Lowered != nil }).Lowered; told != nil {
			return *told, nil
		}
	}
	calls := make([]*cdp.Call, len(p.guarded))
	for i, doc := range p.guarded {
		calls[i] = doc.send("lowerGuard", nil)
	}
	for i, doc := range p.guarded {
		if failed := doc.receive(ctx, calls[i], &last); err == nil {
			err = failed
		}
	}
	return last, err
}
