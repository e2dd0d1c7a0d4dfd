// Package batch runs one contract once for each row of a file, and never sends a row twice.
//
// [Prepare] reads the whole file and compares it with the ledger, so that
// every doubt is raised before a row runs. [Batch.Run] then does what is left.
package batch

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/batch/rows"
)

// What to do with a row that is the same as an earlier one.
const (
	ReportDuplicates = "report"
	SkipDuplicates   = "skip"
	RunDuplicates    = "run"
)

// DuplicateChoices lists them.
var DuplicateChoices = []string{ReportDuplicates, SkipDuplicates, RunDuplicates}

// The changes that a user can accept.
const (
	AcceptRows     = "rows"
	AcceptContract = "contract"
)

// A Spec is what the user asks for.
type Spec struct {
	// Contract, Setup and Rows are files.
	Contract, Setup, Rows string
	Sheet, Encoding       string
	Inputs                map[string]string
	Options               api.Options
	Fresh                 bool

	// Name is the batch's, and Key the columns that identify a row.
	Name       string
	Key        []string
	Duplicates string
	Accept     []string
	// Done and NotDone are verdicts on tasks whose outcome is unknown.
	Done, NotDone []string
	// Limit bounds the rows that are started, unless it is zero.
	Limit int
}

// A Batch is ready to run.
type Batch struct {
	Name  string
	Order lane.Order
	// Columns are the file's headings, and Notes what the user should know before it runs.
	Columns, Notes []string
	// Looks counts the rows whose outcome is to be looked up, and Runs those that are to be started.
	Looks, Runs int

	spec    Spec
	ledger  *ledger.Ledger
	columns binding
}

// Prepare checks the contract and every row, and changes nothing but for the verdicts.
func Prepare(client *api.Client, spec Spec) (_ *Batch, err error) {
	b := &Batch{spec: spec}
	table, err := b.load(client)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	if b.Name, err = b.name(); err != nil {
		return nil, err
	}
	if b.ledger, err = ledger.Open(client.Home, b.Name); err != nil {
		return nil, err
	}
	for _, stage := range []func() error{func() error { return b.add(table) }, b.rule, b.match, b.guard} {
		if err := stage(); err != nil {
			return nil, errors.Join(err, b.Close())
		}
	}
	b.Notes = append(table.Notes, b.Notes...)
	if b.Looks, b.Runs, err = b.ledger.Enqueue(cmp.Or(spec.Limit, -1)); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close lets go of the batch.
func (b *Batch) Close() error { return b.ledger.Close() }

// name does not depend on the rows' file, which people rename and save anew.
func (b *Batch) name() (string, error) {
	if name := cmp.Or(b.spec.Name, b.Order.Task.Contract.Key); name != "" {
		return name, nil
	}
	path, err := filepath.Abs(b.spec.Contract)
	if resolved, failed := filepath.EvalSymlinks(path); err == nil && failed == nil {
		return resolved, nil
	}
	return path, err
}

func (b *Batch) add(table *rows.Table) error {
	count := 0
	err := b.ledger.Add(b.columns.shape, func() (ledger.Row, error) {
		read, err := table.Next()
		if err != nil {
			return ledger.Row{}, err
		}
		count++
		for _, at := range b.columns.keyAt {
			if read.Cells[at] == "" {
				return ledger.Row{}, b.faultAt(read.Line, "%q is empty, and --key says that it identifies the row; fill it in", b.Columns[at])
			}
		}
		row := ledger.Row{Line: read.Line, Cells: read.Cells, Outcome: b.checkInputs(read.Cells)}
		for _, at := range b.columns.known {
			row.Known = append(row.Known, read.Cells[at])
		}
		return row, nil
	})
	if err == nil && count == 0 {
		return b.faultAt(0, "there is a header, and no row under it")
	}
	return err
}

func (b *Batch) faultAt(line int, format string, args ...any) error {
	return &rows.Fault{File: b.spec.Rows, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (b *Batch) rule() error {
	for _, id := range slices.Concat(b.spec.Done, b.spec.NotDone) {
		done := slices.Contains(b.spec.Done, id)
		if done && slices.Contains(b.spec.NotDone, id) {
			return fmt.Errorf("%s is given to both --done and --not-done; keep one", id)
		}
		if err := b.ledger.Rule(id, done); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) match() (err error) {
	key := b.columns.key
	if len(key) > 0 {
		if first, second, err := b.ledger.Clash(key); err != nil {
			return err
		} else if first != 0 {
			return b.faultAt(second, "this row has the same key as line %d, and other values; remove one, or add a column to --key", first)
		}
	}
	switch b.spec.Duplicates {
	case RunDuplicates:
	case SkipDuplicates:
		err = b.ledger.Duplicates(ledger.Skipped)
	default:
		err = b.ledger.Duplicates(ledger.Duplicate)
	}
	if err != nil {
		return err
	}
	return b.ledger.Match(b.purpose(), key)
}

// Rows yields every row as it stands, in the file's order, without its secrets.
func (b *Batch) Rows() iter.Seq2[ledger.Row, error] {
	return func(yield func(ledger.Row, error) bool) {
		for row, err := range b.ledger.Rows() {
			if row.Outcome = asShown(row.Outcome); err == nil {
				b.columns.mask(row.Cells)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// asShown is an outcome as a user sees it, to whom a row that was left sending is unknown.
func asShown(o ledger.Outcome) ledger.Outcome {
	switch {
	case o.Status != ledger.Sending:
		return o
	case o.Workflow != "":
		return o.Interrupted("the batch was cut short after handing it to Temporal; the next run with --temporal fetches its outcome")
	}
	return o.Interrupted("the batch was cut short as it was being sent; the next run on this machine looks for its outcome")
}
