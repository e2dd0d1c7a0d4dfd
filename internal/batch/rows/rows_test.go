package rows

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func readAll(name string, data []byte, opt Options) (table *Table, all []Row, err error) {
	table, err = Read(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), opt)
	if err == nil {
		defer table.Close()
	}
	for err == nil {
		var row Row
		if row, err = table.Next(); err == nil {
			all = append(all, row)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return table, all, err
}

// needed returns the cells of the needed columns.
func needed(name string, data []byte, opt Options) (cells [][]string, err error) {
	table, all, err := readAll(name, data, opt)
	for _, row := range all {
		var picked []string
		for _, column := range opt.Need {
			picked = append(picked, row.Cells[table.Column(column)])
		}
		cells = append(cells, picked)
	}
	return cells, err
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var people = Options{Need: []string{"first_name", "zip"}}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := [][]string{{"Zoë", "00501"}, {"Bo", "7"}}
	for name, text := range map[string]string{
		"plain":              "first_name,zip\nZoë,00501\nBo,7\n",
		"byte order mark":    "\ufefffirst_name,zip\r\nZoë,00501\r\nBo,7",
		"UTF-16 with tabs":   utf16("first_name\tzip\r\nZoë\t00501\r\nBo\t7\r\n"),
		"semicolons":         "first_name;fee, net;zip\nZoë;1,5;00501\nBo;2,25;7\n",
		"separator line":     "sep=:\nfirst_name:zip\nZoë:00501\nBo:7\n",
		"title":              "People, 2027\nZip\n,\nFirst Name *, ZIP \nZoë,00501\nBo,7\n",
		"empty rows":         "\nfirstName,zip,,\n\nZoë,00501,,\n,,,\n  \nBo,7\n\n",
		"old Mac line ends":  "first_name,zip\rZoë,00501\rBo,7\r",
		"padding":            "first_name , zip\n \"Zoë\", 00501\u00a0\nBo, \"7\"\n",
		"zeros in a formula": "first_name,zip\nZoë,=\"00501\"\nBo,\"=\"\"7\"\"\"\n",
		"files joined":       "first_name,zip\nZoë,00501\n\ufefffirst_name,zip\nBo,7\n",
		"a bare quote":       "first_name,zip,record\nZoë,00501,12\" single\nBo,7,\n",
		"JSON Lines":         `{"First name":"Zoë","zip":"00501"}` + "\n\n" + `{"more":[1],"zip":7,"first_name":"Bo"}`,
	} {
		if got, err := needed("people", []byte(text), people); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	western := people
	western.Encoding = "cp1252"
	if got, err := needed("people", []byte("first_name,zip\nZo\xeb,00501\nBo,7\n"), western); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("a named encoding: got %q, %v", got, err)
	}
}

func TestAmbiguousFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "people: there are no rows",
		"first_name,postcode\nAnn,1\n":          `people:1: there is no column for "zip"; the columns are "first_name", "postcode"`,
		"ann@example.com,hunter2\n":             "the file seems to have no header;",
		"first_name,zip,Zip\nAnn,1,2\n":         "people:1: columns 2 and 3",
		"first_name,zip\nAnn,1\nLee, Bo,2\n":    "people:3: this line has 3 cells, and the header 2",
		"first_name,zip\nAnn,1\nBo":             `people:3: this line ends before the column "zip"`,
		"first_name,zip\n\"Ann,1\nBo,2\n":       "people:2: a quote opens a cell here, and is not closed",
		"first_name,zip\n\"Ann,1\n\"Bo\",2\n":   "people:2: a quote opens a cell here",
		"first_name,zip\nAnn,1\nZo\xeb,2\n":     "people:3: the text is not UTF-8",
		"f\x00i\x00r\x00":                       "--encoding utf-16le",
		"first_name,zip,fee\nAnn,1,5\nTotal,,5": "people:3: this looks like a line of totals",
		"Ann,1,5\nfirst_name,zip,fee\nBo,2,5\n": "people:1: this looks like a row",
		"\xd0\xcf\x11\xe0":                      "old .xls",
		"first_name,zip,fee\n,,($)\nAnn,1,5":    "people:2: this looks like a line of units",
		"PK\x03\x04":                            "not an xlsx workbook",
		`{"first_name":"A","zip":1}` + "\n{\"z": "people:2: this line is not one whole JSON object",
		`{"first_name":"A"}` + "\n{\"zip\":1}":  `people:1: "zip" is missing from this line`,
		`{"first_name":"A","zip":1,"zip":2}`:    `people:1: "zip" is given twice`,
	} {
		if _, _, err := readAll("people", []byte(text), people); !errors.As(err, new(*Fault)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLinesOfTotals(t *testing.T) {
	for rest, refused := range map[string]bool{
		"Total,30": true, "TOTAL:,31": true, "Subtotal,30\nCy,5": true, "Total for March,\"30,00 €\"": true, "合计,30": true, "Total (EUR),": true,
		",30": true, "Cy,12.5\nAll of them,42.50": true,
		"Cy,30": false, "Total Energies,500": false, "Cy,5\nDee,35\nEd,1": false, "Sum Yee,7": false,
	} {
		text, wanted := []byte("name,amount\nAda,10\nBo,20\n"+rest), Options{Need: []string{"name", "amount"}}
		if _, _, err := readAll("rows", text, wanted); (err != nil) != refused || (refused && !strings.Contains(err.Error(), "line of totals")) {
			t.Errorf("%q: got %v", rest, err)
		}
		wanted.KeepTotals = true
		if _, _, err := readAll("rows", text, wanted); err != nil {
			t.Errorf("%q, when totals are accepted: %v", rest, err)
		}
	}
}

func TestLinesAndNotes(t *testing.T) {
	table, all, err := readAll("people", []byte("Export\nfirst_name,zip\n\"A\nB\",1\n\nC,4.91701E+11\n"), people)
	if err != nil || len(all) != 2 || all[0].Line != 3 || all[1].Line != 6 {
		t.Fatalf("got %v, %v", all, err)
	}
	if notes := strings.Join(table.Notes, "\n"); !strings.Contains(notes, "header is on line 2") || !strings.Contains(notes, "on line 6") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAnyTableComesBackFromEveryFormat(t *testing.T) {
	cell := rapid.Map(rapid.StringOf(rapid.RuneFrom([]rune("a0é,;|\t\"'\n {=<&😀"))), func(s string) string { return "0" + trim(s) })
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 4).Draw(t, "width")
		names := []string{"name", "zip", "city", "note"}[:width]
		want := rapid.SliceOfN(rapid.SliceOfN(cell, width, width), 1, 60).Draw(t, "rows")

		var delimited, objects bytes.Buffer
		w := csv.NewWriter(&delimited)
		if w.UseCRLF = rapid.Bool().Draw(t, "crlf"); width > 1 {
			w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		}
		table := append([][]string{names}, want...)
		if err := w.WriteAll(table); err != nil {
			t.Fatal(err)
		}
		for _, row := range want {
			object := map[string]string{}
			for i, name := range names {
				object[name] = row[i]
			}
			_ = json.NewEncoder(&objects).Encode(object)
		}
		for format, data := range map[string]string{
			"csv": delimited.String(), "utf-16": utf16(delimited.String()), "jsonl": objects.String(), "xlsx": string(workbookOf(sheetOf(table...))),
		} {
			if got, err := needed("rows", []byte(data), Options{Need: names}); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %q, %v", format, got, err)
			}
		}
	})
}

// checkAnything holds for any content: it is read or refused with a reason, and no row is ragged.
func checkAnything(t *testing.T, data []byte) {
	table, all, err := readAll("rows", data, Options{Need: []string{"name"}})
	if err != nil && !errors.As(err, new(*Fault)) {
		t.Fatalf("refused without a reason: %v", err)
	}
	for _, row := range all {
		if len(row.Cells) != len(table.Columns) {
			t.Fatalf("%q under %q", row.Cells, table.Columns)
		}
	}
}

func FuzzRead(f *testing.F) {
	book, err := os.ReadFile("testdata/xlsxwriter.xlsx")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{"name,zip\n\"a\"\"\n\",1\n", "sep=;\r\nname;b\r=\"1\";", utf16("name\tb\n1\t2"), `{"name":1,"b":{"c":null}}`, string(book)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkAnything)
}
