package batch

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/batch/results"
	"github.com/errand-gui/errand/internal/report"
)

// Files are where a run's results and report go. Without Out there are no results.
type Files struct{ Out, Report string }

// Check finds, before any row runs, what would keep the files from being written or make them replace an input.
func (f Files) Check(spec Spec) error {
	if f.Out != "" {
		if _, err := results.FormatOf(f.Out); err != nil {
			return err
		}
		if filepath.Clean(f.Out) == filepath.Clean(f.Report) {
			return errors.New("--out and --report name the same file; choose another for one")
		}
	}
	for _, file := range []string{f.Out, f.Report} {
		if file == "" {
			continue
		}
		if there, err := os.Stat(file); err == nil {
			if !there.Mode().IsRegular() {
				return fmt.Errorf("%s is not a plain file; choose another name", file)
			}
			for _, input := range []string{spec.Rows, spec.Contract, spec.Setup} {
				if other, err := os.Stat(input); err == nil && os.SameFile(there, other) {
					return fmt.Errorf("writing %s would replace a file that the batch reads; choose another name", file)
				}
			}
		}
		draft, err := draftOf(file)
		if err != nil {
			return err
		}
		_ = errors.Join(draft.Close(), os.Remove(draft.Name())) // it is empty
	}
	return nil
}

func draftOf(file string) (*os.File, error) {
	draft, err := os.CreateTemp(filepath.Dir(file), ".errand-*")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; choose a folder that exists, and is yours", file, errors.Unwrap(err))
	}
	return draft, nil
}

// replace leaves the old content or the new, and returns the file's whole path.
func replace(file string, write func(io.Writer) error) (string, error) {
	draft, err := draftOf(file)
	if err != nil {
		return "", err
	}
	out := bufio.NewWriter(draft)
	if err = errors.Join(write(out), out.Flush(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), file)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return "", fmt.Errorf("cannot write %s (%w); close it if it is open, and run the same command, which sends no row again", file, err)
	}
	return filepath.Abs(file)
}

// Write writes the results and the report, and names them in the summary.
func (b *Batch) Write(files Files, home string, s *Summary) error {
	var failed, err error
	if files.Out != "" {
		s.Out, failed = replace(files.Out, func(w io.Writer) error {
			format, err := results.FormatOf(files.Out)
			if err != nil {
				return err
			}
			return format(w, results.Table{Columns: b.Columns, Outputs: b.Order.Task.Contract.Outputs(), Rows: b.Rows()})
		})
	}
	file := cmp.Or(files.Report, filepath.Join(ledger.Folder(home), ledger.FileStem(b.Name)+".html"))
	s.Report, err = replace(file, func(w io.Writer) error { return b.writeReport(w, *s) })
	return errors.Join(failed, err)
}

func (b *Batch) writeReport(w io.Writer, s Summary) error {
	page := report.Batch{
		Name: b.Name, Goal: b.Goal(), File: filepath.Base(b.spec.Rows), Stopped: s.Stopped, Written: time.Now(), Notes: s.Notes,
		Status:  map[int]string{0: "completed", 1: "unfinished", 3: "escalated"}[s.ExitCode()],
		Figures: []report.Figure{{Label: "rows", Count: s.Rows}},
	}
	inputs, outputs := b.InputColumns(), b.Order.Task.Contract.Outputs()
	for _, at := range inputs {
		page.Columns = append(page.Columns, b.Columns[at])
	}
	page.Columns = append(page.Columns, outputs...)
	var failed error
	for _, group := range s.Groups() {
		page.Figures = append(page.Figures, report.Figure{Label: string(group.Status), Count: group.Count})
		page.Sections = append(page.Sections, report.Section{
			Title: fmt.Sprint(Count(group.Count, "row"), ": ", group.Status), Advice: group.Advice, Trouble: NeedsAttention(group.Status),
			Rows: func(yield func(report.BatchRow) bool) {
				for row, err := range b.Rows() {
					failed = cmp.Or(failed, err)
					if row.Outcome.Status == group.Status && err == nil && !yield(shown(row, inputs, outputs)) {
						return
					}
				}
			},
		})
	}
	err := report.WriteBatch(w, page)
	return errors.Join(err, failed)
}

func shown(row ledger.Row, inputs []int, outputs []string) report.BatchRow {
	o := row.Outcome
	shown := report.BatchRow{Line: row.Line, Status: string(o.Status), Reason: o.Reason, Message: o.Message, Task: o.ID()}
	for _, at := range inputs {
		shown.Cells = append(shown.Cells, row.Cells[at])
	}
	for _, name := range outputs {
		shown.Cells = append(shown.Cells, results.Text(o.Outputs[name]))
	}
	return shown
}
