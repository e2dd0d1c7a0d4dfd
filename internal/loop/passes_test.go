package loop

import (
	"strings"
	"testing"
)

// rowsOf makes texts of a|b|c, or rows of a;1|b;2.
func rowsOf(list string) (rows []any) {
	for row := range strings.SplitSeq(list, "|") {
		if first, second, isRow := strings.Cut(row, ";"); isRow {
			rows = append(rows, map[string]any{"x": first, "y": second})
		} else if row != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestTwoPasses(t *testing.T) {
	for _, tt := range []struct{ name, earlier, rows, later, want string }{
		{"the same", "", "a|b|b|c", "a|b|b|c", "whole"},
		{"one has come since", "", "a|b|c|d", "e|a|b|c|d", "whole"},
		{"one has left since", "", "a|b|c|d", "a|c|d", "whole"},
		{"one left, and another was missed", "", "a|b|d|e", "b|c|d|e", "moved"},
		{"one came, and another was read twice", "", "a|b|b|c", "e|a|b|c", "moved"},
		{"missed, under numbers that count places", "", "1;a|2;b|3;d|4;e", "1;b|2;c|3;d|4;e", "moved"},
		{"missed, in a series", "", "Item 1|Item 2|Item 4|Item 5", "Item 2|Item 3|Item 4|Item 5", "moved"},
		{"all are older", "", "a 1 second ago|b 2 seconds ago", "a 4 seconds ago|b 5 seconds ago", "whole"},
		{"a column changes by itself", "", "a;17|b;25|c;31|d;48", "a;18|b;26|c;32|d;49", "whole"},
		{"a count that takes the next row's value", "", "a;3|b;4|c;5|d;6", "a;4|b;5|c;6|d;7", "whole"},
		{"each begins with the time", "", "10:03:05 Ticket 12|10:03:05 Ticket 13", "10:03:09 Ticket 12|10:03:09 Ticket 13", "whole"},
		{"and one was missed", "", "a;17|b;25|d;48|e;52", "b;26|c;32|d;49|e;53", "moved"},
		{"a numbered row was edited", "", "A-1;a|A-2;b|A-3;c", "A-1;a|A-2;x|A-3;c", "whole"},
		{"one row changes all the time", "a;p|b;q|c;r", "a;s|b;q|c;r", "a;t|b;q|c;r", "whole"},
		{"missed the second time", "a|b|c|d|e", "a|b|d|e", "b|c|d|e", "moved"},
		{"nothing lasts", "", "a|b|c|d", "e|f|g|h", "unlike"},
	} {
		got := "moved"
		if d := compare(rowsOf(tt.rows), rowsOf(tt.later), rowsOf(tt.earlier)); d.unlike {
			got = "unlike"
		} else if d.isWhole(false) {
			got = "whole"
		}
		if got != tt.want {
			t.Errorf("%s: %s, want %s", tt.name, got, tt.want)
		}
	}
}
