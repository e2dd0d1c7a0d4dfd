package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// OpenDesk returns the desktop, for the task alone, at a place that ui.Desk.Place gave.
// With Lost, that program has ended, and the surface shows an empty screen.
type OpenDesk func(ctx context.Context, place string) (ui.Desk, Page, error)

// DeskProgress is where a task is on the desktop.
type DeskProgress struct {
	// On is set while the task is there, and not in the browser.
	On    bool   `json:"on,omitempty"`
	Place string `json:"place,omitempty"`
	// Programs lists those that it has been allowed into, the latest last.
	Programs []string `json:"programs,omitempty"`
}

// launchTime is the least that a program has to show its first window.
const launchTime = 30 * time.Second

// OnDesktop reports whether the task's next step begins in a program's window.
func (t *Task) OnDesktop() bool {
	return t.progress.Desk.On || (!t.progress.Started && t.plan.Contract.Desktop != nil)
}

// namedPlaces lists where the contract as first given leads, which later steps cannot add to.
func namedPlaces(c *contract.Contract) (places []contract.Place) {
	for _, place := range c.Places() {
		if place.OnDesktop() {
			places = append(places, withoutArguments(place))
		}
	}
	return places
}

func withoutArguments(p contract.Place) contract.Place {
	p.Launch = p.Launch[:min(1, len(p.Launch))]
	return p
}

// input is lookup, without what was read: nothing on a screen may widen the scope.
func (t *Task) input(name string) (string, bool) {
	if _, read := t.plan.Outputs[name]; read {
		return "", false
	}
	return t.lookup(name)
}

func (r *run) allowProgram(path string, launch bool) error {
	place := withoutArguments(*r.move.Step.Place)
	_, err := place.Expand(r.input)
	named := err == nil && slices.ContainsFunc(r.plan.Places, func(p contract.Place) bool { return p.String() == place.String() })
	return r.scope.CheckProgram(path, launch, named || (!launch && slices.Contains(r.progress.Desk.Programs, path)))
}

func (t *Task) openDesk(ctx context.Context) (ui.Desk, Page, error) {
	if t.stage.Desk == nil {
		return nil, Lost, &halt{reason: api.NotActionable, mute: true, message: "this kind of task cannot use the desktop; run the contract with `errand run`"}
	}
	return t.stage.Desk(ctx, t.progress.Desk.Place)
}

func (t *Task) use(surface ui.Surface) {
	if surface != t.surface {
		t.page = pageMemory{}
	}
	t.surface, t.broken = surface, false
}

// enterDesktop is enter, for a task that begins or goes on in a program's window.
func (t *Task) enterDesktop(ctx context.Context, repair api.Repair) error {
	t.update(func(p *Progress) { p.Desk.On = true })
	desk, page, err := t.openDesk(ctx)
	if err != nil {
		return err
	}
	t.use(desk)
	if err := t.fence(ctx, "", repair); err != nil {
		return err
	}
	// The user's cap may have changed since.
	if programs := t.progress.Desk.Programs; len(programs) > 0 && page != Lost {
		if err := t.scope.Cap.CheckProgram(programs[len(programs)-1], false); err != nil {
			return err
		}
	}
	if page == Lost || t.progress.Astray {
		err = t.outlive(ctx, repair)
	} else if t.progress.Pending != nil {
		err = t.settle(ctx, repair.Outcome == api.OutcomeDone, page == Revived)
	}
	if err != nil || t.progress.Started {
		return err
	}
	return t.step(ctx, Move{Step: contract.Step{Op: contract.SwitchTo, Place: t.plan.Contract.Desktop, Timeout: t.startTime()}, Label: startLabel})
}

// outlive is for a task whose program ended while it was not watching. It is never launched again unasked.
func (t *Task) outlive(ctx context.Context, repair api.Repair) error {
	vouched := repair.Outcome == api.OutcomeDone
	t.update(func(p *Progress) {
		if p.Astray = true; p.Pending != nil && !p.Pending.Once {
			p.Pending = nil
		}
	})
	if p := t.progress.Pending; p != nil {
		r, err := t.resumed(true)
		if err == nil && !vouched && (len(p.Before) > 0 || !t.shows(ctx, r.step.Expect)) {
			err = &halt{reason: api.OutcomeUnknown, mute: true, message: fmt.Sprintf("%s was sent, and its program has since ended; %s", r.step, wayOnUnknown)}
		}
		if err != nil {
			return r.blame(err)
		}
		r.passed("settled after its program had ended")
		if err := r.complete(ctx, true); err != nil {
			return err
		}
	}
	steps := t.plan.Contract.Steps
	success, _ := contract.ExpandAll(t.plan.Contract.Success, t.lookup) // a missing input shows nothing
	switch rest := steps[t.progress.Done:]; {
	case !t.progress.Started, len(rest) > 0 && rest[0].Op == contract.SwitchTo:
	// On an empty screen everything is absent, so more than that must speak for the task.
	case len(rest) == 0 && len(steps) > 0 && t.progress.Reason != api.SuccessNotMet && (vouched || len(steps[len(steps)-1].Expect) > 0):
	case len(rest) == 0 && t.shows(ctx, success):
	default:
		return &halt{reason: api.DriverLost, mute: true, message: fmt.Sprintf(
			"the program has ended; the first %d steps are done, and nothing else was sent; resume with --steps that begin with switch_to, and --rest", t.progress.Done)}
	}
	t.update(func(p *Progress) { p.Astray = false })
	return nil
}

