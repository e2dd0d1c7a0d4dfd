package resolve

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// sweepRest is how long what one step of a sweep loads is waited for.
const sweepRest = 1500 * time.Millisecond

// A ladder finds by the rules of rungs 1 to 3, and then by the further sources.
type ladder struct {
	*Resolver
	search *Search
	query  ui.Query
	// view and match are those of the last look, with ties broken.
	view  drive.View
	match match.Match
	// surveyed is the look with hints of this try, if one has been taken.
	surveyed   drive.View
	surveyedAt time.Time
}

// A source is asked on a settled page on which the rules found nothing. With again, the page is worth another look at once.
type source func(l *ladder, ctx context.Context) (f drive.Found, again bool, err error)

var sources = []source{
	(*ladder).inOpenedMenu,
	(*ladder).byStandIn,
	(*ladder).byLesson,
	surveying((*ladder).byClearing),
	surveying((*ladder).byUnfolding),
	surveying((*ladder).byName),
	(*ladder).bySweep,
	surveying((*ladder).bySign),
	(*ladder).byEarlierMeaning,
	(*ladder).byGuide,
	(*ladder).byMeaning,
	surveying((*ladder).byProbing),
	surveying((*ladder).byLikeButton),
	surveying((*ladder).byOnlyList),
}

// look climbs the rungs. It looks again if it needs more of the page to break a tie.
func (l *ladder) look(ctx context.Context) (err error) {
	s := l.search
	if chosen := s.meant.chosen; chosen != nil && !slices.Contains(l.query.IDs, chosen.ID) {
		l.query.IDs = append(l.query.IDs, chosen.ID)
	}
	if l.view, err = l.Screen.Look(ctx, l.query); err != nil {
		return err
	}
	if err := l.placeRun(ctx); err != nil {
		return err
	}
	last := l.Screen.Form().Last
	if l.match = match.Find(l.view.Snapshot, s.Spec); !s.All {
		l.match.Nodes = match.Untie(l.match.Nodes, s.Spec, l.view.Node(last))
	}
	// A text that has the words among others may be their value with its caption, which only its details tell.
	if s.Reading && l.match.Rung == 3 && !l.query.Details {
		l.query.Details = true
		return l.look(ctx)
	}
	l.recount()
	count := len(l.match.Nodes)
	if (l.view.Partial && count != 1) || (count > 1 && !s.All && last != 0 && !slices.Contains(l.query.IDs, last)) {
		l.query.Near, l.query.IDs = "", append(l.query.IDs, last)
		return l.look(ctx)
	}
	return nil
}

func (l *ladder) try(ctx context.Context) (drive.Found, drive.Next, error) {
	if err := l.look(ctx); err != nil {
		return drive.Found{}, drive.End, err
	}
	s, v, m := l.search, l.view, l.match
	l.surveyed = drive.View{}
	// In the midst of a sweep, the page has settled once, and only what the scrolling loads is waited for.
	settled := v.Settled
	if s.sweeping {
		settled = !v.Busy.Own() || (!v.Busy.Loading && time.Since(s.sweptAt) > sweepRest)
	}
	if !settled {
		s.calmAt = time.Now()
	}
	sure := m.Rung <= 2 && !m.Plain && !s.Settle
	switch count := len(m.Nodes); {
	case !v.Quiet || (!settled && (!sure || (count != 1 && !s.All))):
	case count == 1 || (s.All && count > 0):
		return l.found(s, v, m), drive.End, nil
	case count > 1 && !m.Nodes[0].Behind:
		f, err := l.untie(ctx)
		if err == nil && f.Node == nil {
			err = tied(s, v, m.Nodes)
		}
		return f, drive.End, err
	case count > 1:
		if cleared, err := l.Clear(ctx, m.Nodes[0]); cleared || err != nil {
			return drive.Found{}, drive.Again, err
		}
	case count == 0 && time.Since(s.calmAt) >= s.grace:
		for _, ask := range sources {
			if f, again, err := ask(l, ctx); err != nil || f.Node != nil {
				return f, drive.End, err
			} else if again {
				return f, drive.Again, nil
			}
		}
	}
	return drive.Found{}, drive.Wait, nil
}

func (l *ladder) one(n *ui.Node, rung int) (drive.Found, bool, error) {
	if n == nil {
		return drive.Found{}, false, nil
	}
	return l.found(l.search, l.view, match.Match{Nodes: []*ui.Node{n}, Rung: rung}), false, nil
}

func (l *ladder) byStandIn(context.Context) (drive.Found, bool, error) {
	if l.search.Instead == nil {
		return drive.Found{}, false, nil
	}
	return l.one(l.search.Instead(l.view), 2)
}

