package engine

import (
	"context"
	"errors"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resume"
	"github.com/errand-gui/errand/internal/ui"
)

// enter gets the task onto its page, and settles the step that was under way when it last stopped.
func (r *run) enter(ctx context.Context) error {
	if r.repair.Accept {
		r.driver.Page.Form.Accept()
	}
	if r.OnDesktop() {
		return r.enterDesktop(ctx)
	}
	was := r.log.Progress()
	start, err := r.plan.Start()
	if err != nil && !was.Started() {
		return err
	}
	page, err := r.driver.OpenPage(ctx)
	if err == nil {
		err = r.driver.Fence(ctx, start, len(r.repair.AllowOrigins) > 0 && !r.repair.HasSteps())
	}
	if viewport := r.plan.Contract.Browser.Viewport; err == nil && viewport != "" && r.plan.Options.CDP == "" && (!was.Started() || page == drive.Lost) {
		err = r.driver.Size(ctx, viewport)
	}
	if err == nil && was.Started() && (page == drive.Lost || was.Astray) {
		return recovery{r}.ofPage(ctx)
	}
	if err == nil && r.repair.Dialog != nil {
		err = r.driver.Answer(ctx, *r.repair.Dialog)
	}
	if err == nil && page != drive.Lost {
		err = r.settle(ctx, page == drive.Revived)
	}
	if err != nil || r.log.Progress().Started() {
		return err
	}
	r.log.CloseOpen(progress.Withdrawn)
	// Loading the start again in the user's own tab would lose what they entered.
	if load := r.driver.Load(); start == "" || (r.plan.Contract.Browser.Tab != "" && load.URL == start) {
		here := resume.Finished{Load: load, MaskedURL: r.plan.Secrets.Mask(load.URL)}
		r.log.Update(func(p *progress.Progress) { p.Cursor, p.Route = p.Cursor.Next(), here.From(p.Route, !load.Posted) })
		return nil
	}
	return r.start(ctx, contract.Step{Op: contract.Goto, Arg: r.plan.Contract.Start})
}

// enterDesktop is enter, for a task that begins or goes on in a program's window.
func (r *run) enterDesktop(ctx context.Context) error {
	r.log.Update(func(p *progress.Progress) { p.Desk.On = true })
	was := r.log.Progress()
	desk, page, err := r.driver.OpenDesk(ctx)
	if err != nil {
		return err
	}
	r.driver.Use(desk)
	err = r.driver.Fence(ctx, "", false)
	// The user's cap may have changed since.
	if programs := was.Desk.Programs; err == nil && len(programs) > 0 && page != drive.Lost {
		err = r.plan.Scope.Cap.CheckProgram(programs[len(programs)-1], false)
	}
	switch {
	case err != nil:
	case page == drive.Lost || was.Astray:
		err = recovery{r}.ofProgram(ctx)
	default:
		err = r.settle(ctx, page == drive.Revived)
	}
	if err != nil || r.log.Progress().Started() {
		return err
	}
	r.log.CloseOpen(progress.Withdrawn)
	return r.start(ctx, contract.Step{Op: contract.SwitchTo, Place: r.plan.Contract.Desktop})
}

func (r *run) start(ctx context.Context, step contract.Step) error {
	step.Timeout = r.plan.StartTime()
	return r.do(ctx, progress.Move{Step: step, Label: progress.StartLabel})
}

// vouched reports whether the caller stands for the open step. To accept a value is to stand for the step that entered it.
func (r *run) vouched() bool { return r.repair.Outcome == api.OutcomeDone || r.repair.Accept }

// resumed takes up the open step. With blind, nobody watched the page's requests for a time.
func (r *run) resumed(blind bool) (*step, error) {
	open := r.log.Open()
	r.log.Change(open.Last, func(record *progress.Record) { record.Blind = record.Blind || blind })
	s, missing := r.begin(open.Move, progress.Course)
	s.Resume(open)
	return s, missing
}

// settle finishes the open step, if there is one. It looks first, and acts only if the step may be repeated.
func (r *run) settle(ctx context.Context, blind bool) error {
	if open := r.log.Open(); open != nil && open.Script != nil && !r.vouched() {
		if settled, err := r.afterScript(ctx, blind); settled {
			return err
		}
		blind = blind || r.log.Open().Script != nil // what the page shows may be the script's doing
	}
	open := r.log.Open()
	if open == nil {
		return nil
	}
	if blind && resume.MayHaveWritten(open.Move.Step.Op) {
		r.log.Change(open.Last, func(record *progress.Record) { record.Class = progress.Commit })
	}
	s, err := r.resumed(blind)
	if err == nil {
		err = s.takeUp(ctx)
	}
	if err != nil {
		return s.blame(err)
	}
	if s.Move.Loose && r.repair.Dialog != nil {
		s.Move.Step.Dialog = r.repair.Dialog // for an export
	}
	return s.complete(ctx, true)
}

// takeUp does with a resumed step what package resume decides.
func (s *step) takeUp(ctx context.Context) error {
	state := resume.Open{Attempt: s.Attempt(), Reason: s.Log.Progress().Reason, Vouched: s.run.vouched()}
	if state.MayLeavePage() {
		before := s.Driver.Page.Document
		v, err := s.Rest(ctx, ui.Query{})
		if err != nil {
			return err
		}
		state.Attempt, state.LeftPage = s.Attempt(), v.Document != before
	}
	state.Load = s.Driver.Load()
	switch answer, stopped := state.Decide(); answer {
	case resume.Accept:
		s.Passed("the caller says that it was done")
		s.Deed().Vouch()
		return nil
	case resume.Verify:
		return s.verify(ctx)
	case resume.Ask:
		return stopped
	default:
		s.Retry(answer == resume.Reexamine)
		err := s.perform(ctx)
		if stopped != nil && errors.Is(err, drive.ErrNotAgain) {
			return stopped
		}
		return err
	}
}
