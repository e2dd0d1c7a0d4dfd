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
		return plainFormula(field.Formula) == plainFormula(wanted)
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

// MayKeepFormula reports whether as much as is known of a cell's formula is the wanted one's.
func MayKeepFormula(cell *ui.Node, wanted string) bool {
	start, cut := strings.CutSuffix(cell.Formula, "…")
	return cut && strings.HasPrefix(plainFormula(wanted), plainFormula(start))
}

// plainFormula undoes what a spreadsheet does to capitals, spaces and separators. It leaves quoted texts alone.
func plainFormula(formula string) string {
	parts := strings.Split(formula, `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ToUpper(strings.NewReplacer(" ", "", ";", ",").Replace(parts[i]))
	}
	return strings.Join(parts, `"`)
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
