package operation

import (
	"context"
	"errors"
	"fmt"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/ui"
)

// mayConfirm reports whether a click's `dialog: accept` also holds for a question that the page draws itself.
// It does not if a later step could be the caller's own answer, which would then act on something else.
func (s Step) mayConfirm() bool {
	d := s.Spec.Dialog
	if s.Spec.Op != contract.Click || d == nil || !d.Accept || d.Text != nil || !s.Spec.Effect.BeyondLocal() ||
		s.Resolver.Coping == nil || !s.Move.Listed || s.Spec.Target.Exact || len(s.Plan.Contract.Whenever) > 0 {
		return false
	}
	for _, later := range s.Plan.Contract.Steps[s.Move.Cursor.Index()+1:] {
		switch later.Op {
		case contract.Goto, contract.Reload:
			return true
		case contract.Wait, contract.Read, contract.Screenshot, contract.Logs:
		default:
			return false
		}
	}
	return true
}

// clickAndConfirm clicks, and says yes if all that came of it is a question. Both are one attempt, so neither is repeated.
func clickAndConfirm(ctx context.Context, s Step, search *resolve.Search) error {
	clicked, receipt, err := s.Act(ctx, func() (drive.Found, ui.Action, error) {
		f, err := s.Resolver.Find(ctx, search)
		return f, ui.Action{Kind: ui.Click}, err
	})
	open := func() bool { return s.Driver.AnswerUnused() && s.Driver.Page.Deeds.Silent(s.Attempt()) }
	if err != nil || !receipt.Reached || !open() {
		return err
	}
	s.Restart()
	q := drive.QueryFor(s.Spec.Expect)
	q.Controls, q.IDs = true, append(q.IDs, clicked.Node.ID)
	yes, _, err := s.Act(ctx, func() (f drive.Found, _ ui.Action, err error) {
		v, err := s.Settle(ctx, q)
		if err != nil {
			return f, ui.Action{}, err
		}
		if v.Settled && v.Document == clicked.View.Document && open() && (len(s.Spec.Expect) == 0 || !s.Holds(v, s.Spec.Expect)) {
			f = drive.Found{Node: cope.Assent(v.Snapshot, clicked.Node), View: v, Loose: true, Named: clicked.Node.Title()}
		}
		if f.Node == nil {
			err = drive.ErrAlready
		}
		return f, ui.Action{Kind: ui.Click}, err
	})
	if errors.Is(err, drive.ErrAlready) {
		return nil
	} else if err == nil {
		s.Note(fmt.Sprintf("step %s: accepted the page's own dialog with %s", s.Label(), s.Writer().Name(yes.Node)))
	}
	return err
}
