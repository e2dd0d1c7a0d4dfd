package mcp

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

func TestTheSkillsExamples(t *testing.T) {
	h := newUser(t).connect()
	skill, err := os.ReadFile("../install/skill/SKILL.md")
	h.must(err)
	examples := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(string(skill), -1)
	wants := []struct {
		posts   []string
		outputs string
	}{
		{[]string{signedIn, "/tickets priority=High&subject=Printer+is+on+fire"}, `{}`},
		{[]string{"/cart item=Desk+lamp"}, `{}`},
		{nil, `{"orders":[{"Order":"17","State":"shipped"}]}`},
	}
	if len(examples) != len(wants) {
		t.Fatalf("the skill has %d examples, and this test knows %d", len(examples), len(wants))
	}
	for i, want := range wants {
		s := newSite(t)
		contract := strings.NewReplacer("http://127.0.0.1:3000", s.url, "/cart", "/cart?ask&banner").Replace(examples[i][1])
		if got := encode(h.result("run_task", args{"contract": contract}, "").Outputs); got != want.outputs {
			t.Errorf("example %d read %s, want %s", i+1, got, want.outputs)
		}
		s.wantPosts(want.posts...)
	}
	for _, reason := range []api.Reason{
		api.SuccessNotMet, api.DriverLost, api.JournalFailed, api.InputNeeded, api.AmbiguousTarget, api.TargetNotFound, api.NotActionable,
		api.ValueRejected, api.NavigationFailed, api.ExpectationFailed, api.OutcomeUnknown, api.DialogOpen, api.ModelUnavailable,
		api.EffectNotAllowed, api.Requested, api.CallerGone, api.UserTakeover, api.OutOfScope, api.StopCondition, api.NoProgress, api.BudgetSpent,
	} {
		if !strings.Contains(string(skill), "`"+string(reason)+"`") {
			t.Errorf("the skill does not say what to do for %s", reason)
		}
	}
}

func TestTheToolsExample(t *testing.T) {
	h, s := newUser(t).connect(), newSite(t)
	result := h.result("run_task", args{"contract": strings.ReplaceAll(example, "https://app.test", s.url)}, "")
	h.wantIn(encode(result.Outputs), `"rows":[{"Subject":`)
	s.wantPosts(signedIn, "/tickets priority=High&subject=Jam")
}
