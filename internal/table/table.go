// Package table writes rows as CSV, TSV, xlsx, JSON or JSON Lines, one at a time.
//
// [FormatOf] picks the format by a file's name. In every format a text stays
// a text: no spreadsheet runs a cell as a formula.
package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
)

// A Table is what there is to write.
type Table struct {
	// Columns must differ from each other, to be the keys of JSON objects.
	Columns []string
	// Rows has a value for each column: a text, anything else that has a JSON form, or nil for none.
	Rows iter.Seq2[[]any, error]
}

// A Format is a way to write a table.
type Format struct {
	// Nests is set if a value can be a list or an object. Elsewhere such a value is written as [Text].
	Nests bool
	write func(*bufio.Writer, Table) error
}

// FormatOf returns the format that a file's name asks for.
func FormatOf(file string) (Format, error) {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".csv":
		return Format{write: delimited(',')}, nil
	case ".tsv":
		return Format{write: delimited('\t')}, nil
	case ".xlsx":
		return Format{write: writeWorkbook}, nil
	case ".json":
		return Format{Nests: true, write: objects("[", ",", "]\n")}, nil
	case ".jsonl", ".ndjson":
		return Format{Nests: true, write: objects("", "", "")}, nil
	}
	return Format{}, fmt.Errorf("the name of %s does not tell its format; end it in .csv, .tsv, .xlsx, .json or .jsonl", file)
}

// Write writes the table, and stops at the first error of its rows.
func (f Format) Write(w io.Writer, t Table) error {
	out := bufio.NewWriter(w)
	if err := f.write(out, t); err != nil {
		return err
	}
	return out.Flush()
}

// Text is a value in one cell: a text as it is, nothing for nil, and anything else as JSON.
func Text(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	return asJSON(value)
}

func asJSON(value any) string {
	var b bytes.Buffer
	out := json.NewEncoder(&b)
	out.SetEscapeHTML(false)
	_ = out.Encode(value) // a table's values have a JSON form
	return strings.TrimSuffix(b.String(), "\n")
}

// texts yields the header, and then each row.
func (t Table) texts(yield func([]string, error) bool) {
	if !yield(t.Columns, nil) {
		return
	}
	for row, err := range t.Rows {
		cells := make([]string, len(row))
		for at, value := range row {
			cells[at] = Text(value)
		}
		if !yield(cells, err) {
			return
		}
	}
}

// objects writes one on each line, with its keys in the columns' order.
func objects(open, between, end string) func(*bufio.Writer, Table) error {
	return func(w *bufio.Writer, t Table) error {
		fmt.Fprint(w, open)
		before := ""
		for row, err := range t.Rows {
			if err != nil {
				return err
			}
			var fields []string
			for at, value := range row {
				if value != nil {
					fields = append(fields, asJSON(t.Columns[at])+":"+asJSON(value))
				}
			}
			fmt.Fprintf(w, "%s{%s}\n", before, strings.Join(fields, ","))
			before = between
		}
		_, err := w.WriteString(end)
		return err
	}
}
