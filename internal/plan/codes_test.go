package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
)

type ledger map[string][]byte

func (l ledger) Remember(question string, answer []byte) error { l[question] = answer; return nil }
func (l ledger) Recall(question string) []byte                 { return l[question] }

func withSeed(seed string) (*Plan, error) {
	c := &contract.Contract{Inputs: map[string]contract.Input{"code": {Env: "SEED", TOTP: true, Secret: true}}}
	return New(api.Run{Contract: c, Caller: api.Caller{Env: []string{"SEED=" + seed}}}, policy.Cap{})
}

// The seed and the codes are those of RFC 6238's test vectors, in six digits.
func TestNoCodeIsGivenTwice(t *testing.T) {
	const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	entered := ledger{}
	for _, tt := range []struct {
		name, seed string
		at         int64
		wait       time.Duration
		code       string
	}{
		{"too late in its period", seed, 1111111109, time.Second, ""},
		{"in groups, and small", "gezd gnbv gy3t qojq gezd gnbv gy3t qojq", 1111111111, 0, "050471"},
		{"another task, in the same period", seed, 1111111120, 20 * time.Second, ""},
		{"from a QR code", "otpauth://totp/Shop:ann?digits=8&secret=" + seed, 1234567890, 0, "89005924"},
	} {
		p, err := withSeed(tt.seed)
		if err != nil {
			t.Fatal(err)
		}
		wait, err := p.RenewCodes([]string{"{{code}}"}, entered, time.Unix(tt.at, 0))
		code, _ := p.Lookup("code")
		if err != nil || wait != tt.wait || (wait == 0 && code != tt.code) || !p.Secrets.In(code) || !p.Secrets.In(tt.seed) || strings.Contains(string(p.Stored()), tt.seed) {
			t.Errorf("%s: got %q after %s (%v)", tt.name, code, wait, err)
		}
	}
	if _, err := withSeed("not a seed!"); err == nil || strings.Contains(err.Error(), "not a seed!") {
		t.Errorf("a bad seed gave %v", err)
	}
}
