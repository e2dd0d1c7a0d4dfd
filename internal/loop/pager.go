package loop

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// slotNext is the part of a step that a caller's pick of the pager fills.
	slotNext = "next"
	// lateItems is how long a page that has been turned may be empty, before it is taken to be.
	lateItems = 2 * time.Second
)

var click = ui.Action{Kind: ui.Click}

// A pager is a step's `next`.
type pager struct {
	step operation.Step
	// content is what the list shows now, in which a link that happens to say "next" is not the pager.
	content []*ui.Node
	// pressed and turned are when its last use began and ended.
	pressed, turned time.Time
	// circular means that it links to the page that it is on, as a last page's may, and a script's. Reloaded means that the browser has followed that link.
	circular, reloaded bool
}

func (p *pager) overdue() bool { return time.Since(p.turned) > lateItems }

// find returns the control, or nil if it is gone or disabled. With first, it refuses a `next` that misses the pager which the page has.
func (p *pager) find(ctx context.Context, first bool) (*drive.Found, error) {
	if p.step.Spec.Next == nil {
		return nil, nil
	}
	spec := match.Spec{Target: *p.step.Spec.Next, Use: match.Clicking}
	if picked, ok := p.step.Resolver.Pick(slotNext); ok {
		spec.Target = picked
	}
	q := ui.Query{Items: []ui.Sort{{}}}
	match.Ask(&q, spec.Target)
	var m match.Match
	p.step.Restart()
	// A button is often disabled while the page is at work.
	v, err := p.step.Await(ctx, q, "the pager", func(v drive.View) bool {
		m = p.matches(v, spec)
		return v.Settled || (v.Quiet && slices.ContainsFunc(m.Nodes, usable))
	})
	if err = drive.InTime(err); err != nil {
		return nil, err
	}
	if controls := slices.DeleteFunc(slices.Clone(m.Nodes), func(n *ui.Node) bool { return !usable(n) }); len(controls) > 0 {
		n := prefer(controls, func(n *ui.Node) bool { return !leadsToItself(n, v.URL) })[0]
		p.circular = leadsToItself(n, v.URL)
		return &drive.Found{Node: n, View: v}, nil
	}
	if len(m.Nodes) > 0 {
		return nil, nil
	}
	next, err := p.byNumber(ctx, first)
	if p.circular = false; next == nil && err == nil && first {
		err = p.refuseMisnamed(ctx, spec)
	}
	return next, err
}

// leadsToItself reports whether a node is a link to the page that it is on. An anchor such as #list names no page, as a script turns them.
func leadsToItself(n *ui.Node, here string) bool {
	link := n.Closest(func(up *ui.Node) bool { return up.Href != "" })
	_, fragment, anchored := strings.Cut(here, "#")
	return link != nil && link.Href == here && (!anchored || strings.ContainsFunc(fragment, unicode.IsDigit))
}

// matches finds `next` by its name, or by a longer one that still only speaks of pages: "Next" is not "Next steps".
func (p *pager) matches(v drive.View, spec match.Spec) match.Match {
	m := match.Find(v.Snapshot, spec)
	m.Nodes = prefer(m.Nodes, func(n *ui.Node) bool { return !p.inContent(n) })
	m.Nodes = slices.DeleteFunc(m.Nodes, func(n *ui.Node) bool {
		return m.Rung > 2 && !lexicon.Only(wordsOf(n.Title()), lexicon.LaterPage, lexicon.PageWord) && (len(strings.Fields(spec.Target.Text)) < 2 || p.inContent(n))
	})
	return m
}

// wordsOf is a pager's name less its numbers and arrows: "next 50 >>" says next.
func wordsOf(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsDigit(r) || unicode.Is(unicode.Sm, r) }), " ")
}

func (p *pager) inContent(n *ui.Node) bool {
	return n.Closest(func(up *ui.Node) bool {
		return slices.ContainsFunc(p.content, func(in *ui.Node) bool { return in.ID == up.ID })
	}) != nil
}

// usable reports whether a node is a control that is on, and not just the word where one was.
func usable(n *ui.Node) bool {
	control := n.Closest(func(up *ui.Node) bool { return up.Control || up.Reacts })
	return control != nil && !control.Disabled && (control.Item == nil || !control.Item.Off) && (n.Item == nil || !n.Item.Off)
}