func (l *ladder) bySweep(ctx context.Context) (f drive.Found, again bool, err error) {
	if l.search.Target.Describe == "" {
		if again, err = l.sweep(ctx, l.search); again && l.search.swept {
			l.surveyedAt = time.Time{}
		}
	}
	return f, again, err
}

func (l *ladder) byEarlierMeaning(context.Context) (drive.Found, bool, error) {
	return l.one(l.search.meant.current(l.view), 4)
}

func (l *ladder) byGuide(ctx context.Context) (drive.Found, bool, error) {
	if g := l.search.guide; g == nil || g.Find == nil || g.Alone {
		return drive.Found{}, false, nil
	}
	g := &guided{Resolver: l.Resolver, search: l.search}
	if err := g.look(ctx); err != nil || len(g.finding.Nodes) != 1 || !g.view.Settled {
		return drive.Found{}, false, err
	}
	return g.result(), false, nil
}

func (l *ladder) byMeaning(ctx context.Context) (drive.Found, bool, error) {
	again, err := l.askMeaning(ctx, l.search)
	return drive.Found{}, again, err
}

func (l *ladder) giveUp(ctx context.Context) (drive.Found, error) {
	s, v, nodes := l.search, l.view, l.match.Nodes
	switch {
	case v.Busy.Loading:
		return drive.Found{}, l.Screen.StillLoading(ctx)
	case len(nodes) > 0 && nodes[0].Behind:
		return drive.Found{}, l.Screen.Unreachable(nodes[0], "covered by a modal dialog")
	case len(nodes) > 1 && !s.All:
		return drive.Found{}, tied(s, v, nodes)
	case len(nodes) > 0 && l.match.Rung <= 2 && v.Quiet:
		return l.found(s, v, l.match), nil
	case s.meant.failure != nil:
		failed := stop.New(api.ModelUnavailable, "no control is named %s, and choosing by meaning failed: %v", s.Target, s.meant.failure).Seeking(&s.Sought)
		if known := stop.In(s.meant.failure); known != nil {
			failed = failed.Of(known.Kind).Resume(known.Remedies...)
		}
		return drive.Found{}, failed
	}
	return drive.Found{}, l.missing()
}

// missing says why nothing matched, as far as that can be told.
func (l *ladder) missing() error {
	s, v := l.search, l.view
	what := map[match.Use]string{match.Filling: "field", match.Selecting: "list", match.Checking: "checkbox", match.Choosing: "option", match.Anything: "element"}[s.Use]
	if what == "" {
		what = "control"
	}
	stopped := stop.New(api.TargetNotFound, "no visible %s matches %s", what, s.Target).Seeking(&s.Sought).Resume(stop.Pick, stop.Before, stop.Steps)
	loose := s.Target
	loose.Role, loose.Nth, loose.Within = "", 0, nil
	if loose == (contract.Target{}) {
		return stopped
	}
	switch others := match.Find(v.Snapshot, match.Spec{Target: loose, Strict: true}).Nodes; {
	case len(others) > 0 && s.Target.Within != nil:
		stopped.Cause += fmt.Sprintf(", though %d elsewhere do", len(others))
	case len(others) > 0 && s.Use != match.Choosing:
		stopped.Cause += ", though there is a " + l.Screen.Writer().Name(others[0])
	case slices.ContainsFunc(v.Nodes, func(n *ui.Node) bool { return n.Hidden && n.Control && match.Same(n.Name, loose.Text+loose.Name) }):
		stopped.Cause += ", though a hidden one does"
		stopped = stopped.Resume(stop.Before.For("steps that open or hover over what holds it"), stop.Steps)
	case len(v.Unread) > 0:
		stopped.Cause += fmt.Sprintf(", but a frame from %s is out of scope and was not read", v.Unread[0])
		stopped = stopped.Resume(api.Remedy{With: api.ArgOrigin, Purpose: "if it is there"}, stop.Pick, stop.Steps)
	}
	return stopped
}

// tied offers the rivals. Of pixels, only the controls that lie under them can be picked.
func tied(s *Search, v drive.View, nodes []*ui.Node) error {
	sought := s.Sought
	for _, n := range nodes {
		if n = beneath(v, n, s.Use); n.Seen {
			return stop.New(api.AmbiguousTarget, "%s is to be seen in %d places", s.Target, len(nodes)).Resume(stop.Steps.For("that narrow it with within or nth"))
		}
		sought.Rivals = append(sought.Rivals, n)
	}
	if s.Target.Nth > 0 {
		return stop.New(api.AmbiguousTarget, "%s is one control if those behind the dialog count, and another if not", s.Target).Seeking(&sought).Resume(stop.Pick, stop.Steps.For("that narrow it with within"))
	}
	return stop.New(api.AmbiguousTarget, "%s matches %d controls", s.Target, len(nodes)).Seeking(&sought).Resume(stop.Pick, stop.Steps.For("that narrow it with within"))
}
