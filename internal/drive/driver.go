// Package drive is the only sender. It looks at a surface, waits for it, and acts on it.
//
// A [Driver] lasts as long as its task. Each step gets a [Step], through which
// every action passes the policy, is journalled as a record, and only then goes out.
package drive

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Continuity says how the surface of a run relates to that of the last.
type Continuity int

// The continuities.
const (
	Kept    Continuity = iota // the same, or the task has not begun
	Revived                   // the same tab, but what it requested meanwhile was not seen
	Lost                      // a new one
)

// OpenDesk returns the desktop, for the task alone, at a place that ui.Desk.Place gave.
// With Lost, that program has ended, and the surface shows an empty screen.
type OpenDesk func(ctx context.Context, place string) (ui.Desk, Continuity, error)

// Means is what one run of a task drives with.
type Means struct {
	// Open returns the browser's page.
	Open func(ctx context.Context) (ui.Surface, Continuity, error)
	// Desk is nil where there is no desktop to be had.
	Desk OpenDesk
	// Pixels makes a second surface of the first one's picture. With Crops, that is of use even if it cannot read text.
	Pixels func(ui.Surface) (Pixels, error)
	Crops  bool
	// Clear, if set, is asked before the task's first irreversible action, which its error prevents.
	Clear func() error
	// MayGoOn is asked before a step acts, and while it waits with nothing sent.
	MayGoOn func(ctx context.Context) error
}

// Abilities are those of the surface that send nothing. What it lacks is nil.
type Abilities struct {
	Downloads ui.Downloads
	Exporter  ui.Exporter
	Desk      ui.Desk
}

// A Page is what a task knows of the page that it is on. It is lost with the page.
type Page struct {
	// ID stands for the surface.
	ID         string
	URL, Title string
	Document   int64
	Form       Form
	// SecretFields are those that a secret was entered in, whatever they made of it.
	SecretFields []ui.ID
	// Toast is the passing message that showed the success conditions in ToastShowed.
	Toast       []ui.ID
	ToastShowed []string

	// Deeds are the latest steps that acted on it, and Saved the last download that was put in its place.
	Deeds Deeds
	Saved string
	// ActedAt is when the latest step that acted began to.
	ActedAt time.Time

	// activeAt is when the last action ended, or a load was last seen under way.
	activeAt time.Time
	pixels   Pixels
	ahead    lookAhead
}

// A Driver holds a task's surface.
type Driver struct {
	Means Means
	Page  Page
	Can   Abilities
	// Lenses are those of the loops that the task is in, from the outside in.
	Lenses []Lens
	Errors PageErrors

	plan      *plan.Plan
	log       *progress.Log
	surface   ui.Surface
	navigator ui.Navigator
	traffic   ui.Traffic
	resender  ui.Resender
	fence     ui.Fence
	dialogs   ui.Dialogs
	sweeper   ui.Sweeper
	faults    ui.Faults
}

// New returns a driver that has no surface yet.
func New(p *plan.Plan, log *progress.Log) *Driver {
	d := &Driver{plan: p, log: log}
	d.Page.Deeds.driver, d.Errors.driver = d, d
	return d
}

// Use makes a surface the one that is driven.
func (d *Driver) Use(surface ui.Surface) {
	if surface == d.surface {
		return
	}
	d.surface, d.Page = surface, Page{ID: rand.Text()[:8]}
	d.Can.Downloads, _ = surface.(ui.Downloads)
	d.Can.Exporter, _ = surface.(ui.Exporter)
	d.Can.Desk, _ = surface.(ui.Desk)
	d.navigator, _ = surface.(ui.Navigator)
	d.traffic, _ = surface.(ui.Traffic)
	d.Page.Deeds.driver = d
	d.resender, _ = surface.(ui.Resender)
	d.fence, _ = surface.(ui.Fence)
	d.dialogs, _ = surface.(ui.Dialogs)
	d.sweeper, _ = surface.(ui.Sweeper)
	d.faults, _ = surface.(ui.Faults)
}

// AnswerUnused is as in [ui.Announcer], and false where that cannot be known.
func (d *Driver) AnswerUnused() bool {
	announcer, ok := d.surface.(ui.Announcer)
	return ok && announcer.AnswerUnused()
}

// Enter makes the surface show a window, and those that its program opens from then on.
func (d *Driver) Enter(desk ui.Desk, program string) {
	d.Use(desk)
	d.Page.activeAt = time.Now()
	d.log.Update(func(p *progress.Progress) {
		p.Desk.On, p.Desk.Place, p.Route = true, desk.Place(), progress.Route{Stuck: true}
		if program != "" {
			p.Desk.Programs = append(slices.DeleteFunc(slices.Clone(p.Desk.Programs), func(old string) bool { return old == program }), program)
		}
	})
}

