package match

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
)

// Keeps reports whether what a field holds means the same as the wanted value.
func Keeps(field *ui.Node, held, wanted string) bool {
	held, wanted = strings.ReplaceAll(held, "\r\n", "\n"), strings.ReplaceAll(wanted, "\r\n", "\n")
	switch {
	case held == wanted:
		return true
	case field.Formula != "" && strings.HasPrefix(wanted, "="):
		return sameFormula(field.Formula, wanted)
	case field.Password, field.Field == ui.EditorField:
		return false
	case field.Field == ui.RichField:
		return slices.Equal(lines(held), lines(wanted))
	case strings.Contains(wanted, "\n"):
		return strings.TrimSpace(held) == strings.TrimSpace(wanted)
	}
	return value.Same(held, wanted, languageOf(field)) ||
		(field.DialCode != "" && strings.HasPrefix(wanted, "+") && value.Same(field.DialCode+" "+strings.TrimLeft(held, "(0"), wanted, ""))
}

// sameFormula allows for what a spreadsheet does to capitals, spaces and separators.
func sameFormula(held, wanted string) bool {
	plain := strings.NewReplacer(" ", "", ";", ",")
	start, cut := strings.CutSuffix(strings.ToUpper(plain.Replace(held)), "…")
	rest, begins := strings.CutPrefix(strings.ToUpper(plain.Replace(wanted)), start)
	return begins && cut == (rest != "")
}

// lines are those of rich text, which shows empty lines and runs of spaces in its own way.
func lines(text string) (all []string) {
	for line := range strings.Lines(strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(text)) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			all = append(all, line)
		}
	}
	return all
}
