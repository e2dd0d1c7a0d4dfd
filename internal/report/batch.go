package report

import (
	_ "embed"
	"html/template"
	"io"
	"iter"
	"time"
)

//go:embed batch.html
var batchSource string

// A Batch is what the report of a batch shows.
type Batch struct {
	Name, Goal, File string
	// Headline says what the run sent.
	Headline string
	// Status is one word for the whole, and Stopped why its run ended early.
	Status, Stopped string
	Written         time.Time
	Figures         []Figure
	Notes           []string
	// Columns head the cells of each row.
	Columns  []string
	Sections []Section
}

// A Figure is a count of rows.
type Figure struct {
	Label string
	Count int
}

// A Section is a table of rows, with what to do about them.
type Section struct {
	Title, Advice string
	Trouble       bool
	Rows          iter.Seq[BatchRow]
}

// A BatchRow is one row, and what became of it.
type BatchRow struct {
	Line                          int
	Cells                         []string
	Status, Reason, Message, Task string
}

// WriteBatch writes a batch as one page. Its rows are streamed.
func WriteBatch(w io.Writer, b Batch) error {
	page, err := template.New("batch").Parse(batchSource)
	if err != nil {
		return err
	}
	css, hash := styled("body { max-width: 1200px; }\n.figures { margin-bottom: 6px; }\ntd .status { padding: 2px 10px; white-space: nowrap; }\n")
	return page.Execute(w, struct {
		Batch
		Style     template.CSS
		StyleHash string
	}{b, css, hash})
}