// OpenDesk returns the desktop, at the task's place.
func (d *Driver) OpenDesk(ctx context.Context) (ui.Desk, Continuity, error) {
	if d.Means.Desk == nil {
		return nil, Lost, stop.New(api.NotActionable, "this kind of task cannot use the desktop; run the contract with `errand run`").WithoutDigest()
	}
	desk, continuity, err := d.Means.Desk(ctx, d.log.Progress().Desk.Place)
	return desk, continuity, notOpened(err)
}

// OpenPage makes the browser's page the surface.
func (d *Driver) OpenPage(ctx context.Context) (Continuity, error) {
	surface, continuity, err := d.Means.Open(ctx)
	if err == nil {
		url := d.Page.URL
		d.Use(surface)
		if d.Page.URL = url; continuity != Kept || !d.log.Progress().Started() {
			d.Errors.ignore()
		}
	}
	return continuity, notOpened(err)
}

// notOpened is the error of a browser or a desktop that cannot be had, which says itself what to do.
func notOpened(err error) error {
	if err == nil || stop.Understood(err) {
		return err
	}
	return stop.New(api.DriverLost, "%s", err).WithoutDigest()
}

// HasSurface reports whether there is anything to look at.
func (d *Driver) HasSurface() bool { return d.surface != nil }

// Observe is one plain look, outside any step.
func (d *Driver) Observe(ctx context.Context, q ui.Query) (*ui.Snapshot, error) {
	return d.surface.Observe(ctx, q)
}

// Fence works out the default scope, the first time, and hands the scope and the browser's settings to the surface.
// With release, it sends the request that was stopped, if the scope now allows it.
func (d *Driver) Fence(ctx context.Context, start string, release bool) error {
	here := d.Load().URL
	if !d.log.Progress().Started() {
		d.Page.URL = here
	}
	if d.plan.DefaultOrigins(start, here) {
		if err := d.log.SavePlan(); err != nil {
			return err
		}
	}
	if err := d.plan.ExpandOrigins(); err != nil {
		return err
	}
	if err := emulate(ctx, d, start); err != nil || d.fence == nil {
		return err
	}
	guard := func(ctx context.Context) error { return d.fence.Guard(ctx, d.plan.Scope.Allows, release) }
	if release {
		return d.forCaller(ctx, progress.Set, "release the request that was out of scope", guard)
	}
	return guard(ctx)
}

// Size gives a new page its viewport, before it shows anything.
func (d *Driver) Size(ctx context.Context, viewport string) error {
	width, height, err := contract.ParseViewport(viewport)
	if err != nil || d.navigator == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, AnswerTime)
	defer cancel()
	return d.navigator.Resize(ctx, width, height)
}

// Load is how the latest navigation went.
func (d *Driver) Load() ui.Load {
	if d.navigator == nil {
		return ui.Load{}
	}
	return d.navigator.Load()
}

// Tabs lists the task's tabs. A surface without any has none.
func (d *Driver) Tabs(ctx context.Context) ([]ui.Tab, error) {
	if d.navigator == nil {
		return nil, nil
	}
	return d.navigator.Tabs(ctx)
}

// Navigates reports whether the surface has addresses and tabs.
func (d *Driver) Navigates() bool { return d.navigator != nil }

// Place names the tab or the window, if another process could find it again.
func (d *Driver) Place() (string, bool) {
	placed, ok := d.surface.(interface{ Place() string })
	if !ok {
		return "", false
	}
	return placed.Place(), true
}

// GatherNotes passes on what the surface has to tell the caller.
func (d *Driver) GatherNotes() {
	if surface, ok := d.surface.(interface{ Notes() []string }); ok {
		for _, text := range surface.Notes() {
			d.log.Note(text)
		}
	}
}

// Writer describes nodes without their secrets.
func (d *Driver) Writer() outline.Writer { return outline.Writer{Mask: d.plan.Secrets.Mask} }

// clear asks for leave before the first thing that cannot be taken back. The
// synced record that follows has it on disk. It may be called on any goroutine.
func (d *Driver) clear(ask func() error) error {
	if ask == nil || d.log.Progress().Cleared {
		return nil
	}
	if err := ask(); err != nil {
		return stop.New(api.CallerGone, "%s", err).WithoutDigest()
	}
	d.log.Update(func(p *progress.Progress) { p.Cleared = true })
	return nil
}
