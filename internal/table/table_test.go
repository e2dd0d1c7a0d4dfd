package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"flag"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func written(file string, columns []string, rows ...[]any) (string, error) {
	format, err := FormatOf(file)
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = format.Write(&out, Table{Columns: columns, Rows: func(yield func([]any, error) bool) {
		for _, row := range rows {
			failure, _ := row[0].(error)
			if !yield(row, failure) {
				return
			}
		}
	}})
	return out.String(), err
}

func TestEachFormat(t *testing.T) {
	for file, want := range map[string]string{
		"a.csv":   "\ufeffzip,name\n007,\"Smith, -x\"\n'=1+1,\n,\"[\"\"<a>\"\"]\"\n",
		"a.TSV":   "\ufeffzip\tname\n007\tSmith, -x\n'=1+1\t\n\t\"[\"\"<a>\"\"]\"\n",
		"a.jsonl": `{"zip":"007","name":"Smith, -x"}` + "\n" + `{"zip":"=1+1"}` + "\n" + `{"zip":"","name":["<a>"]}` + "\n",
		"a.json":  `[{"zip":"007","name":"Smith, -x"}` + "\n" + `,{"zip":"=1+1"}` + "\n" + `,{"zip":"","name":["<a>"]}` + "\n]\n",
	} {
		if got, err := written(file, []string{"zip", "name"}, []any{"007", "Smith, -x"}, []any{"=1+1", nil}, []any{"", []string{"<a>"}}); got != want || err != nil {
			t.Errorf("%s: got %q, %v", file, got, err)
		}
	}
}

func TestAWorkbookHoldsTextsUnchanged(t *testing.T) {
	want := [][]string{{"zip", "name"}, {"007", "=1+1"}, {" a\nb", "<_x0041_&"}}
	data, err := written("a.xlsx", want[0], []any{want[1][0], want[1][1]}, []any{want[2][0], want[2][1]})
	if err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	got, err := book.GetRows("Sheet1")
	if formula, _ := book.GetCellFormula("Sheet1", "B2"); !reflect.DeepEqual(got, want) || formula != "" || err != nil {
		t.Errorf("got %q, the formula %q, %v", got, formula, err)
	}
}

func TestNothingIsLostInSilence(t *testing.T) {
	broken := errors.New("the rows broke off")
	for _, file := range []string{"a.csv", "a.xlsx", "a.json"} {
		if _, err := written(file, []string{"a"}, []any{"1"}, []any{broken}); !errors.Is(err, broken) {
			t.Errorf("%s: got %v", file, err)
		}
	}
	if _, err := written("a.xlsx", []string{"note"}, []any{strings.Repeat("x", 40000)}); err == nil || !strings.Contains(err.Error(), `row 2, "note"`) {
		t.Errorf("a long text: got %v", err)
	}
	if _, err := written("a.pdf", nil); err == nil || !strings.Contains(err.Error(), ".xlsx") {
		t.Errorf("another format: got %v", err)
	}
}

func TestInert(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", " +44 20": "' +44 20", "-2+3": "'-2+3", "a;=B1": "a;'=B1", "a;+cmd|x": "a;'+cmd|x",
		"-12.5": "", "-1,234.50": "", "ann@example.com": "", "2027-01-05": "", "Smith, -x": "", "a; -b": "", "List:\n- milk (2)": "",
	} {
		if want == "" {
			want = cell
		}
		if got := inert(cell); got != want {
			t.Errorf("inert(%q) = %q, want %q", cell, got, want)
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("=+-@ \t\n\",;a(")))
	rapid.Check(t, func(t *rapid.T) {
		data, err := written("a.csv", []string{"first", text.Draw(t, "heading")}, []any{text.Draw(t, "left"), text.Draw(t, "right")})
		if err != nil {
			t.Fatal(err)
		}
		// With another separator than the file's, a sign alone does no harm.
		for separator, signs := range map[rune]string{',': "=+-@", ';': "=", '\t': "="} {
			reader := csv.NewReader(strings.NewReader(data))
			reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = separator, true, -1
			records, err := reader.ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, record := range records {
				for _, cell := range record {
					if cell = strings.TrimSpace(cell); cell != "" && strings.Contains(signs, cell[:1]) {
						t.Fatalf("%q has the cell %q", data, cell)
					}
				}
			}
		}
	})
}
