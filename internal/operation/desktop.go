package operation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// launchTime is the least that a program has to show its first window.
const launchTime = 30 * time.Second

func allowProgram(s Step, path string, launch bool) error {
	return s.Plan.Scope.CheckProgram(path, launch, s.Plan.Names(*s.Move.Step.Place) || (!launch && slices.Contains(s.Log.Progress().Desk.Programs, path)))
}

// switchTo is switch_to, and a desktop start.
func switchTo(ctx context.Context, s Step) error {
	if desk := s.Driver.Can.Desk; !s.Move.IsStart() && (desk == nil || desk.Program() != "") {
		// The stop conditions are checked where the task still is.
		if _, err := s.Ready(ctx); err != nil {
			return err
		}
	}
	if err := s.AllowEffect(s.Spec.Effect, s.Spec.String()); err != nil {
		return err
	}
	if !s.Spec.Place.OnDesktop() {
		return toBrowser(ctx, s)
	}
	desk, _, err := s.Driver.OpenDesk(ctx)
	if s.Restart(); err != nil {
		return err
	}
	if s.Spec.Place.Launch != nil {
		return launch(ctx, s, desk)
	}
	return toWindow(ctx, s, desk)
}

// toBrowser goes on as a goto, unless the task's page is already there, perhaps half filled in.
func toBrowser(ctx context.Context, s Step) error {
	address, err := allowedAddress(s, "", s.Spec.Place.URL)
	if err == nil {
		_, err = s.Driver.OpenPage(ctx)
	}
	if err != nil {
		return err
	}
	s.Log.Update(func(p *progress.Progress) { p.Desk.On, p.Route = false, progress.Route{Stuck: true} })
	s.Restart()
	if err := s.Driver.Fence(ctx, "", false); err != nil {
		return err
	}
	if s.Driver.Load().URL == address {
		s.Passed("the page was already open")
		return nil
	}
	s.Move.Step.Op, s.Move.Step.Arg, s.Move.Step.Place = contract.Goto, s.Move.Step.Place.URL, nil
	s.Spec.Op, s.Spec.Arg, s.Spec.Place = contract.Goto, address, nil
	return s.Command(ctx, drive.View{}, drive.Navigate(contract.Goto, address))
}

func launch(ctx context.Context, s Step, desk ui.Desk) error {
	argv, limits := s.Spec.Place.Launch, s.Plan.Scope.Cap
	path, err := policy.FindProgram(argv[0], s.Plan.Dir, limits.Path)
	if err != nil {
		return stop.New(api.NavigationFailed, "%s", err).After("then").Resume(stop.Again).WithoutDigest()
	}
	if err := cmp.Or(allowProgram(s, path, true), s.Plan.AllowSecrets(strings.Join(argv, " "), contract.ProgramURL(path))); err != nil {
		return err
	}
	command := ui.Command{Path: path, Args: argv, Dir: s.Plan.Dir, Withheld: slices.Clone(limits.Keys)}
	for _, input := range s.Plan.Contract.Inputs {
		command.Withheld = append(command.Withheld, input.Env)
	}
	was := s.Log.Progress().Desk
	// Should errand die now, the task must not be taken for one that is still in the browser, or in its last program.
	s.Log.Update(func(p *progress.Progress) { p.Desk.On, p.Desk.Place = true, "" })
	if err = s.Launch(ctx, desk, command); !s.Sent() {
		s.Log.Update(func(p *progress.Progress) { p.Desk = was })
		return notEntered(err)
	}
	s.Driver.Enter(desk, path)
	return cmp.Or(err, s.Log.Sync(api.Event{Kind: api.EventNote, Step: s.Label(), Text: "launched " + path}))
}

func notEntered(err error) error {
	if refusal, ok := errors.AsType[*ui.NotReady](err); ok {
		return stop.New(api.NavigationFailed, "%s", refusal.Why).After("then").Resume(stop.LookAgain, stop.NotDone.For("if a launch is to be repeated")).WithoutDigest()
	}
	return err
}

func enter(ctx context.Context, s Step, desk ui.Desk, w ui.Window, program string) error {
	if err := desk.Enter(ctx, w); err != nil {
		return notEntered(err)
	}
	s.Driver.Enter(desk, program)
	s.Found = outline.Window(w)
	return nil
}

// enterLaunched waits for the first window of what the step launched.
func enterLaunched(ctx context.Context, s Step) error {
	desk := s.Driver.Can.Desk
	if desk == nil || s.Spec.Place.Launch == nil || desk.Program() != "" {
		return nil
	}
	limit := max(s.Limit(), launchTime)
	s.EndIn(limit)
	err := s.Poll(ctx, "its window", func() (drive.Next, error) {
		w, err := desk.Launched(ctx)
		if err != nil || w == nil {
			return drive.Wait, notEntered(err)
		}
		if w.Adopted {
			if err := s.Plan.Scope.Cap.CheckProgram(w.Program, false); err != nil {
				return drive.End, err
			}
		}
		s.Passed("its window is open")
		return drive.End, enter(ctx, s, desk, *w, "")
	})
	if drive.TimedOut(err) {
		return stop.New(api.NavigationFailed, "%s showed no new window within %s", s.Spec.Place.Launch[0], limit).WithoutDigest().
			Resume(stop.Again.For("to wait longer"), stop.Steps.For("that switch_to that window, if it used one that was open"))
	}
	return err
}

func toWindow(ctx context.Context, s Step, desk ui.Desk) error {
	place := s.Spec.Place
	var windows, allowed []ui.Window
	err := s.PollOn(ctx, desk, "the window", func() (_ drive.Next, err error) {
		if windows, err = desk.Windows(ctx); err != nil {
			return drive.End, err
		}
		for _, w := range match.Windows(windows, *place) {
			if err = allowProgram(s, w.Program, false); err == nil || w.Program == "" { // entering it tells why it has no program
				allowed = append(allowed, w)
			}
		}
		if len(allowed) > 0 {
			return drive.End, nil
		}
		return drive.Wait, err
	})
	switch {
	case drive.TimedOut(err):
		windows = slices.DeleteFunc(windows, func(w ui.Window) bool { return s.Plan.Scope.Cap.CheckProgram(w.Program, false) != nil })
		return stop.New(api.TargetNotFound, "no window has %q in its title; there are %s", place.Window, outline.Windows(windows)).WithoutDigest().
			Resume(stop.Again.For("when it is open"), stop.Steps.For("that switch_to another"))
	case err != nil:
		return err
	case len(allowed) > 1:
		return stop.New(api.AmbiguousTarget, "%q fits %d windows: %s", place.Window, len(allowed), outline.Windows(allowed)).WithoutDigest().
			Resume(stop.Steps.For("that switch_to one, by more of its title or by `process`"))
	}
	return enter(ctx, s, desk, allowed[0], allowed[0].Program)
}

// closeWindow is close_window. The program may answer with a question, which the next steps can see.
func closeWindow(ctx context.Context, s Step) error {
	if s.Driver.Can.Desk == nil {
		return stop.New(api.NotActionable, "close_window is for a desktop program").Resume(stop.Steps.For("that use close_tab"))
	}
	return s.actOn(ctx, nil, ui.Action{Kind: ui.Close})
}
