package batch

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/errand-gui/errand/internal/atomicfile"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/report"
	"github.com/errand-gui/errand/internal/table"
)

// Files are where a run's results and report go. Without Out there are no results.
type Files struct{ Out, Report string }

// Check finds, before any row runs, what would keep the files from being written or make them replace an input.
func (f Files) Check(spec Spec) error {
	if f.Out != "" {
		if _, err := table.FormatOf(f.Out); err != nil {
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
		draft, err := os.CreateTemp(filepath.Dir(file), atomicfile.Drafts)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w; choose a folder that exists, and is yours", file, errors.Unwrap(err))
		}
		_ = errors.Join(draft.Close(), os.Remove(draft.Name())) // it is empty
	}
	return nil
}

// CheckOwner refuses to replace a file that is not this batch's results, or a batch's report.
func (b *Batch) CheckOwner(files Files) error {
	if head := headOf(files.Report); len(head) > 0 && !bytes.Contains(head, []byte("· errand batch</title>")) {
		return fmt.Errorf("--report would replace %s, which is not the report of a batch; remove it, or choose another name", files.Report)
	}
	if len(headOf(files.Out)) == 0 {
		return nil
	}
	switch written, err := b.ledger.Results(wholePath(files.Out)); {
	case err != nil:
		return err
	case written.Batch != "" && !written.Ours && written.Digest == digestOf(files.Out):
		return fmt.Errorf("--out would replace %s, which has the results of another batch (%s); remove it, or choose another name", files.Out, written.Batch)
	case written.Digest != digestOf(files.Out) && ((written.Batch != "" && !written.Ours) || !b.holdsOnlyResults(files.Out)):
		return fmt.Errorf("--out would replace %s, which holds something other than this batch's results; remove it, or choose another name", files.Out)
	}
	return nil
}

// headOf is the start of a file, or nothing if there is none.
func headOf(file string) []byte {
	opened, err := os.Open(file)
	if err != nil && (file == "" || errors.Is(err, os.ErrNotExist)) {
		return nil
	} else if err != nil {
		return []byte(err.Error()) // it is someone's
	}
	defer opened.Close()
	head, _ := io.ReadAll(io.LimitReader(opened, 16<<10))
	return head
}

func digestOf(file string) string {
	sum := sha256.New()
	if opened, err := os.Open(file); err == nil {
		defer opened.Close()
		_, _ = io.Copy(sum, opened) // a part has another digest than the whole
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// wholePath is a file's one name, if it exists.
func wholePath(file string) string {
	path, _ := filepath.Abs(file) // without a working folder, nothing has been read either
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// replace leaves the old content or the new, and returns the file's whole path.
func replace(file string, write func(io.Writer) error) (string, error) {
	err := atomicfile.Stream(file, 0o600, func(draft *os.File) error {
		out := bufio.NewWriter(draft)
		return errors.Join(write(out), out.Flush())
	})
	if err != nil {
		return "", fmt.Errorf("cannot write %s (%w); close it if it is open, and run the same command, which sends no row again", file, err)
	}
	return filepath.Abs(file)
}

// Write writes the results and the report, and names them in the summary.
func (b *Batch) Write(files Files, home string, s *Summary) error {
	var failed, err error
	if files.Out != "" {
		if s.Out, failed = replace(files.Out, func(w io.Writer) error { return b.writeResults(w, files.Out) }); failed == nil {
			failed = b.ledger.Wrote(wholePath(files.Out), digestOf(files.Out))
		}
	}
	file := cmp.Or(files.Report, filepath.Join(ledger.Folder(home), ledger.FileStem(b.Name)+".html"))
	s.Report, err = replace(file, func(w io.Writer) error { return b.writeReport(w, *s) })
	return errors.Join(failed, err)
}

func (b *Batch) writeReport(w io.Writer, s Summary) error {
	page := report.Batch{
		Name: b.Name, Goal: b.setting.Goal, Headline: s.Headline, File: filepath.Base(b.spec.Rows), Stopped: s.Stopped, Written: time.Now(), Notes: s.Notes,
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
		page.Figures = append(page.Figures, report.Figure{Label: group.Title(), Count: group.Count})
		page.Sections = append(page.Sections, report.Section{
			Title: fmt.Sprint(Count(group.Count, "row"), ": ", group.Title()), Advice: group.Advice, Trouble: NeedsAttention(group.Status),
			Rows: func(yield func(report.BatchRow) bool) {
				for row, err := range b.Rows() {
					failed = cmp.Or(failed, err)
					if row.Outcome.Status == group.Status && (row.Outcome.Reason == ledger.SentBefore) == group.Before && err == nil && !yield(shown(row, inputs, outputs)) {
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
		shown.Cells = append(shown.Cells, table.Text(o.Outputs[name]))
	}
	return shown
}