// switchTo is switch_to, and a desktop start.
func (r *run) switchTo(ctx context.Context) error {
	if desk, ok := r.surface.(ui.Desk); !r.move.isStart() && (!ok || desk.Program() != "") {
		// The stop conditions are checked where the task still is.
		if _, err := r.ready(ctx); err != nil {
			return err
		}
	}
	if err := r.allowEffect(r.step.Effect, r.step.String()); err != nil {
		return err
	}
	if !r.step.Place.OnDesktop() {
		return r.toBrowser(ctx)
	}
	desk, _, err := r.openDesk(ctx)
	if r.restart(); err != nil {
		return err
	}
	if r.step.Place.Launch != nil {
		return r.launch(ctx, desk)
	}
	return r.toWindow(ctx, desk)
}

// toBrowser goes on as a goto, unless the task's page is already there, perhaps half filled in.
func (r *run) toBrowser(ctx context.Context) error {
	address, err := policy.Resolve("", r.step.Place.URL)
	if err != nil {
		return &halt{reason: api.NavigationFailed, message: err.Error() + "; resume with --steps"}
	}
	if !r.scope.Allows(address) {
		return &ui.OutOfScope{URL: address}
	}
	if err := r.allowSecrets(r.step.Place.URL, address); err != nil {
		return err
	}
	surface, _, err := r.stage.Open(ctx)
	if err != nil {
		return err
	}
	r.use(surface)
	r.update(func(p *Progress) { p.Desk.On, p.Way = false, Way{Stuck: true} })
	if r.restart(); r.fence(ctx, "", api.Repair{}) != nil {
		return &ui.Lost{Why: "the browser does not answer"}
	}
	if r.load().URL == address {
		r.passed("the page was already open")
		return nil
	}
	r.move.Step.Op, r.move.Step.Arg, r.move.Step.Place = contract.Goto, r.move.Step.Place.URL, nil
	r.step.Op, r.step.Arg, r.step.Place = contract.Goto, address, nil
	return r.moveBy(ctx, view{}, func(ctx context.Context, nav ui.Navigator) error { return nav.Navigate(ctx, contract.Goto, address) })
}

// arrive records that the task is now in a program.
func (r *run) arrive(desk ui.Desk, program string) {
	r.use(desk)
	r.page.activeAt = time.Now()
	r.update(func(p *Progress) {
		p.Desk.On, p.Desk.Place, p.Way = true, desk.Place(), Way{Stuck: true}
		if program != "" {
			p.Desk.Programs = append(slices.DeleteFunc(slices.Clone(p.Desk.Programs), func(old string) bool { return old == program }), program)
		}
	})
}

func (r *run) launch(ctx context.Context, desk ui.Desk) error {
	argv := r.step.Place.Launch
	path, err := policy.FindProgram(argv[0], r.plan.Dir, r.scope.Cap.Path)
	if err != nil {
		return &halt{reason: api.NavigationFailed, mute: true, message: err.Error() + "; then resume"}
	}
	if err := cmpErr(r.allowProgram(path, true), r.allowSecrets(strings.Join(argv, " "), contract.ProgramURL(path))); err != nil {
		return err
	}
	command := ui.Command{Path: path, Args: argv, Dir: r.plan.Dir, Withheld: slices.Clone(r.scope.Cap.Keys)}
	for _, input := range r.plan.Contract.Inputs {
		command.Withheld = append(command.Withheld, input.Env)
	}
	was := r.progress.Desk
	// Should errand die now, the task must not be taken for one that is still in the browser, or in its last program.
	r.update(func(p *Progress) { p.Desk.On, p.Desk.Place = true, "" })
	err = r.commit(ctx, view{}, "launch", func(ctx context.Context) (bool, error) { return true, desk.Launch(ctx, command) })
	if !r.sent {
		r.update(func(p *Progress) { p.Desk = was })
		return notEntered(err)
	}
	r.arrive(desk, path)
	return cmpErr(err, r.record(api.Event{Kind: api.EventNote, Step: r.label(), Text: "launched " + path}, true))
}

