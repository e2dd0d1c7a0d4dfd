package drive

import (
	"testing"

	"github.com/errand-gui/errand/internal/contract"
)

func TestAClickOnlyOpenedAFormThatIsElsewhereAndSaved(t *testing.T) {
	for name, c := range map[string]struct {
		change func(click, fill, save *Deed)
		want   bool
	}{
		"as a rule":                   {func(_, _, _ *Deed) {}, true},
		"the field is on its page":    {func(_, fill, _ *Deed) { fill.facts.Before.URL = "/users" }, false},
		"another click follows":       {func(_, fill, _ *Deed) { fill.Edit = false }, false},
		"the form is not stored":      {func(_, _, save *Deed) { save.facts.Account.Carried = false }, false},
		"it had values to send":       {func(click, _, _ *Deed) { click.Values = []string{"oak"} }, false},
		"its step declares an effect": {func(click, _, _ *Deed) { click.facts.Effect = contract.Submit }, false},
	} {
		var click, fill, save Deed
		click.Meant, click.facts.Before.URL = true, "/users"
		fill.Edit, fill.facts.Before.URL = true, "/users/new"
		save.facts.Account.Carried = true
		if c.change(&click, &fill, &save); click.opened([]*Deed{&fill, &save}) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}
