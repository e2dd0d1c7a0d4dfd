package chrome

import (
	"context"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// dialogs answers what a page asks, or keeps the question for the caller.
type dialogs struct {
	session *Session
	answer  *contract.Dialog
	dialog  *dialog
	// alerts are those that were closed during this step.
	alerts []ui.Notice
}

type dialog struct {
	Type, Message, DefaultPrompt string

	tab  *tab
	wire string
}

// dialogOpened answers the dialog that the step announced, closes an alert, and keeps any other for the caller.
func (ds *dialogs) dialogOpened(t *tab, wire string, d dialog) {
	s := ds.session
	d.tab, d.wire = t, wire
	if d.Type == "beforeunload" {
		d.Message = "Leave this page? Changes may not be saved."
	}
	switch {
	case s.person, s.scripted:
		ds.dialog = &d
	case d.Type == "alert":
		s.note(fmt.Sprintf("closed an alert: %q", d.Message))
		ds.alerts = append(ds.alerts[max(0, len(ds.alerts)-8):], ui.Notice{Text: d.Message, Alert: true})
		ds.sendAnswer(&d, contract.Dialog{Accept: true})
	case d.Type == "beforeunload" && s.leaving > 0 && s.step <= s.leaving:
		ds.sendAnswer(&d, contract.Dialog{Accept: true})
	case ds.answer != nil:
		ds.sendAnswer(&d, *ds.answer)
		ds.answer = nil // one announcement answers one dialog
	default:
		ds.dialog = &d
	}
}

func (ds *dialogs) sendAnswer(d *dialog, answer contract.Dialog) *cdp.Call {
	params := cdp.Params{"accept": answer.Accept, "promptText": d.DefaultPrompt}
	if answer.Text != nil {
		params["promptText"] = *answer.Text
	}
	if d.Type == "beforeunload" && answer.Accept {
		d.tab.main().asked = time.Now()
	}
	return ds.session.conn.Send(d.wire, "Page.handleJavaScriptDialog", params)
}

// AnswerUnused implements ui.Announcer.
func (ds *dialogs) AnswerUnused() (unused bool) {
	ds.session.locked(func() { unused = ds.answer != nil })
	return unused
}

// Answer implements ui.Dialogs. It does nothing if no dialog is open.
func (ds *dialogs) Answer(ctx context.Context, answer contract.Dialog) error {
	s := ds.session
	var call *cdp.Call
	s.locked(func() {
		if ds.dialog != nil {
			call, ds.dialog = ds.sendAnswer(ds.dialog, answer), nil
		}
	})
	if call == nil {
		return nil
	}
	if err := s.await(ctx, call, nil, s.lost); err != nil {
		return err
	}
	// The page goes on from where it asked; what it then does must be seen before anyone looks.
	return ignoreMove(s.callTop(ctx, "lowerGuard", nil, nil))
}
