package drive

import (
	"context"
	"fmt"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/progress"
)

// Answer gives the caller's answer to the open dialog, once.
func (d *Driver) Answer(ctx context.Context, answer contract.Dialog) error {
	if d.dialogs == nil {
		return nil
	}
	if answer.Text != nil {
		text, err := d.plan.Text(*answer.Text)
		if err == nil {
			err = d.plan.AllowSecrets(text, d.Page.URL)
		}
		if err != nil {
			return err
		}
		answer.Text = &text
	}
	// The dialog may be that of an action which was taken as not done, and accepting it would do it after all.
	var withdrawn *progress.Attempt
	d.log.Ask(func(records progress.Records) { withdrawn = records.Latest(progress.Withdrawn) })
	if withdrawn != nil && answer.Accept && withdrawn.Committed && d.isNext(withdrawn.Move) {
		d.log.Close(withdrawn.ID, "", nil)
	}
	return d.forCaller(ctx, progress.Commit, fmt.Sprintf("answer the dialog: accept=%t", answer.Accept), func(ctx context.Context) error { return d.dialogs.Answer(ctx, answer) })
}

// isNext reports whether a move is still the one that the task is to do next.
func (d *Driver) isNext(move progress.Move) bool {
	steps, at := d.plan.Contract.Steps, d.log.Progress().Done()
	return move.Cursor.Index() == at && (!move.Listed || (at < len(steps) && plan.WithReferences(d.plan, steps[at]).String() == move.Step.String()))
}

// forCaller sends what a caller has asked for on resuming. It belongs to the step that stopped, if that has acted.
func (d *Driver) forCaller(ctx context.Context, class progress.Class, what string, send func(context.Context) error) error {
	if class == progress.Commit {
		if err := d.clear(d.Means.Clear); err != nil {
			return err
		}
	}
	now := d.log.Progress()
	record := progress.Record{Cursor: now.Cursor, By: progress.ByCaller, Class: class, What: what}
	if open := d.log.Open(); open != nil && now.Started() {
		record.Attempt = open.ID
	} else if class == progress.Commit {
		d.log.Update(func(p *progress.Progress) { p.Route.Stuck = true })
	}
	out := outgoing{class: class, send: func(ctx context.Context) (bool, error) { return true, send(ctx) }}
	_, err := d.transmit(ctx, d.log.Add(record), api.Event{Text: what}, out, max(contract.DefaultTimeout, AnswerTime))
	return err
}

// BeforeScript has the record of a script's action on disk before the script sends it.
// With restart, the writes from here on are the script's.
func (d *Driver) BeforeScript(record progress.Record, intent api.Event, restart bool) error {
	if restart && d.traffic != nil {
		d.traffic.BeginStep(nil, nil)
	}
	d.Page.Deeds.byScript()
	record.By, record.Control, intent.Kind = progress.ByScript, intent.Found, api.EventIntent
	d.log.Add(record)
	d.log.Update(func(p *progress.Progress) { p.Route.Stuck = true })
	return d.log.Sync(intent)
}