// byNumber returns the control of the page after this one, in a pager that has only numbers.
func (p *pager) byNumber(ctx context.Context, first bool) (*drive.Found, error) {
	if p.step.Driver.Can.Desk != nil {
		return nil, nil
	}
	parts := []string{":is(nav, [role=navigation], [class*=pagin i], [class*=paging i], [class*=pager i]) :is(a, button, li, span, b, strong, em)"}
	v, err := p.step.Glance(ctx, ui.Query{CSS: parts, Items: []ui.Sort{{CSS: parts}}})
	if err != nil {
		return nil, err
	}
	controls, current, elided, goesOn := map[int]*ui.Node{}, 0, false, false
	var numbers []int
	for _, n := range v.Nodes {
		if n.Item == nil || !n.Item.Pager || !n.Visible() || n.Behind || p.inContent(n) {
			continue
		}
		gap := n.Item.Text == "…" || n.Item.Text == "..."
		// Some pagers show their numbers a block at a time.
		elided, goesOn = elided || gap, goesOn || ((gap || turnsOn(n.Item.Text)) && len(numbers) > 0 && usable(n) && !leadsToItself(n, v.URL))
		if page, err := strconv.Atoi(n.Item.Text); err == nil {
			if numbers, goesOn = append(numbers, page), false; usable(n) {
				controls[page] = n
			}
			if n.Item.Current && current == 0 {
				current = page
			}
		}
	}
	if at := slices.IndexFunc(numbers, func(page int) bool { return controls[page] == nil }); current == 0 && at >= 0 {
		current = numbers[at]
	}
	switch {
	case first && !elided && !slices.Contains(numbers, 1):
	case current > 0 && controls[current+1] != nil:
		return &drive.Found{Node: controls[current+1], View: v}, nil
	case (current == 0 && first && controls[2] != nil) || (current > 0 && (goesOn || (elided && slices.Max(numbers) > current))):
		return nil, stop.New(api.TargetNotFound, "the list has numbered pages, and errand cannot tell which comes next").Of(stop.PagerIdle).
			Resume(stop.Steps, stop.Skip.For("if the list does end here"))
	}
	return nil, nil
}

func turnsOn(name string) bool {
	return lexicon.LaterPage.Is(wordsOf(name)) || slices.Contains([]string{"›", "»", ">", "→"}, name)
}

// others lists the controls that may lead to more of the list, whatever `next` says.
func (p *pager) others(ctx context.Context) ([]*ui.Node, error) {
	const marked = `a[rel~="next"]`
	q := ui.Query{Controls: true, Names: []string{"next", "more"}}
	if p.step.Driver.Can.Desk == nil {
		q.CSS = []string{marked}
	}
	v, err := p.step.Glance(ctx, q)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(v.Nodes), func(n *ui.Node) bool {
		// "Next 50 issues" leads on if it links to this page with other parameters.
		path, _, queried := strings.Cut(n.Href, "?")
		here, _, _ := strings.Cut(v.URL, "?")
		leads := slices.Contains(n.Selectors, marked) || turnsOn(n.Title()) || (queried && path == here && lexicon.LaterPage.Begins(n.Title()) && strings.ContainsFunc(n.Title(), unicode.IsDigit))
		return !leads || !n.Visible() || !n.Control || n.Disabled || p.inContent(n)
	}), nil
}

// isBeside reports whether a control is just above or below the content.
func (p *pager) isBeside(n *ui.Node) bool {
	const gap = 150
	top, bottom := p.content[0].Box, p.content[len(p.content)-1].Box
	if holder := p.content[0].Parent; holder != nil && holder.Box[2] > top[2] {
		top[0], top[2] = holder.Box[0], holder.Box[2]
	}
	return n.Box[0] < top[0]+top[2]+gap && n.Box[0]+n.Box[2] > top[0]-gap && n.Box[1] > top[1]-gap && n.Box[1] < bottom[1]+bottom[3]+gap
}

// unfollowed returns a pager that is on, beside the content of a step that has no `next`.
func (p *pager) unfollowed(ctx context.Context) (*ui.Node, error) {
	others, err := p.others(ctx)
	if next, _ := p.byNumber(ctx, true); next != nil { // numbers that say too little are no proof of more
		others = append(others, next.Node)
	}
	for _, n := range others {
		if !p.isBeside(n) || n.Behind || n.Submits {
			continue
		}
		v, err := p.step.Glance(ctx, ui.Query{IDs: []ui.ID{n.ID}, Items: []ui.Sort{{}}})
		if err != nil {
			return nil, err
		}
		// A "Show more" above the list is something else's.
		if now := v.Node(n.ID); now != nil && usable(now) && !leadsToItself(now, v.URL) && (now.Box[1] >= p.content[0].Box[1] || (now.Item != nil && now.Item.Pager)) {
			return n, nil
		}
	}
	return nil, err
}

