package contract

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnInputInAnAddress(t *testing.T) {
	for _, tt := range []struct{ address, value, want string }{
		{"{{x}}/a", "https://shop.example/b?c#d", "https://shop.example/b?c#d/a"},
		{"/find?q={{x}}", "R&D #2+", "/find?q=R%26D%20%232%2B"},
		{"/{{x}}/issues", "ada/why?", "/ada/why%3F/issues"},
		{"/files/{{x}}", "../admin", "/files/..%2Fadmin"},
		{"/#/team/{{x}}", "a/b#", "/#/team/a/b%23"},
		{"http://{{x}}/", "localhost:3000", "http://localhost:3000/"},
		{"http://ada:{{x}}@shop.example/", "p@ss/:", "http://ada:p%40ss%2F%3A@shop.example/"},
	} {
		step, err := Step{Op: Goto, Arg: tt.address}.Expand(func(string) (string, bool) { return tt.value, true })
		if err != nil || step.Arg != tt.want {
			t.Errorf("%s with %q gives %s (%v), want %s", tt.address, tt.value, step.Arg, err, tt.want)
		}
	}
}

func TestAServerGetsAnInputWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(rapid.RuneFrom([]rune("a2 &#?%+=/\\;é\n")), 1, 8, -1).Draw(t, "value")
		address, _ := ExpandAddress("http://shop.example/a/{{x}}?q={{x}}&n=1", func(string) (string, bool) { return value, true })
		if got, err := url.Parse(address); err != nil || got.Path != "/a/"+value || got.Query().Get("q") != value || got.Query().Get("n") != "1" {
			t.Fatalf("%q gives %s", value, address)
		}
	})
}

func TestGivingAnInputThatNothingUsesIsRefused(t *testing.T) {
	c := Contract{Goal: "Pay {{sum}}", Inputs: map[string]Input{"sum": {Value: "1"}, "to": {Value: "Ada"}}, Steps: []Step{{Op: Goto, Arg: "/{{to}}"}}}
	if err := c.CheckGiven(map[string]string{"to": "Bo"}); err != nil {
		t.Error(err)
	}
	if err := c.CheckGiven(map[string]string{"sum": "9"}); err == nil || !strings.Contains(err.Error(), "{{sum}}") {
		t.Errorf("got %v", err)
	}
}
