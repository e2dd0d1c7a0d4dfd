package turns

import (
	"regexp"
	"strings"

	"golang.org/x/text/currency"
)

const amount = `\d(?:[\d.,'’]*\d)?`

// ticking is applied in order, so that the 3 of "May 3 $120" is not taken for a price.
var ticking = []*regexp.Regexp{
	regexp.MustCompile(`(?:\p{Sc}|\b[A-Z]{3})[ \x{a0}]?` + amount + `|\b\d+:\d\d:\d\d\b`),
	regexp.MustCompile(amount + `[ \x{a0}]?(?:\p{Sc}|[A-Z]{3}\b)`),
}

// gap stands for what Steady takes out.
const gap = "\ufffc"

// Steady is a text without its prices and clocks, which change while it goes on meaning the same.
// Other numbers stay: they tell one invoice from the next.
func Steady(text string) string {
	for _, pattern := range ticking {
		text = pattern.ReplaceAllStringFunc(text, func(found string) string {
			code := strings.TrimFunc(found, func(r rune) bool { return r < 'A' || r > 'Z' })
			if _, err := currency.ParseISO(code); code != "" && err != nil {
				return found
			}
			return gap
		})
	}
	return text
}
