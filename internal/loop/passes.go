package loop

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/loop/roster"
	"github.com/errand-gui/errand/internal/table"
)

// A difference is how a later pass through a list's pages differs from one before.
type difference struct {
	// gained and lost count the rows that only the later has, and only the other. Doubled ones the other has more often.
	gained, lost, doubled int
	// edited means that those are rows which change all the time, as a third pass shows.
	edited bool
	// unlike means that too little has stayed to tell.
	unlike bool
}

// isWhole reports whether the pass before missed no row. One is missed only where another has left, or has come twice, which is to have moved.
func (d difference) isWhole(moved bool) bool {
	return d.doubled == 0 && (d.gained == 0 || (d.lost == 0 && !moved) || d.edited)
}

// compare tells a pass from a later one. Earlier is the one before them, if there was one.
func compare(rows, later, earlier []any) (d difference) {
	key, blurred := keyOf(rows, later)
	was, now, first := tally(rows, key), tally(later, key), tally(earlier, key)
	d.edited = earlier != nil && len(rows) == len(later)
	for k, n := range now {
		d.gained += max(0, n-was[k])
		d.edited = d.edited && min(n, first[k]) <= was[k]
	}
	for k, n := range was {
		if d.lost += max(0, n-now[k]); now[k] > 0 && n > now[k] {
			d.doubled++
		}
	}
	d.unlike = (blurred && 2*len(was) <= len(rows)) || (min(d.gained, d.lost) > 1 && 2*min(d.gained, d.lost) > len(rows))
	return d
}

// isSamePage reports whether some rows are those before once more. After a reload, any part of them may have changed by itself.
func isSamePage(before, rows []any, reloaded bool) bool {
	if d := compare(before, rows, nil); reloaded && !d.unlike && d.gained < len(rows) {
		return true
	}
	whole := func(row any) string { return roster.Ageless(table.Text(row)) }
	return len(rows) == 0 || (len(rows) == len(before) && 2*common(before, rows, whole) > len(rows))
}

// repeatsRecords reports whether a row comes again, apart from its twin, though a number tells all the others apart. A site that sorts ties anew for each page does that.
func repeatsRecords(rows []any) bool {
	rows = slices.DeleteFunc(slices.Clone(rows), headsGroup)
	distinct := len(tally(rows, table.Text))
	if distinct == len(slices.CompactFunc(slices.Clone(rows), reflect.DeepEqual)) || 2*distinct <= len(rows) {
		return false
	}
	first, _ := rows[0].(map[string]any)
	for header := range first {
		if cell := cellIn(header); roster.Names(header, cell(first)) && len(tally(rows, cell)) == distinct {
			return true
		}
	}
	return false
}

// headsGroup reports whether a row of a wide table has just one text. It comes again on each page that its group reaches.
func headsGroup(row any) bool {
	cells, _ := row.(map[string]any)
	texts := slices.DeleteFunc(slices.Collect(maps.Values(cells)), func(cell any) bool { return table.Text(cell) == "" })
	return len(cells) > 2 && len(texts) == 1
}

// cellIn returns a row's text in a column. A row that is only a text is its own.
func cellIn(column string) func(any) string {
	return func(row any) string {
		if cells, ok := row.(map[string]any); ok {
			return table.Text(cells[column])
		}
		return table.Text(row)
	}
}

func tally(rows []any, key func(any) string) map[string]int {
	counts := make(map[string]int, len(rows))
	for _, row := range rows {
		counts[key(row)]++
	}
	return counts
}

func common(a, b []any, key func(any) string) (n int) {
	inB := tally(b, key)
	for k, count := range tally(a, key) {
		n += min(count, inB[k])
	}
	return n
}

var (
	number      = regexp.MustCompile(`\d+`)
	timeOfDay   = regexp.MustCompile(`\d+(:\d\d)+`)
	laterNumber = regexp.MustCompile(`^(\D*\d+)|\d+`)
)

// blurs leave ever more out of a cell that changes by itself.
var blurs = []func(string) string{
	roster.Ageless,
	func(text string) string { return timeOfDay.ReplaceAllString(text, "") },
	func(text string) string { return laterNumber.ReplaceAllString(text, "$1") },
	func(text string) string { return number.ReplaceAllString(text, "") },
}

// keyOf returns what a row is known by in two passes: its record's number or name, or else all of it that lasts. Blurred means that something does not.
func keyOf(rows, later []any) (key func(any) string, blurred bool) {
	columns := []string{""}
	if len(rows) > 0 {
		if cells, ok := rows[0].(map[string]any); ok {
			columns = slices.Sorted(maps.Keys(cells))
		}
	}
	var parts []func(any) string
	for _, column := range columns {
		cell := cellIn(column)
		if len(columns) > 1 && countsPlaces(rows, cell) && countsPlaces(later, cell) {
			continue
		}
		coded := !slices.ContainsFunc(rows, func(row any) bool { return !roster.Names(column, cell(row)) })
		named := len(columns) > 1 && !slices.ContainsFunc(rows, func(row any) bool { return !strings.ContainsFunc(cell(row), unicode.IsLetter) }) &&
			len(tally(later, cell)) == len(later) && 4*common(rows, later, cell) >= 3*min(len(rows), len(later))
		if (coded || named) && len(tally(rows, cell)) == len(rows) {
			return cell, false
		}
		at := slices.IndexFunc(blurs, func(blur func(string) string) bool {
			return 2*common(rows, later, func(row any) string { return blur(cell(row)) }) >= min(len(rows), len(later))
		})
		if blurred = blurred || at != 0; at >= 0 {
			parts = append(parts, func(row any) string { return blurs[at](cell(row)) })
		}
	}
	return func(row any) string {
		var b strings.Builder
		for _, part := range parts {
			b.WriteString(part(row) + "\x00")
		}
		return b.String()
	}, blurred
}

// countsPlaces reports whether a column is 1, 2, 3, over all pages or on each.
func countsPlaces(rows []any, cell func(any) string) bool {
	last := 0
	for _, row := range rows {
		n, err := strconv.Atoi(strings.Trim(cell(row), "#."))
		if err != nil || (n != last+1 && n != 1) {
			return false
		}
		last = n
	}
	return true
}
