package results

import (
	"encoding/csv"
	"flag"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/batch/ledger"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestInert(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", " +44 20": "' +44 20", "-2+3": "'-2+3", "a;=B1": "a;'=B1",
		"-12.5": "-12.5", "ann@example.com": "ann@example.com", "2027-01-05": "2027-01-05",
	} {
		if got := Inert(cell); got != want {
			t.Errorf("Inert(%q) = %q, want %q", cell, got, want)
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("=+-@ \t\n\",;a1")))
	rapid.Check(t, func(t *rapid.T) {
		row := ledger.Row{Cells: []string{text.Draw(t, "cell")}, Outcome: ledger.Outcome{
			Message: text.Draw(t, "message"), Outputs: map[string]any{"found": text.Draw(t, "output")},
		}}
		var written strings.Builder
		table := Table{Columns: []string{text.Draw(t, "heading")}, Outputs: []string{"found"}, Rows: func(yield func(ledger.Row, error) bool) { yield(row, nil) }}
		if err := writeDelimited(&written, table, ','); err != nil {
			t.Fatal(err)
		}
		for _, separator := range ",;\t" {
			reader := csv.NewReader(strings.NewReader(written.String()))
			reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = separator, true, -1
			records, err := reader.ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, record := range records {
				for _, cell := range record {
					cell = strings.TrimSpace(cell)
					if _, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); cell != "" && strings.Contains("=+-@", cell[:1]) && err != nil {
						t.Fatalf("%q has the cell %q", written.String(), cell)
					}
				}
			}
		}
	})
}

func TestOwnHeadingsStayApart(t *testing.T) {
	got := Table{Columns: []string{"Status"}}.headings([]string{"status", "reason", "reason"})
	if want := "errand_status reason errand_reason"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
