package xlsx

import (
	"bytes"
	"encoding/csv"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each workbook was written by the program that it is named after. A row has a kind, a format, a value, and that value
// in that format. The CSV beside it has what LibreOffice 7.4 shows of the last, with a line for each format.
func TestCellsAreWhatLibreOfficeShowsOrAreRefused(t *testing.T) {
	for _, program := range []string{"openpyxl", "xlsxwriter", "libreoffice"} {
		data := must(os.ReadFile("testdata/" + program + ".xlsx"))
		book := must(Open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))))
		t.Cleanup(book.Close)
		sheet := must(book.Sheet(book.Sheets()[0]))
		t.Cleanup(sheet.Close)
		must(sheet.Next())
		shown := slices.Concat(must(csv.NewReader(bytes.NewReader(must(os.ReadFile("testdata/" + program + "-shown.csv")))).ReadAll())...)
		refused := 0
		for _, want := range shown {
			cells := append(must(sheet.Next()).Cells, Cell{})
			switch got := cells[3]; {
			case got.Fault != "" && (cells[0].Text == "custom" || strings.HasPrefix(want, "#FMT")):
				refused++
			case got.Fault != "" || strings.TrimSpace(got.Text) != strings.TrimSpace(want):
				t.Errorf("%s: %s in %s is %+v, want %q", program, cells[2].Text, cells[1].Text, got, want)
			}
		}
		if t.Logf("%s: %d cells, %d refused", program, len(shown), refused); refused > len(shown)/18 {
			t.Errorf("%s: too many cells are refused", program)
		}
	}
}
