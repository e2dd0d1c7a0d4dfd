package resolve

import (
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// lateness is how long a control has to come by itself on a settled page, before anything is opened to look for it.
const lateness = 700 * time.Millisecond

var (
	click  = ui.Action{Kind: ui.Click}
	escape = ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Escape"}}
)

// move makes one of errand's own, on a control that has not been tried. It reports whether it did.
func (r *Resolver) move(ctx context.Context, v drive.View, n *ui.Node, action ui.Action) (bool, error) {
	c := r.Coping
	if n == nil || !c.MayMove || c.tried[n.ID] || len(c.tried) >= mostMoves {
		return false, nil
	}
	if c.tried == nil {
		c.tried = map[ui.ID]bool{}
	}
	c.tried[n.ID] = true
	return r.Screen.Reveal(ctx, drive.Found{Node: n, View: v, ByPlace: true}, action, drive.HoldWrites)
}

// open shows what a control holds, and has the page looked at again.
func (l *ladder) open(ctx context.Context, v drive.View, n *ui.Node, action ui.Action) (drive.Found, bool, error) {
	moved, err := l.move(ctx, v, n, action)
	if !moved || err != nil {
		return drive.Found{}, moved, err
	}
	l.surveyedAt = time.Time{}
	now, err := l.Screen.Glance(ctx, ui.Query{})
	if err == nil && !now.Busy.Loading && cope.Strayed(v.URL, now.URL) {
		return drive.Found{}, true, l.retreat(ctx, v, now, n)
	}
	verb := map[ui.Kind]string{ui.Click: "opened", ui.Hover: "pointed at"}[action.Kind]
	l.search.opened = opened{control: n, before: v, said: verb + " " + l.describe(n)}
	return drive.Found{}, true, err
}

// retreat undoes a move that has left a record's page, since a namesake on another must not be taken for the control.
func (l *ladder) retreat(ctx context.Context, before, now drive.View, by *ui.Node) (err error) {
	l.search.opened, l.search.strayed = opened{}, true
	if now.Document == before.Document { // a document is not loaded a second time
		if err = l.Screen.Retreat(ctx); err == nil {
			now, err = l.Screen.Glance(ctx, ui.Query{})
		}
	}
	if err == nil && now.URL != before.URL {
		return stop.New(api.TargetNotFound, "%s is not on %s, and looking for it under %s led to another page", l.search.Target, before.URL, l.describe(by)).
			Resume(stop.Before.For("steps that go back and show it"), stop.Steps)
	}
	return err
}

// opened is the last thing that a search has opened.
type opened struct {
	control *ui.Node
	before  drive.View
	// said is for the caller, once it has turned out to hold the control.
	said string
}

func (l *ladder) sought(v drive.View) cope.Sought {
	words := cope.Words(l.search.Target)
	s := cope.Sought{Spec: l.search.Spec}
	s.Acts = l.Coping.Step.Effect.BeyondLocal() || (s.Use == match.Clicking && (len(policy.Signalled(words)) > 0 || lexicon.SendingOff.Begins(words)))
	for _, id := range l.taken() {
		if n := v.Node(id); n != nil {
			s.Entered = append(s.Entered, n)
		}
	}
	return s
}

// inOpenedMenu finds the entry of a row's menu that is drawn outside the row.
func (l *ladder) inOpenedMenu(context.Context) (drive.Found, bool, error) {
	s := l.search
	if s.opened.control == nil || s.Target.Within == nil || s.Use != match.Clicking {
		return drive.Found{}, false, nil
	}
	spec := s.Spec
	spec.Target.Within, spec.Only = nil, func(n *ui.Node) bool {
		was := s.opened.before.Node(n.ID)
		return (was == nil || !was.Visible()) && (n.Layer == 2 || n.Closest(func(up *ui.Node) bool { return up.Role == "menu" }) != nil)
	}
	m := match.Find(l.view.Snapshot, spec)
	if m.Nodes = match.Untie(m.Nodes, spec, nil); len(m.Nodes) != 1 {
		return drive.Found{}, false, nil
	}
	return l.found(s, l.view, m), false, nil
}

// byUnfolding opens what holds a hidden control of the target's name.
func (l *ladder) byUnfolding(ctx context.Context, v drive.View) (none drive.Found, again bool, err error) {
	sought := l.sought(v)
	way, hidden := cope.Opener(v.Snapshot, sought.Spec)
	if hidden == nil {
		return none, false, nil
	}
	if v, err = l.Screen.Glance(ctx, ui.Query{IDs: append(l.taken(), way.Opener, hidden.ID), Names: []string{cope.Words(sought.Target)}, Hints: true}); err != nil {
		return none, false, err
	}
	switch opener := v.Node(way.Opener); {
	case opener == nil || !opener.Visible():
	case way.Hover:
		return l.open(ctx, v, opener, ui.Action{Kind: ui.Hover})
	case cope.Harmless(opener, v.URL, l.sought(v).Entered) && (!sought.Acts || opener.Role != "tab"):
		l.search.sureOf = true
		return l.open(ctx, v, opener, click)
	}
	return none, false, nil
}

// byProbing opens the page's menus, sections and tabs one by one, and closes each that does not hold the control.
func (l *ladder) byProbing(ctx context.Context, v drive.View) (none drive.Found, again bool, err error) {
	s, step := l.search, l.Coping.Step
	if s.missedAt.IsZero() {
		s.missedAt = time.Now()
	}
	if !l.Coping.MayMove || time.Since(s.missedAt) < lateness || (cope.Words(s.Target) == "" && s.Target.Within == nil) || s.Target.ID != "" || s.Target.CSS != "" {
		return none, false, nil
	}
	if next := l.Coping.Next(); step.Op == contract.Click && cope.MeansMenu(cope.Words(s.Target)) && !step.Effect.BeyondLocal() && len(step.Expect) == 0 &&
		s.Target.Within == nil && next != nil && match.UseOf(next.Op) == match.Clicking {
		// If the next step has a match already, that is a namesake of what the menu holds.
		var q ui.Query
		match.Ask(&q, *next.Target)
		if v, err = l.Screen.Glance(ctx, q); err != nil || len(match.Find(v.Snapshot, match.Spec{Target: *next.Target, Use: match.Clicking}).Nodes) > 0 {
			return none, false, err
		}
		l.tell("found no %s, and left the menu to the next step", s.Target)
		return none, false, ErrNeedless
	}
	if moved, err := l.descend(ctx, v); moved || err != nil {
		return none, moved, err
	}
	if closed, err := l.closeProbe(ctx, v); closed || err != nil {
		return none, closed, err
	}
	sought := l.sought(v)
	probes := cope.Probes(v.Snapshot, sought)
	if s.Use != match.Clicking && s.Use != match.Anything {
		probes = slices.Insert(probes, 0, cope.Revealer(v.Snapshot, sought))
	}
	for _, probe := range probes {
		if s.strayed && probe != nil && probe.Hints.Opens == ui.View {
			continue
		}
		if _, again, err = l.open(ctx, v, probe, click); again || err != nil {
			if s.sureOf = false; again && s.home == nil && s.opened.control != nil {
				s.home = cope.Current(v.Snapshot, probe)
			}
			return none, again, err
		}
	}
	if within := s.Target.Within; within != nil && s.Use == match.Clicking { // its buttons may be drawn only under the pointer
		row := match.Find(v.Snapshot, match.Spec{Target: *within, Strict: true}).Nodes
		if len(row) == 1 {
			return l.open(ctx, v, row[0], ui.Action{Kind: ui.Hover})
		}
	}
	if _, again, err = l.open(ctx, v, v.Item, ui.Action{Kind: ui.Hover}); again || err != nil { // and so may those of a loop's item
		return none, again, err
	}
	// Nothing holds it, so the page is put back as it was.
	if home := s.home; home != nil && v.Node(home.ID) != nil {
		s.home, s.opened = nil, opened{}
		again, err = l.Screen.Reveal(ctx, drive.Found{Node: v.Node(home.ID), View: v}, click, drive.HoldWrites)
	}
	return none, again, err
}

// IntoUploadMenu goes on from an upload's control, if that says that it opens a menu, to the entry that asks for the files.
func (r *Resolver) IntoUploadMenu(ctx context.Context, s *Search, f drive.Found, folder bool) (drive.Found, error) {
	if !r.copes(s) || s.Use == match.Clicking || f.Node.Seen {
		return f, nil
	}
	before, err := r.Screen.Glance(ctx, ui.Query{IDs: append(r.taken(), f.Node.ID), Controls: true, Hints: true})
	if err != nil {
		return f, err
	}
	menu := before.Node(f.Node.ID)
	if menu == nil || menu.Hints.Opens != ui.Menu || !cope.Harmless(menu, before.URL, nil) {
		return f, nil
	}
	if moved, err := r.move(ctx, before, menu, click); !moved || err != nil {
		return f, err
	}
	now, err := r.Screen.Glance(ctx, ui.Query{Controls: true})
	if err != nil {
		return f, err
	}
	entries := slices.DeleteFunc(slices.Clone(outline.Controls(now.Snapshot)), func(n *ui.Node) bool {
		was := before.Node(n.ID)
		return !n.Visible() || (was != nil && was.Visible())
	})
	if len(entries) == 0 { // it opens a chooser after all
		return f, nil
	}
	entry := cope.UploadEntry(menu, entries, folder)
	if entry == nil {
		return f, stop.New(api.TargetNotFound, "%s opened a menu, and no one entry of it plainly takes the files", r.describe(menu)).
			Resume(stop.Steps.For("an upload to the entry that is meant"))
	}
	r.tell("opened %s, and took %s", r.describe(menu), r.describe(entry))
	s.Spec = match.Spec{Target: contract.Target{Name: entry.Title()}, Use: match.Clicking, Only: func(n *ui.Node) bool { return n.ID == entry.ID }}
	return r.Find(ctx, s)
}

// closeProbe closes the menu that was last opened in vain, and reports whether there was one.
func (l *ladder) closeProbe(ctx context.Context, v drive.View) (bool, error) {
	was := l.search.opened
	if was.control == nil || l.search.sureOf {
		return false, nil
	}
	l.search.opened, l.surveyedAt = opened{}, time.Time{}
	shown := func(v drive.View) bool {
		return slices.ContainsFunc(outline.Controls(v.Snapshot), func(n *ui.Node) bool {
			before := was.before.Node(n.ID)
			return (before == nil || !before.Visible()) && (n.Layer > was.control.Layer || (was.control.Hints.Opens != ui.Section && was.control.Role == "button"))
		})
	}
	if !shown(v) {
		return false, nil
	}
	// Escape may close the dialog that the menu is in, too.
	redrawn := match.Spec{Target: contract.Target{Role: was.control.Role, Name: was.control.Title()}, Only: func(n *ui.Node) bool { return n.Expanded }}
	ways := []drive.Intent{{Action: escape}, {Found: drive.Found{Node: v.Again(was.control.ID, redrawn)}, Action: click}}
	if was.control.Layer > 0 {
		slices.Reverse(ways)
	}
	for _, way := range ways {
		if way.View = v; way.Action.Kind == ui.Click && way.Node == nil {
			continue
		}
		_, err := l.Screen.Reveal(ctx, way.Found, way.Action, drive.HoldWrites)
		if err == nil {
			v, err = l.Screen.Glance(ctx, ui.Query{Controls: true, IDs: []ui.ID{was.control.ID}})
		}
		if err != nil || !shown(v) {
			return true, err
		}
	}
	return true, nil
}

// byClearing takes a tour or a promotion out of the way, as what is sought may be drawn only after that.
func (l *ladder) byClearing(ctx context.Context, v drive.View) (drive.Found, bool, error) {
	cleared, err := l.dismiss(ctx, v)
	if cleared {
		l.surveyedAt = time.Time{}
	}
	return drive.Found{}, cleared, err
}

// Clear deals with what covers a control, if that is a tour, a promotion, or a popup that an earlier step has left open. It reports whether it moved.
func (r *Resolver) Clear(ctx context.Context, n *ui.Node) (bool, error) {
	c := r.Coping
	if c == nil || !c.MayMove || n == nil || n.Disabled || n.Seen || time.Since(c.clearedAt) < surveyEvery {
		return false, nil
	}
	if moved, err := r.clearAsLearned(ctx); moved || err != nil {
		return moved, err
	}
	v, err := r.Screen.Glance(ctx, ui.Query{Controls: true, Hints: true, Over: n.ID, IDs: []ui.ID{n.ID}, Focus: true})
	if c.clearedAt = time.Now(); err != nil || v.Busy.Loading {
		return false, err
	}
	layer := cope.Obstacle(v.Snapshot)
	if layer == nil || !cope.IsPopup(v.Snapshot, layer) {
		return r.dismiss(ctx, v)
	}
	// A popup may save its choices as it closes, which is the earlier step's doing and is not held back.
	ways := []drive.Intent{{Action: escape}, {Found: drive.Found{Node: cope.Blank(v.Snapshot, layer)}, Action: click}}
	if at := slices.IndexFunc(v.Nodes, func(n *ui.Node) bool { return n.Focused }); at >= 0 {
		ways = slices.Insert(ways, 0, drive.Intent{Found: drive.Found{Node: v.Nodes[at]}, Action: ui.Action{Kind: ui.Blur}})
	}
	for _, way := range ways {
		key := closing{layer.ID, way.Action.Kind}
		if way.View = v; slices.Contains(r.closings, key) || (way.Action.Kind == ui.Click && way.Node == nil) || (way.Action.Kind == ui.Press && n.Layer > 0) {
			continue
		}
		r.closings = append(r.closings, key)
		r.tell("closed a menu that was in the way")
		return r.Screen.Reveal(ctx, way.Found, way.Action, drive.AllowWrites)
	}
	return false, nil
}

// A closing is one try at closing one popup.
type closing struct {
	popup ui.ID
	by    ui.Kind
}

func (r *Resolver) dismiss(ctx context.Context, v drive.View) (moved bool, err error) {
	layer := cope.Obstacle(v.Snapshot)
	if layer == nil {
		return false, nil
	}
	way, dismissible := cope.WayOut(v.Snapshot, layer, r.taken())
	if !dismissible {
		return false, nil
	}
	by := "Escape"
	if way != nil && !r.Coping.tried[way.ID] {
		by = r.describe(way)
		moved, err = r.move(ctx, v, way, click)
	} else if key := (closing{layer.ID, ui.Press}); r.Coping.MayMove && !slices.Contains(r.closings, key) {
		r.closings = append(r.closings, key)
		moved, err = r.Screen.Reveal(ctx, drive.Found{View: v}, escape, drive.HoldWrites)
	}
	if moved {
		r.tell("closed %q by %s", outline.Clip(r.Screen.Writer().Mask(layer.Hints.Obstacle), 40), by)
	}
	return moved, err
}
