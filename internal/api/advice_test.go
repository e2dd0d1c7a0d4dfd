package api_test

import (
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

func TestEachDoorWordsARemedyItsOwnWay(t *testing.T) {
	advice := api.Advice{Cause: `no button "git push --steps"`, First: "check, then", Remedies: []api.Remedy{
		{Purpose: "to look again"}, {With: api.ArgInput, Key: "code", Value: "…"}, {With: api.ArgOrigin, Value: "https://a.test"}, {With: api.ArgSteps, And: api.ArgRest},
	}}
	for want, words := range map[string]api.Wording{
		`no button "git push --steps"; check, then resume to look again, with --input code=…, with --allow-origin https://a.test, or with --steps and --rest`:       api.Flags,
		"no button \"git push --steps\"; check, then resume to look again, with `inputs` {code: …}, with `allow_origin` https://a.test, or with `steps` and `rest`": api.ToolArguments,
	} {
		if got := advice.Message(words); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