// refuseMisnamed keeps the first of many pages from passing for the whole list.
func (p *pager) refuseMisnamed(ctx context.Context, spec match.Spec) error {
	others, err := p.others(ctx)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		return stop.New(api.TargetNotFound, "no control matches its `next`, %s, though %s may lead to more", spec.Target, p.step.Writer().Name(others[0])).
			Seeking(&stop.Sought{Spec: spec, Slot: slotNext, Rivals: others[:1]}).Resume(stop.Pick, stop.Steps)
	}
	p.step.Note(fmt.Sprintf("step %s: the page has no %s, so the list was taken to have no other", p.step.Label(), spec.Target))
	return nil
}

// turn uses the control once, and waits until changed says that it has brought something. One that is circular may bring nothing.
func (p *pager) turn(ctx context.Context, changed func() (bool, error)) error {
	s, serial, was := p.step, p.step.Driver.Load().Serial, p.step.Driver.Page.Document
	address := s.Driver.Page.URL
	p.pressed = time.Now()
	if err := press(ctx, s, func() (*drive.Found, error) { return p.find(ctx, false) }); err != nil {
		return err
	}
	p.turned = time.Now()
	return s.Poll(ctx, "the next page", func() (drive.Next, error) {
		if load := s.Driver.Load(); load.Serial > serial && !load.Pending && (load.Status >= 400 || load.Failure != "") {
			return drive.End, stop.New(api.NavigationFailed, "the next page, %s, did not load (%s)", load.URL, strings.TrimSpace(fmt.Sprint("HTTP ", load.Status, " ", load.Failure))).
				Resume(stop.Again.For("to try again"))
		}
		done, err := changed()
		load, page := s.Driver.Load(), &s.Driver.Page
		switch p.reloaded = p.circular && page.Document != was && page.URL == address && !load.Posted; {
		case done || err != nil:
			return drive.End, err
		case p.circular && !load.Pending && (p.reloaded || p.overdue()):
			return drive.End, p.refuseUnloaded()
		case time.Since(p.turned) > s.Limit():
			return drive.End, stop.New(api.ExpectationFailed, "%s is still enabled, but brought nothing new within %s", s.Spec.Next, s.Limit()).Of(stop.PagerIdle).
				Resume(stop.Skip.For("if the list does end here"), stop.Again.For("to try again"))
		}
		s.Restart()
		return drive.Wait, nil
	})
}

// refuseUnloaded keeps a page that is empty for want of its data from passing for the list's end.
func (p *pager) refuseUnloaded() error {
	failure := p.step.Driver.Errors.FailedSince(p.pressed)
	if failure == "" {
		return nil
	}
	return stop.New(api.NavigationFailed, "the next page has no rows of its own, and a request failed (%s)", failure).Of(stop.PagerIdle).
		Resume(stop.Again.For("to try again"), stop.Skip.For("if the list does end here"))
}

// press clicks a control that only leads through a list. It may write, as many pagers post.
func press(ctx context.Context, s operation.Step, find func() (*drive.Found, error)) error {
	if err := s.Plan.Scope.CheckAction(contract.Click); err != nil {
		return err
	}
	began := time.Now()
	return s.Poll(ctx, "the pager", func() (drive.Next, error) {
		f, err := find()
		if err != nil || f == nil {
			return drive.End, err
		}
		for _, effect := range policy.EffectsOf(f.Node) {
			if err := s.AllowEffect(effect, s.Writer().Name(f.Node)); err != nil {
				return drive.End, err
			}
		}
		sent := s.Log.Count()
		moved, err := s.Reveal(ctx, *f, click, drive.AllowWrites)
		// One that was not seen to arrive may have, and a second would pass over a page.
		if s.Log.Ask(func(rs progress.Records) {
			moved = moved || slices.ContainsFunc(rs[sent:], func(r progress.Record) bool { return r.What == string(ui.Click) && r.Outcome != progress.Unsent })
		}); moved || err != nil {
			return drive.End, err
		}
		if time.Since(began) > s.Limit() {
			return drive.End, s.Unreachable(f.Node, "covered, or out of reach")
		}
		_, err = s.Resolver.Clear(ctx, f.Node)
		s.Restart()
		return drive.Wait, err
	})
}
