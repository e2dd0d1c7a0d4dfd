package truth_test

import (
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// submitted is a click with an effect, whose expect shows on a page at rest.
func submitted() truth.Step {
	return truth.Step{
		Spec: contract.Step{Op: contract.Click, Expect: []contract.Condition{{Text: new("Saved")}}}, Effect: contract.Submit,
		Attempt:    &progress.Attempt{Committed: true, Reached: true, Load: 1},
		SeesWrites: true, Load: ui.Load{Serial: 1}, Deed: truth.Deed{Meant: true},
		Account: truth.Account{Wrote: true, Taken: &ui.Write{Method: "POST", URL: "http://a.test/save", Status: 200}},
		Seen:    truth.Seen{Held: true, Anew: true, Holds: true}, Quiet: true, Settled: true,
	}
}

var unwritten truth.Account

func shows(notices ...ui.Notice) func(*truth.Step) {
	return func(s *truth.Step) { s.Seen.Notices = notices }
}

func TestJudge(t *testing.T) {
	for _, tt := range []struct {
		name    string
		change  func(*truth.Step)
		finding truth.Finding
		reason  api.Reason
	}{
		{"seen and answered", func(*truth.Step) {}, truth.Proved, ""},
		{"not seen yet", func(s *truth.Step) { s.Seen = truth.Seen{} }, truth.Wait, ""},
		{"never seen", func(s *truth.Step) { s.Seen, s.TimeUp = truth.Seen{}, true }, truth.Unknown, api.OutcomeUnknown},
		{"never seen, with no effect", func(s *truth.Step) { s.Seen, s.TimeUp, s.Effect, s.Account = truth.Seen{}, true, "", unwritten }, truth.Refuted, api.ExpectationFailed},
		{"its write is out", func(s *truth.Step) { s.Account.Waiting = "POST /save" }, truth.Wait, ""},
		{"its write stays out", func(s *truth.Step) { s.Account.Waiting, s.TimeUp = "POST /save", true }, truth.Unknown, api.OutcomeUnknown},
		{"its write fails", func(s *truth.Step) { s.Account.Failure = "POST /save failed" }, truth.Unknown, api.OutcomeUnknown},
		{"its write failed before", func(s *truth.Step) { s.Attempt.Failure = "POST /save got no answer" }, truth.Unknown, api.OutcomeUnknown},
		{"its write fails, with no effect declared", func(s *truth.Step) { s.Effect, s.Account.Failure = "", "POST /save failed" }, truth.Unknown, api.OutcomeUnknown},
		{"its write is yet to leave", func(s *truth.Step) { s.Account, s.Deferred = unwritten, true }, truth.Wait, ""},
		{"an error in the answer, and the change stays", func(s *truth.Step) { s.Account.Doubt = "an error" }, truth.Proved, ""},
		{"an error in the answer, and the change goes", func(s *truth.Step) { s.Account.Doubt, s.Seen.Holds = "an error", false }, truth.Unknown, api.OutcomeUnknown},
		{"a brief toast", func(s *truth.Step) { s.Seen.Holds = false }, truth.Proved, ""},
		{"a new error message", shows(ui.Notice{Text: "The name could not be saved"}), truth.Unknown, api.OutcomeUnknown},
		{"a new invalid field", shows(ui.Notice{Text: "invalid", Field: "Name", Bad: true}), truth.Unknown, api.OutcomeUnknown},
		{"a field that was cleared for the next entry", shows(ui.Notice{Text: "invalid", Field: "Name", Bad: true, Empty: true}), truth.Proved, ""},
		{"good news in an alert", shows(ui.Notice{Text: "Imported 7 rows, 0 failed", Alert: true}), truth.Proved, ""},
		{"a warning about what comes next", shows(ui.Notice{Text: "This cannot be undone", Bad: true}), truth.Proved, ""},
		{"advice on the next page", shows(ui.Notice{Text: "You must verify your email", Mild: true}), truth.Proved, ""},
		{"a rule in an alert", shows(ui.Notice{Text: "The name must be shorter", Alert: true}), truth.Unknown, api.OutcomeUnknown},
		{"a failure in a warning", shows(ui.Notice{Text: "The note cannot be saved", Mild: true}), truth.Unknown, api.OutcomeUnknown},
		{"a rejection", shows(ui.Notice{Text: "Request rejected"}), truth.Unknown, api.OutcomeUnknown},
		{"a rejection, after Reject", func(s *truth.Step) {
			s.Before.Control, s.Seen.Notices = "Reject", []ui.Notice{{Text: "Request rejected", Alert: true}}
		}, truth.Proved, ""},
		{"an error's word in the entered value", func(s *truth.Step) {
			s.Deed.Values, s.Seen.Notices = []string{"Login failed"}, []ui.Notice{{Text: "Ticket Login failed is open", Alert: true}}
		}, truth.Proved, ""},
		{"any alert, beside an expect that held before", func(s *truth.Step) {
			s.Attempt.Before, s.Seen.Notices = []string{"old"}, []ui.Notice{{Text: "That name belongs to Bo", Alert: true}}
		}, truth.Unknown, api.OutcomeUnknown},
		{"the refusal that the step expects", func(s *truth.Step) {
			s.Spec.Expect[0].Text, s.Account = new("Wrong password"), truth.Account{Wrote: true, Failure: "POST /in was answered with HTTP 401", Refused: true}
		}, truth.Proved, ""},
		{"a form that the browser held back", func(s *truth.Step) {
			s.Spec.Expect, s.Account, s.Seen = nil, unwritten, truth.Seen{Changed: true, Notices: []ui.Notice{{Field: "Phone", Empty: true, Unsent: true}}}
		}, truth.Unknown, api.OutcomeUnknown},
		{"a form that leads to a sign-in", func(s *truth.Step) {
			s.Spec.Expect, s.Account.Form, s.Seen.SignIn = nil, s.Account.Taken, true
		}, truth.Unknown, api.OutcomeUnknown},
		{"signing out", func(s *truth.Step) {
			s.Spec.Expect, s.Account.Form, s.Seen.SignIn, s.Before.Control = nil, s.Account.Taken, true, "Sign out"
		}, truth.Proved, ""},
		{"no expect, and a write", func(s *truth.Step) { s.Spec.Expect = nil }, truth.Proved, ""},
		{"no expect, and a change", func(s *truth.Step) { s.Spec.Expect, s.Account, s.Seen.Changed = nil, unwritten, true }, truth.Proved, ""},
		{"no expect, and nothing else", func(s *truth.Step) { s.Spec.Expect, s.Account, s.TimeUp = nil, unwritten, true }, truth.Unknown, api.OutcomeUnknown},
		{"nobody watched its requests", func(s *truth.Step) { s.Attempt.Blind = true }, truth.Unknown, api.OutcomeUnknown},
		{"nobody could have", func(s *truth.Step) { s.Attempt.Blind, s.SeesWrites, s.Account = true, false, unwritten }, truth.Proved, ""},
		{"not seen to arrive, and no expect", func(s *truth.Step) { s.Attempt.Reached, s.Spec.Expect = false, nil }, truth.Unknown, api.OutcomeUnknown},
		{"the next page fails", func(s *truth.Step) { s.Load = ui.Load{Serial: 2, Failure: "net::ERR_FAILED"} }, truth.Unknown, api.OutcomeUnknown},
		{"a link's page fails", func(s *truth.Step) {
			s.Effect, s.Account, s.Load = "", unwritten, ui.Load{Serial: 2, Failure: "net::ERR_FAILED"}
		}, truth.Refuted, api.NavigationFailed},
		{"a 404 that was expected", func(s *truth.Step) { s.Effect, s.Account, s.Load = "", unwritten, ui.Load{Serial: 2, Status: 404} }, truth.Proved, ""},
		{"a link's page never comes", func(s *truth.Step) { s.Effect, s.Account, s.Loading, s.TimeUp = "", unwritten, true, true }, truth.NotLoaded, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := submitted()
			tt.change(&s)
			if v := s.Judge(); v.Finding != tt.finding || (v.Stop == nil) != (tt.reason == "") || (v.Stop != nil && v.Stop.Reason != tt.reason) {
				t.Errorf("got %d with %v, want %d with %q", v.Finding, v.Stop, tt.finding, tt.reason)
			}
		})
	}
}

