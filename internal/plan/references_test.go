package plan_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
)

func TestASecretThatIsSpeltOutIsNotStored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`zq[a-z0-9]{1,12}`).Draw(t, "secret")
		step := contract.Step{
			Op: contract.Fill, Values: []string{"a " + secret}, Target: &contract.Target{Name: "Key", Within: &contract.Target{Text: secret}},
			Expect: []contract.Condition{{URLQuery: map[string]string{"key": secret}, Not: &contract.Condition{Text: &secret}}},
		}
		c := contract.Contract{Goal: "Use " + secret, Steps: []contract.Step{step}, Inputs: map[string]contract.Input{"key": {Value: secret, Secret: true}}}
		p, err := plan.New(api.Run{Contract: &c}, policy.Cap{})
		if err != nil {
			t.Fatal(err)
		}
		before := string(plan.Encode(p.Contract))
		if stored := string(p.Stored()); strings.Contains(stored, secret) || strings.Count(stored, "{{key}}") != 5 {
			t.Fatalf("it is stored as %s", stored)
		}
		if after := string(plan.Encode(p.Contract)); after != before {
			t.Fatalf("storing changed the contract to %s", after)
		}
	})
}

func TestNothingThatIsStoredDependsOnASecret(t *testing.T) {
	stored := func(pin string) string {
		c := contract.Contract{Inputs: map[string]contract.Input{"pinned": {Value: pin, Secret: true}}, Steps: []contract.Step{{Op: contract.Fill, Values: []string{"{{pinned}}"}}}}
		p, err := plan.New(api.Run{Contract: &c}, policy.Cap{})
		if err != nil {
			t.Fatal(err)
		}
		return p.Digest() + string(p.Stored())
	}
	if a, b := stored("4711"), stored("pinn"); a != b {
		t.Errorf("%s differs from %s", a, b)
	}
}
