package chrome

import (
	"context"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
)

type dialog struct {
	Type, Message, DefaultPrompt string

	tab  *tab
	wire string
}

// dialogOpened answers the dialog that the step announced, closes an alert, and keeps any other for the caller.
func (s *Session) dialogOpened(t *tab, wire string, d dialog) {
	d.tab, d.wire = t, wire
	if d.Type == "beforeunload" {
		d.Message = "Leave this page? Changes may not be saved."
	}
	switch {
	case s.person, s.scripted:
		s.dialog = &d
	case d.Type == "alert":
		s.note(fmt.Sprintf("closed an alert: %q", d.Message))
		s.sendAnswer(&d, contract.Dialog{Accept: true})
	case d.Type == "beforeunload" && s.leaving > 0 && s.step <= s.leaving:
		s.sendAnswer(&d, contract.Dialog{Accept: true})
	case s.answer != nil:
		s.sendAnswer(&d, *s.answer)
		s.answer = nil // one announcement answers one dialog
	default:
		s.dialog = &d
	}
}

func (s *Session) sendAnswer(d *dialog, answer contract.Dialog) *cdp.Call {
	params := cdp.Params{"accept": answer.Accept, "promptText": d.DefaultPrompt}
	if answer.Text != nil {
		params["promptText"] = *answer.Text
	}
	if d.Type == "beforeunload" && answer.Accept {
		d.tab.main().asked = time.Now()
	}
	return s.conn.Send(d.wire, "Page.handleJavaScriptDialog", params)
}

// Answer implements ui.Dialogs. It does nothing if no dialog is open.
func (s *Session) Answer(ctx context.Context, answer contract.Dialog) error {
	var call *cdp.Call
	s.locked(func() {
		if s.dialog != nil {
			call, s.dialog = s.sendAnswer(s.dialog, answer), nil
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