func TestADebounceOutlastsTheStepsTime(t *testing.T) {
	s := submitted()
	s.Account, s.Deferred, s.TimeUp = unwritten, true, true
	if v := s.Review(true, true); v.Finding != truth.Wait {
		t.Errorf("got %d", v.Finding)
	}
}

func TestOldEvidenceProvesNoEffect(t *testing.T) {
	for _, tt := range []struct {
		name     string
		change   func(*truth.Step)
		evidence string
		seen     bool
	}{
		{"the same", func(*truth.Step) {}, "old", false},
		{"new", func(*truth.Step) {}, "new", true},
		{"new, on a page that nobody watched", func(s *truth.Step) { s.Attempt.Blind = true }, "new", false},
		{"written again by a countdown", func(*truth.Step) {}, ui.Ambient, false},
		{"the same, with a write", func(s *truth.Step) { s.Effect, s.Account.Wrote = "", true }, "old", false},
		{"the same, with a write of what was entered", func(s *truth.Step) { s.Account.Carried = true }, "old", true},
		{"the same, for a step without an effect", func(s *truth.Step) { s.Effect = "" }, "old", true},
	} {
		s := submitted()
		s.Attempt.Before, s.Account, s.Seen = []string{"old"}, unwritten, truth.Seen{}
		tt.change(&s)
		s.SeeExpect(match.Verdict{Holds: true}, []string{tt.evidence})
		if seen := s.Judge().Finding == truth.Proved; seen != tt.seen {
			t.Errorf("%s: seen is %t", tt.name, seen)
		}
	}
}

func TestInterrupted(t *testing.T) {
	visit := progress.Move{Step: contract.Step{Op: contract.Goto}}
	for _, tt := range []struct {
		name       string
		from, to   api.Reason
		attempt    *progress.Attempt
		withdrawal bool
	}{
		{"nothing was sent", api.DriverLost, api.DriverLost, nil, false},
		{"a click arrived", api.DriverLost, api.DriverLost, &progress.Attempt{Committed: true, Reached: true}, false},
		{"a click may have", api.DriverLost, api.OutcomeUnknown, &progress.Attempt{Committed: true}, false},
		{"an effect arrived", api.InternalError, api.OutcomeUnknown, &progress.Attempt{Committed: true, Reached: true, Effect: contract.Pay}, false},
		{"a page did not load", api.NavigationFailed, api.NavigationFailed, &progress.Attempt{Move: visit}, true},
	} {
		s := stop.New(tt.from, "it broke")
		if withdrawal := truth.Interrupted(s, tt.attempt); withdrawal != tt.withdrawal || s.Reason != tt.to {
			t.Errorf("%s: got %s, and withdrawal is %t", tt.name, s.Reason, withdrawal)
		}
	}
}
