package rows

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

func sheetOf(table ...[]string) string {
	var b strings.Builder
	for _, row := range table {
		b.WriteString("<row>")
		for _, cell := range row {
			fmt.Fprintf(&b, `<c t="inlineStr"><is><t>%s</t></is></c>`, html.EscapeString(cell))
		}
		b.WriteString("</row>")
	}
	return b.String()
}

func workbookOf(sheets ...string) []byte { return workbookWith("", "", sheets...) }

// workbookWith has the number format as its style 1: a code, or the number of a built-in one.
func workbookWith(settings, format string, sheets ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	add := func(name, text string) {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(part, text)
	}
	const namespaces = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`
	list, links := "", `<Relationship Id="s" Type="x/styles" Target="/xl/styles.xml"/>`
	for i, sheet := range sheets {
		if !strings.Contains(sheet, "</sheetData>") {
			sheet += "</sheetData>"
		}
		add(fmt.Sprintf("xl/%d.xml", i), "<worksheet><sheetData>"+sheet+"</worksheet>")
		list += fmt.Sprintf(`<sheet name="Sheet%d" r:id="%d"/>`, i+1, i)
		links += fmt.Sprintf(`<Relationship Id="%d" Type="x/worksheet" Target="%d.xml"/>`, i, i)
	}
	id, builtIn := strings.CutPrefix(format, "id ")
	if !builtIn {
		id = "164"
	}
	add("xl/styles.xml", fmt.Sprintf(`<styleSheet %s><numFmts><numFmt numFmtId="164" formatCode="%s"/></numFmts><cellXfs><xf/><xf numFmtId="%s"/></cellXfs></styleSheet>`,
		namespaces, html.EscapeString(format), html.EscapeString(id)))
	add("xl/workbook.xml", "<workbook "+namespaces+"><sheets>"+list+"</sheets>"+settings+"</workbook>")
	add("xl/_rels/workbook.xml.rels", "<Relationships>"+links+"</Relationships>")
	archive.Close()
	return data.Bytes()
}

// shown is a stored number in a format, or else the refusal.
func shown(format, stored string) string {
	book := workbookWith("", format, sheetOf([]string{"name"})+`<row><c s="1"><v>`+html.EscapeString(stored)+`</v></c></row>`)
	cells, err := needed("book", book, Options{Need: []string{"name"}})
	if err != nil {
		return err.Error()
	} else if cells == nil {
		return ""
	}
	return cells[0][0]
}

// The samples were written by the Python libraries that they are named after.
func TestWorkbooksOfOtherPrograms(t *testing.T) {
	for name, fee := range map[string]string{"xlsxwriter.xlsx": "$1,234.50", "openpyxl-1904.xlsx": "1234.50"} {
		want := [][]string{{"Ann Müller", "00501", "1990-02-01", fee, "TRUE"}, {"Bo\nChen", "007", "2001-12-31T08:30", "0.3", ""}}
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := needed(name, data, Options{Need: []string{"name", "zip_code", "born", "fee", "member"}}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAmbiguousWorkbooksNameTheCause(t *testing.T) {
	head, ann := sheetOf([]string{"name"}), sheetOf([]string{"Ann"})
	for want, sheets := range map[string][]string{
		`the sheets "Sheet1", "Sheet2" all have`:                    {head + ann, head + ann},
		"book:2: this row is hidden":                                {head + `<row hidden="1"><c><v>1</v></c></row>`},
		`book:2: the cell A2, under "name", holds the error "#N/A"`: {head + `<row><c t="e"><v>#N/A</v></c></row>`},
		"never worked out":                                          {head + `<row><c><f>1+1</f><v/></c></row>`},
		"a text that the workbook lacks":                            {head + `<row><c t="s"><v>3</v></c></row>`},
		"more than 15 digits":                                       {head + `<row><c><v>4.111111111111111E+15</v></c></row>`},
		"book:2: the cells A2:A3 are merged":                        {head + ann + `</sheetData><mergeCell ref="A2:A3"/>`},
		"row 2 has more than 16384 cells":                           {head + "<row>" + strings.Repeat("<c/>", 20000) + "</row>"},
		"A2 has more than 32767 characters":                         {head + sheetOf([]string{strings.Repeat("x", 40000)})},
		"takes more than 4 MB":                                      {head + sheetOf([]string{strings.Repeat("x", 5<<20)})},
		"row 1 is out of order":                                     {head + `<row r="1"/>`},
		"damaged":                                                   {head + ann + "<row><c>"},
	} {
		if _, _, err := readAll("book", workbookOf(sheets...), Options{Need: []string{"name"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	// XlsxWriter stores 0 for a formula, and asks the next program to work it out.
	formula := head + `<row r="7"><c><f>1+1</f><v>0</v></c></row>`
	if _, _, err := readAll("book", workbookWith(`<calcPr fullCalcOnLoad="1"/>`, "", formula), Options{Need: []string{"name"}}); err == nil || !strings.Contains(err.Error(), "A7") {
		t.Errorf("a formula that was never worked out gave %v", err)
	}
	if got, err := needed("book", workbookOf(formula), Options{Need: []string{"name"}}); err != nil || got[0][0] != "0" {
		t.Errorf("a formula that came to 0 gave %q, %v", got, err)
	}
	got, err := needed("book", workbookOf(head+ann, head+sheetOf([]string{"Bo"})), Options{Need: []string{"name"}, Sheet: "sheet2"})
	if err != nil || !reflect.DeepEqual(got, [][]string{{"Bo"}}) {
		t.Errorf("the named sheet gave %q, %v", got, err)
	}
}

func TestNumbersAreSpeltAsShown(t *testing.T) {
	for _, tt := range []struct{ format, stored, want string }{
		{"General", "1.1000000000000001", "1.1"},
		{"General", "4.9170123456E+11", "491701234560"},
		{"General", "1E-7", "0.0000001"},
		{"00000", "501", "00501"},
		{"00000", "1234567", "1234567"},
		{`000\-00\-0000`, "12345678", "012-34-5678"},
		{`"INV-"0000`, "7", "INV-0007"},
		{"0.00", "2.675", "2.68"},
		{"0.0#", "-2", "-2.0"},
		{`#,##0.00\ "days";[Red]\-#,##0.00`, "1234.5", "1,234.50 days"},
		{"#,##0.00;[Red]#,##0.00", "-250", `book:2: the cell A2, under "name", is negative, and its format shows that by colour alone, or not at all; give it a format with a minus sign`},
		{"#,##0.00;[Red]#,##0.00", "250", "250.00"},
		{`0" CR";0" DR"`, "-250", "250 DR"},
		{`"$"0_);[Red]\("$"0\)`, "-250", "($250)"},
		{"0%", "0.07", "7%"},
		{"0.00E+00", "12345", "1.23E+04"},
		{"0.00", "1.005", "1.01"},
		{"id 39", "33.333333333333336", "33.33"},
		{"id 34", "0.5625", "13:30"},
		{"id 55", "0.5625", "13:30"},
		{"id 55", "46392", "2027-01-05"},
		{"id 47", "0.020839", "00:30:00.5"},
		{`上午/下午h"时"mm"分"`, "0.5625", "13:30"},
		{"id 14", "0.5625", `book:2: the cell A2, under "name", is formatted as a date, and holds no day; change its format`},
		{";;;", "5", `book:2: the cell A2, under "name", holds a number that its format hides; give it another format, or empty it`},
		{"[$-409]d-mmm-yy;@", "46392", "2027-01-05"},
		{"mmmm", "1", "1900-01-01"},
		{"h:mm AM/PM", "0.6041666666666666", "14:30"},
		{"[h]:mm:ss", "1.5", "36:00:00"},
		{"yyyy-mm-dd hh:mm:ss", "46392.999999999", "2027-01-06T00:00:00"},
	} {
		if got := shown(tt.format, tt.stored); got != tt.want {
			t.Errorf("%s as %s is %q, want %q", tt.stored, tt.format, got, tt.want)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="3"><c r="B3" t="s" s="1"><v>0</v></c></row><mergeCell ref="A2:A3"/>`, `00\-0;[h]`, "1.5")
	f.Fuzz(func(t *testing.T, rows, format, number string) {
		checkAnything(t, workbookOf(sheetOf([]string{"name"})+rows))
		if value, err := strconv.ParseFloat(number, 64); err == nil && value != 0 && shown(format, number) == "" {
			t.Fatalf("%q as %q was lost", number, format)
		}
	})
}
