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
		SeesWrites: true, Writes: []ui.Write{{Method: "POST", URL: "http://a.test/save", Status: 200}}, Load: ui.Load{Serial: 1},
		Quiet: true, Settled: true, Expected: true,
	}
}

func TestJudge(t *testing.T) {
	for _, tt := range []struct {
		name    string
		change  func(*truth.Step)
		finding truth.Finding
		reason  api.Reason
	}{
		{"seen and answered", func(*truth.Step) {}, truth.Proved, ""},
		{"not seen yet", func(s *truth.Step) { s.Expected = false }, truth.Wait, ""},
		{"never seen", func(s *truth.Step) { s.Expected, s.TimeUp = false, true }, truth.Unknown, api.OutcomeUnknown},
		{"never seen, with no effect", func(s *truth.Step) { s.Expected, s.TimeUp, s.Effect, s.Writes = false, true, "", nil }, truth.Refuted, api.ExpectationFailed},
		{"its write is out", func(s *truth.Step) { s.Writes[0] = ui.Write{Pending: true} }, truth.Wait, ""},
		{"its write stays out", func(s *truth.Step) { s.Writes[0], s.TimeUp = ui.Write{Pending: true}, true }, truth.Unknown, api.OutcomeUnknown},
		{"its write fails", func(s *truth.Step) { s.Writes[0].Status = 500 }, truth.Unknown, api.OutcomeUnknown},
		{"its write failed before", func(s *truth.Step) { s.Attempt.Failure = "POST /save got no answer" }, truth.Unknown, api.OutcomeUnknown},
		{"nobody watched its requests", func(s *truth.Step) { s.Attempt.Blind = true }, truth.Unknown, api.OutcomeUnknown},
		{"nobody could have", func(s *truth.Step) { s.Attempt.Blind, s.SeesWrites, s.Writes = true, false, nil }, truth.Proved, ""},
		{"not seen to arrive, and no expect", func(s *truth.Step) { s.Attempt.Reached, s.Spec.Expect = false, nil }, truth.Unknown, api.OutcomeUnknown},
		{"the next page fails", func(s *truth.Step) { s.Load = ui.Load{Serial: 2, Failure: "net::ERR_FAILED"} }, truth.Unknown, api.OutcomeUnknown},
		{"a link's page fails", func(s *truth.Step) {
			s.Effect, s.Writes, s.Load = "", nil, ui.Load{Serial: 2, Failure: "net::ERR_FAILED"}
		}, truth.Refuted, api.NavigationFailed},
		{"a 404 that was expected", func(s *truth.Step) { s.Effect, s.Writes, s.Load = "", nil, ui.Load{Serial: 2, Status: 404} }, truth.Proved, ""},
		{"a link's page never comes", func(s *truth.Step) { s.Effect, s.Writes, s.Loading, s.TimeUp = "", nil, true, true }, truth.NotLoaded, ""},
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
		{"the same, for a step without an effect", func(s *truth.Step) { s.Effect = "" }, "old", true},
	} {
		s := submitted()
		s.Attempt.Before, s.Writes = []string{"old"}, nil
		tt.change(&s)
		if seen, _ := s.Expectation(match.Verdict{Holds: true}, []string{tt.evidence}); seen != tt.seen {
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
