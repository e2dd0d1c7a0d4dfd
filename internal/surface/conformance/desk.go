package conformance

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// patience is how long anything may take on a busy machine.
const patience = 20 * time.Second

// A desk is a subject during one check. It uses the surface as the engine does.
type desk struct {
	*testing.T
	Subject
	// heard counts what the desk had told before.
	heard int
}

func (d *desk) ctx() context.Context {
	ctx, cancel := context.WithTimeout(d.Context(), patience)
	d.Cleanup(cancel)
	return ctx
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) inScope(address string) bool {
	return address == "about:blank" || strings.HasPrefix(address, d.Site.URL+"/")
}

// until observes and waits, turn about, until the test passes on a screen at rest.
func (d *desk) until(what string, q ui.Query, test func(*ui.Snapshot) bool) *ui.Snapshot {
	d.Helper()
	for ctx := d.ctx(); ; d.Surface.Wait(ctx) {
		if ctx.Err() != nil {
			d.Fatalf("waited in vain for %s", what)
		}
		snap, err := d.Surface.Observe(ctx, q)
		if err != nil {
			d.Fatalf("while waiting for %s: %v", what, err)
		}
		if !snap.Busy.Own() && test(snap) {
			return snap
		}
	}
}

func (d *desk) look(q ui.Query) *ui.Snapshot {
	d.Helper()
	return d.until("the screen to rest", q, func(*ui.Snapshot) bool { return true })
}

// await returns the one node of that name, once it passes the test.
func (d *desk) await(name string, use match.Use, test func(*ui.Node) bool) (n *ui.Node) {
	d.Helper()
	var q ui.Query
	spec := match.Spec{Target: contract.Target{Text: name}, Use: use, Strict: true}
	match.Ask(&q, spec.Target)
	d.until(name, q, func(snap *ui.Snapshot) bool {
		nodes := match.BreakTies(match.Find(snap, spec).Nodes, use, nil)
		if len(nodes) == 1 {
			n = nodes[0]
		}
		return len(nodes) == 1 && test(n)
	})
	return n
}

func (d *desk) find(name string, use match.Use) *ui.Node {
	d.Helper()
	return d.await(name, use, func(*ui.Node) bool { return true })
}

func (d *desk) holds(name string, use match.Use, state string) {
	d.Helper()
	d.await(name, use, func(n *ui.Node) bool { return n.State() == state })
}

func (d *desk) shows(text string) *ui.Snapshot {
	d.Helper()
	return d.until(text, ui.Query{Texts: []string{text}}, func(snap *ui.Snapshot) bool { return hasText(snap, text) })
}

func hasText(snap *ui.Snapshot, text string) bool {
	return match.Check(snap, []contract.Condition{{Text: &text}}, nil).Holds
}

// try prepares an action and sends it, once.
func (d *desk) try(a ui.Action) (ui.Receipt, error) {
	ctx := d.ctx()
	prepared, err := d.Surface.Prepare(ctx, a)
	if err != nil {
		return ui.Receipt{}, err
	}
	return prepared.Send(ctx)
}

// attempt acts on the named control, and tries again while nothing was sent.
func (d *desk) attempt(name string, use match.Use, a ui.Action) (receipt ui.Receipt, err error) {
	d.Helper()
	for ctx := d.ctx(); ctx.Err() == nil; d.Surface.Wait(ctx) {
		a.Node = d.find(name, use)
		if receipt, err = d.try(a); !errors.As(err, new(*ui.NotReady)) {
			break
		}
	}
	return receipt, err
}

func (d *desk) do(name string, use match.Use, a ui.Action) {
	d.Helper()
	receipt, err := d.attempt(name, use, a)
	if err != nil || !receipt.Reached {
		d.Fatalf("%s on %s: reached is %t, and the error %v", a.Kind, name, receipt.Reached, err)
	}
}

func (d *desk) click(name string) {
	d.Helper()
	d.do(name, match.Clicking, ui.Action{Kind: ui.Click})
}

// refuses fails unless the surface says that it sent nothing.
func (d *desk) refuses(a ui.Action) (stale bool) {
	d.Helper()
	var refusal *ui.NotReady
	if _, err := d.try(a); !errors.As(err, &refusal) {
		d.Fatalf("%s gave %v, want *ui.NotReady", a.Kind, err)
	}
	return refusal.Stale
}

// eventually waits for something of which the surface need not know.
func (d *desk) eventually(test func() bool) bool {
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		if test() {
			return true
		}
	}
	return false
}

// news is what the desk has told in this check, but for where the pointer happened to pass.
func (d *desk) news() []string {
	return slices.DeleteFunc(slices.Clone(d.Saw()[d.heard:]), func(text string) bool { return text == "hover" })
}

// told fails unless the desk has told exactly this. A ring follows, so that anything late is heard too.
func (d *desk) told(want ...string) {
	d.Helper()
	d.eventually(func() bool { return len(d.news()) >= len(want) })
	d.click("Ring")
	want = append(want, "ring")
	d.eventually(func() bool { return len(d.news()) >= len(want) })
	if got := d.news(); !slices.Equal(got, want) {
		d.Fatalf("the desk told %q, want %q", got, want)
	}
	d.heard = len(d.Saw())
}

// The places in the desk's report.
const (
	atName = iota
	atCity
	atSecret
	atGift
	atSize
	atVolume
)

// reports asks the desk itself what one of its fields holds.
func (d *desk) reports(at int, want string) {
	d.Helper()
	d.heard = len(d.Saw())
	d.click("Report")
	if !d.eventually(func() bool { return len(d.news()) > 0 }) {
		d.Fatal("the desk gave no report")
	}
	if got := strings.Split(d.news()[0], "|"); len(got) <= at || got[at] != want {
		d.Fatalf("the desk reports %q, want %q at %d", got, want, at)
	}
	d.heard = len(d.Saw())
}

func (d *desk) navigate(op contract.Op, address, title string) {
	d.Helper()
	d.must(d.Surface.(ui.Navigator).Navigate(d.ctx(), op, address))
	d.titled(title)
}

func (d *desk) titled(title string) *ui.Snapshot {
	d.Helper()
	return d.until("the title "+title, ui.Query{}, func(snap *ui.Snapshot) bool { return snap.Title == title })
}

// meets observes until the surface reports some trouble.
func (d *desk) meets(trouble any) {
	d.Helper()
	for ctx := d.ctx(); ctx.Err() == nil; d.Surface.Wait(ctx) {
		if _, err := d.Surface.Observe(ctx, ui.Query{}); errors.As(err, trouble) {
			return
		}
	}
	d.Fatalf("the surface never reported %T", trouble)
}
