package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
)

// An input is a value that the person entered.
type input struct {
	name, value string
	secret      bool
}

func (in *input) reference() string { return "{{" + in.name + "}}" }

func (r *draftContract) newInput(label, value string, secret bool) *input {
	in := &input{name: contract.InputName(label, func(name string) bool { _, taken := r.lookup(name); return taken }), value: value, secret: secret}
	r.inputs = append(r.inputs, in)
	return in
}

// braces is the input that stands for "{{" in a page's own text, since a contract has no escape.
const braces = "braces"

func literal(text string) string { return strings.ReplaceAll(text, "{{", "{{"+braces+"}}") }

func (r *draftContract) lookup(name string) (string, bool) {
	if at := slices.IndexFunc(r.inputs, func(in *input) bool { return in.name == name }); at >= 0 {
		return r.inputs[at].value, true
	}
	return "{{", name == braces
}

// literal is a template with the recorded values in it.
func (r *draftContract) literal(template string) string {
	text, _ := contract.Expand(template, r.lookup) // it names only inputs that exist
	return text
}

// private reports whether a text holds a secret.
func (r *draftContract) private(text string) bool {
	return slices.ContainsFunc(r.inputs, func(in *input) bool { return in.secret && in.value != "" && strings.Contains(text, in.value) })
}

// lastInput is what was entered just before, if anything was.
func (r *draftContract) lastInput() *input {
	for _, d := range slices.Backward(r.drafts[max(0, len(r.drafts)-2):]) {
		if d.input != nil && !d.input.secret {
			return d.input
		}
	}
	return nil
}

// inputFor returns the input that a text repeats. A suggestion may say more than what was typed.
func (r *draftContract) inputFor(text string, suggested bool) *input {
	if in := r.lastInput(); in != nil && suggested && match.HasWords(text, in.value) {
		return in
	}
	for _, in := range slices.Backward(r.inputs) {
		if !in.secret && match.Same(in.value, text) {
			return in
		}
	}
	return nil
}

// shortestRepeated keeps a 1 or an "a" that was typed from being found in every text.
const shortestRepeated = 3

// templated puts each input in place of its value, where that stands as whole words.
func (r *draftContract) templated(text string) string {
	inputs := slices.SortedStableFunc(slices.Values(r.inputs), func(a, b *input) int { return len(b.value) - len(a.value) })
	for _, in := range inputs {
		value := strings.Join(strings.Fields(in.value), " ")
		if in.secret || len(value) < shortestRepeated {
			continue
		}
		pattern, err := regexp.Compile(fmt.Sprintf(`(?i)(?:^|[^\pL\pN])(%s)(?:$|[^\pL\pN])`, regexp.QuoteMeta(value)))
		if err != nil {
			continue // it is too long to be repeated in a line
		}
		if at := pattern.FindStringSubmatchIndex(text); at != nil {
			return r.templated(text[:at[2]]) + in.reference() + r.templated(text[at[3]:])
		}
	}
	return literal(text)
}

var (
	reference = regexp.MustCompile(`\{\{[^{}]+\}\}`)
	// timely is what a clock or a calendar wrote.
	timely = regexp.MustCompile(`(?i)\b(now|ago|today|yesterday|tomorrow|(mon|tues|wednes|thurs|fri|satur|sun)day|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d+|\d+:\d\d( ?[ap]m)?|\d{4}-\d\d-\d\d)\b`)
	number = regexp.MustCompile(`\S*\d\S*`)
)

// steady returns, as a template, the best stretch of a text that will be the same next time, or "".
func (r *draftContract) steady(text string) string {
	if r.private(text) {
		return ""
	}
	const cut = "\x00"
	template := r.templated(text)
	// An input's own name may have a digit, or be "today", so it is set aside meanwhile.
	references := reference.FindAllString(template, -1)
	marked := reference.ReplaceAllString(template, " \x01 ")
	marked = number.ReplaceAllString(timely.ReplaceAllString(marked, cut), cut)
	for _, each := range references {
		marked = strings.Replace(marked, "\x01", "\x02"+each+"\x02", 1)
	}
	best := slices.MaxFunc(strings.Split(marked, cut), func(a, b string) int { return worth(a) - worth(b) })
	best = strings.NewReplacer(" \x02", "", "\x02 ", "", "\x02", "").Replace(best)
	best = strings.Trim(best, " .,;:!·-–—|")
	if worth(best) < 4 {
		return ""
	}
	return best
}

// worth is how much a stretch of text proves. An input counts for much, as it shows that this run's data arrived.
func worth(template string) (points int) {
	for _, r := range template {
		if unicode.IsLetter(r) {
			points += min(2, len(string(r))) // a character of a script without spaces says more
		}
	}
	return points + 100*(len(reference.FindAllString(template, -1))-strings.Count(template, "{{"+braces+"}}"))
}
