package rows

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"io"
	"os"
	"reflect"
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

func workbookOf(sheets ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	add := func(name, text string) {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(part, text)
	}
	var list, links string
	for i, sheet := range sheets {
		add(fmt.Sprintf("xl/%d.xml", i), "<worksheet><sheetData>"+sheet+"</sheetData></worksheet>")
		list += fmt.Sprintf(`<sheet name="Sheet%d" id="%d"/>`, i+1, i)
		links += fmt.Sprintf(`<Relationship Id="%d" Type="x/worksheet" Target="%d.xml"/>`, i, i)
	}
	add("xl/workbook.xml", "<workbook><sheets>"+list+"</sheets></workbook>")
	add("xl/_rels/workbook.xml.rels", "<Relationships>"+links+"</Relationships>")
	archive.Close()
	return data.Bytes()
}

// The samples were written by the Python libraries that they are named after.
func TestWorkbooksOfOtherPrograms(t *testing.T) {
	want := [][]string{{"Ann Müller", "00501", "1990-02-01", "1234.50", "TRUE"}, {"Bo\nChen", "007", "2001-12-31T08:30", "0.3", ""}}
	for _, name := range []string{"xlsxwriter.xlsx", "openpyxl-1904.xlsx"} {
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
		`the sheets "Sheet1", "Sheet2" all have`: {head + ann, head + ann},
		"book:2: this row is hidden":             {head + `<row hidden="1"><c><v>1</v></c></row>`},
		`book:2: "name" holds the error "#N/A"`:  {head + `<row><c t="e"><v>#N/A</v></c></row>`},
		"never worked out":                       {head + `<row><c><f>1+1</f><v/></c></row>`},
		"more than 15 digits":                    {head + `<row><c><v>4.111111111111111E+15</v></c></row>`},
		"book:2: the cells A2:A3 are merged":     {head + ann + `<mergeCell ref="A2:A3"/>`},
		"damaged":                                {head + ann + "<row><c>"},
	} {
		if _, _, err := readAll("book", workbookOf(sheets...), Options{Need: []string{"name"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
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
		{`#,##0.00\ "days";[Red]\-#,##0.00`, "1234.5", "1234.50"},
		{"0%", "0.07", "7%"},
		{"0.00E+00", "12345", "12345"},
		{"[$-409]d-mmm-yy;@", "46392", "2027-01-05"},
		{"mmmm", "1", "1900-01-01"},
		{"h:mm AM/PM", "0.6041666666666666", "14:30"},
		{"[h]:mm:ss", "1.5", "36:00:00"},
		{"yyyy-mm-dd hh:mm:ss", "46392.999999999", "2027-01-06T00:00:00"},
	} {
		if got, fault := parseFormat(tt.format).apply(tt.stored, false); got != tt.want || fault != "" {
			t.Errorf("%s as %s is %q %s, want %q", tt.stored, tt.format, got, fault, tt.want)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="3"><c r="B3" t="s" s="1"><v>0</v></c></row><mergeCell ref="A2:A3"/>`, `00\-0;[h]`, "1.5")
	f.Fuzz(func(t *testing.T, rows, format, number string) {
		checkAnything(t, workbookOf(sheetOf([]string{"name"})+rows))
		if text, fault := parseFormat(format).apply(number, false); number != "" && text == "" && fault == "" {
			t.Fatalf("%q as %q was lost", number, format)
		}
	})
}
