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
	"regexp"
	"slices"
	"strings"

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

// What a user can accept. All but the last answer a [Question].
const (
	AcceptSame     = "same"
	AcceptRows     = "rows"
	AcceptNew      = "new"
	AcceptContract = "contract"
	AcceptTotals   = "totals"
)

// AcceptChoices lists them.
var AcceptChoices = []string{AcceptSame, AcceptRows, AcceptNew, AcceptContract, AcceptTotals}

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

func (s Spec) accepts(what string) bool { return slices.Contains(s.Accept, what) }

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
	setting ledger.Setting
}

// Prepare checks the contract and every row, and changes nothing but for the verdicts.
// If it cannot tell whether some rows were sent before, the error is a [*Question].
func Prepare(client *api.Client, spec Spec) (_ *Batch, err error) {
	b := &Batch{spec: spec}
	table, err := b.load(client)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	if b.ledger, err = ledger.Open(client.Home); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = b.Close() // nothing was sent, so nothing can be lost
		}
	}()
	b.setting = b.settingOf(table, client)
	if err := b.add(table); err != nil {
		return nil, err
	}
	b.Notes = append(table.Notes, b.Notes...)
	if err := b.match(); err != nil {
		return nil, err
	}
	b.Looks, b.Runs, err = b.ledger.Enqueue(cmp.Or(spec.Limit, -1))
	return b, err
}

// Close lets go of the batch.
func (b *Batch) Close() error { return b.ledger.Close() }

func (b *Batch) add(table *rows.Table) error {
	defer table.Close() // before the matching, which needs the room
	count := 0
	err := b.ledger.Add(func() (ledger.Row, error) {
		read, err := table.Next()
		if err != nil {
			return ledger.Row{}, err
		}
		count++
		for at, column := range b.columns.all {
			if column.Key && read.Cells[at] == "" {
				return ledger.Row{}, b.faultAt(read.Line, "%q is empty, and --key says that it identifies the row; fill it in", b.Columns[at])
			}
		}
		return ledger.Row{Line: read.Line, Cells: read.Cells, Spellings: formerSpellings(read), Outcome: b.checkInputs(read.Cells)}, nil
	})
	if err == nil && count == 0 {
		return b.faultAt(0, "there is a header, and no row under it")
	}
	return err
}

var bareNumber = regexp.MustCompile(`\d*\.?\d+%?`)

// formerSpellings are how the ledger's format 1 may know a workbook's number: as stored, or as shown without its signs and separators.
func formerSpellings(row rows.Row) map[int][]string {
	spellings := map[int][]string{}
	for at, number := range row.Numbers {
		bare := strings.Join(bareNumber.FindAllString(row.Cells[at], -1), "")
		if number[0] == '-' {
			bare = "-" + bare
		}
		spellings[at] = []string{bare, number}
	}
	return spellings
}

func (b *Batch) faultAt(line int, format string, args ...any) error {
	return &rows.Fault{File: b.spec.Rows, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (b *Batch) match() error {
	spec := b.spec
	if spec.accepts(AcceptNew) && spec.Name == "" && b.setting.Key == "" {
		return errors.New("new work needs a name, so that the same command again does not send it twice; add --name NAME")
	}
	err := b.ledger.Match(ledger.Request{
		Setting: b.setting, Columns: b.columns.all, Name: spec.Name, Done: spec.Done, NotDone: spec.NotDone,
		Copies: map[string]ledger.Status{"": ledger.Duplicate, ReportDuplicates: ledger.Duplicate, SkipDuplicates: ledger.Skipped}[spec.Duplicates],
		Accept: ledger.Answers{Same: spec.accepts(AcceptSame), Contract: spec.accepts(AcceptContract), Rows: spec.accepts(AcceptRows), New: spec.accepts(AcceptNew)},
	})
	if failed := b.maskPasswords(); failed != nil {
		return failed
	}
	if clash, ok := errors.AsType[ledger.Clash](err); ok {
		return b.faultAt(clash.Second, "%v", clash)
	} else if q, ok := errors.AsType[*ledger.Question](err); ok {
		return b.question(q)
	} else if err != nil {
		return err
	}
	if b.Name = b.ledger.Name; b.ledger.StepsChanged() {
		b.note("the contract has changed since the last run; the rows that were sent are not sent again")
	}
	return nil
}

// Rows yields every row as it stands, in the file's order, without its secrets.
func (b *Batch) Rows() iter.Seq2[ledger.Row, error] {
	return func(yield func(ledger.Row, error) bool) {
		for row, err := range b.ledger.Rows() {
			if row.Outcome = asShown(row.Outcome); err == nil {
				b.columns.mask(row.Cells)
			}
			row.Outcome = withOrigin(row)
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

// withOrigin keeps a row that this run did not send from looking as if it had.
func withOrigin(row ledger.Row) ledger.Outcome {
	o := row.Outcome
	switch origin := "sent " + o.Origin(); {
	case o.Status == ledger.Completed && row.SentBefore:
		o.Reason, o.Message = ledger.SentBefore, strings.TrimSuffix("already "+origin+"; "+o.Message, "; ")
	case o.Status == ledger.Changed && o.ID() != "":
		o.Message += "; that one was " + origin
	case row.SentBefore:
		o.Message += " (begun " + o.Origin() + ")"
	}
	return o
}
