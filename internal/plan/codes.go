package plan

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/errand-gui/errand/internal/contract"
)

// A Ledger remembers, across tasks and crashes, the last period whose code was entered.
type Ledger interface {
	Remember(question string, answer []byte) error
	Recall(question string) []byte
}

// leastLife is how long a code must have left, for it to be entered and sent in time.
const leastLife = 4 * time.Second

var (
	oneCode = regexp.MustCompile(`^\d{6,8}$`)
	// claiming keeps two tasks from taking one code.
	claiming sync.Mutex
)

// A seed gives one-time codes.
type seed struct {
	secret string
	totp.ValidateOpts
}

// parseSeed reads Base32, in groups or not, or the otpauth: address that a QR code holds.
func parseSeed(text string) (seed, error) {
	s := seed{secret: text, ValidateOpts: totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}}
	if key, err := otp.NewKeyFromURL(text); err == nil && key.Type() == "totp" && key.Period() > 2*uint64(leastLife.Seconds()) {
		s = seed{key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}}
	}
	s.secret = strings.Join(strings.Fields(strings.ReplaceAll(s.secret, "-", " ")), "")
	_, err := s.code(time.Now())
	return s, err
}

func (s seed) code(at time.Time) (string, error) {
	return totp.GenerateCodeCustom(s.secret, at, s.ValidateOpts)
}

// takeSeeds moves each seed out of the texts that a step could enter. A code that the caller gives stands for itself.
func takeSeeds(inputs map[string]contract.Input, hidden map[string]string, seeds map[string]seed) error {
	for name, text := range hidden {
		if !inputs[name].TOTP || oneCode.MatchString(text) {
			continue
		}
		s, err := parseSeed(text)
		if err != nil || s.secret == "" {
			return fmt.Errorf("input %s: %s does not hold a Base32 seed (the letters and the digits 2 to 7 that the site shows beside its QR code)", name, inputs[name].Env)
		}
		seeds[name] = s
		hidden[name], _ = s.code(time.Now()) // it has just given one
	}
	return nil
}

// RenewCodes gives each one-time code in some texts one that has never been entered.
// If there is none yet, it returns how long to wait before it is called again.
func (p *Plan) RenewCodes(texts []string, ledger Ledger, now time.Time) (wait time.Duration, err error) {
	claiming.Lock()
	defer claiming.Unlock()
	renewed := map[string]bool{}
	for _, found := range contract.Placeholder.FindAllStringSubmatch(strings.Join(texts, " "), -1) {
		name := found[1]
		s, ok := p.seeds[name]
		if !ok || renewed[name] {
			continue
		}
		length := int64(s.Period)
		period, left := fmt.Sprint(now.Unix()/length), time.Unix((now.Unix()/length+1)*length, 0).Sub(now)
		question := fmt.Sprintf("one-time-code %.4x", sha256.Sum256([]byte(strings.ToUpper(s.secret))))
		if left < leastLife || string(ledger.Recall(question)) == period {
			return left, nil
		}
		if err := ledger.Remember(question, []byte(period)); err != nil {
			return 0, err
		}
		p.hidden[name], _ = s.code(now) // it has given one before
		p.Secrets.Add(p.hidden[name])
		renewed[name], p.CodesTaken = true, p.CodesTaken+1
	}
	return 0, nil
}