func notEntered(err error) error {
	if refusal := (*ui.NotReady)(nil); errors.As(err, &refusal) {
		return &halt{reason: api.NavigationFailed, mute: true, message: refusal.Why + "; then resume, with --outcome not-done if a launch is to be repeated"}
	}
	return err
}

// enterLaunched waits for the first window of what the step launched.
func (r *run) enterLaunched(ctx context.Context) error {
	desk, ok := r.surface.(ui.Desk)
	if !ok || r.step.Place == nil || r.step.Place.Launch == nil || desk.Program() != "" {
		return nil
	}
	limit := max(r.step.Limit(), launchTime)
	for r.deadline = time.Now().Add(limit); ; {
		w, err := desk.Launched(ctx)
		if err == nil && w != nil {
			if err = desk.Enter(ctx, *w); err == nil {
				r.arrive(desk, "")
				r.found = windowText(*w)
				r.passed("its window is open")
				return nil
			}
		}
		if err != nil {
			return notEntered(err)
		}
		if err := r.wait(ctx); errors.Is(err, errTimeout) {
			return &halt{reason: api.NavigationFailed, mute: true, message: fmt.Sprintf(
				"%s showed no new window within %s; resume to wait longer, or if it used one that was open, with --steps that switch_to that window", r.step.Place.Launch[0], limit)}
		} else if err != nil {
			return err
		}
	}
}

func (r *run) toWindow(ctx context.Context, desk ui.Desk) error {
	place := r.step.Place
	for {
		windows, err := desk.Windows(ctx)
		if err != nil {
			return err
		}
		fits := WindowsCalled(windows, *place)
		var allowed []ui.Window
		for _, w := range fits {
			if err = r.allowProgram(w.Program, false); err == nil || w.Program == "" { // entering it tells why it has no program
				allowed = append(allowed, w)
			}
		}
		switch {
		case len(allowed) > 1:
			return &halt{reason: api.AmbiguousTarget, mute: true, message: fmt.Sprintf(
				"%q fits %d windows: %s; resume with --steps that switch_to one, by more of its title or by `process`", place.Window, len(allowed), WindowList(allowed))}
		case len(allowed) == 1:
			if err := desk.Enter(ctx, allowed[0]); err != nil {
				return notEntered(err)
			}
			r.arrive(desk, allowed[0].Program)
			r.found = windowText(allowed[0])
			return nil
		case len(fits) > 0:
			return err
		case !time.Now().Before(r.deadline):
			windows = slices.DeleteFunc(windows, func(w ui.Window) bool { return r.scope.Cap.CheckProgram(w.Program, false) != nil })
			return &halt{reason: api.TargetNotFound, mute: true, message: fmt.Sprintf(
				"no window has %q in its title; there are %s; resume when it is open, or with --steps that switch_to another", place.Window, WindowList(windows))}
		}
		if err := r.mayGoOn(ctx); err != nil {
			return err
		}
		waiting, cancel := context.WithDeadline(ctx, r.deadline)
		desk.Wait(waiting)
		cancel()
	}
}

// WindowsCalled returns the windows that a place fits, preferring a whole title to a part of one.
func WindowsCalled(windows []ui.Window, place contract.Place) []ui.Window {
	for _, fits := range []func(title, text string) bool{match.Same, match.Contains} {
		found := slices.DeleteFunc(slices.Clone(windows), func(w ui.Window) bool {
			return !fits(w.Title, place.Window) || (place.Process != 0 && w.PID != place.Process)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func windowText(w ui.Window) string {
	return fmt.Sprintf("%q (%s, process %d)", outline.Clip(w.Title, 60), filepath.Base(w.Program), w.PID)
}

// WindowList names some windows, for a message.
func WindowList(windows []ui.Window) string {
	if len(windows) == 0 {
		return "none"
	}
	var names []string
	for _, w := range windows[:min(len(windows), 6)] {
		names = append(names, windowText(w))
	}
	return strings.Join(names, ", ")
}

// closeWindow is close_window. The program may answer with a question, which the next steps can see.
func (r *run) closeWindow(ctx context.Context) error {
	if _, ok := r.surface.(ui.Desk); !ok {
		return &halt{reason: api.NotActionable, message: "close_window is for a desktop program; resume with --steps that use close_tab"}
	}
	return r.actOn(ctx, nil, ui.Action{Kind: ui.Close})
}
