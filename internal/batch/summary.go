package batch

import (
	"cmp"
	"slices"

	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

// mostListed bounds a summary's lists. The results and the report have every row.
const mostListed = 1000

const mostPreviewed = 3

// A Summary is where a batch stands. Its JSON is public, so a tag never changes.
type Summary struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
	// These count the rows of each status, whichever run gave it.
	Completed int `json:"completed"`
	Failed    int `json:"failed"`
	Unknown   int `json:"unknown"`
	Changed   int `json:"changed"`
	Duplicate int `json:"duplicate"`
	Skipped   int `json:"skipped"`
	Pending   int `json:"pending"`
	// Ran counts the rows that this run ended, and MS is its time.
	Ran int   `json:"ran"`
	MS  int64 `json:"ms"`
	// Stopped is why it ended early.
	Stopped string   `json:"stopped,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Attention lists the first rows of each status that needs a person, in the file's order.
	Attention []Listed `json:"attention"`
	DryRun    bool     `json:"dry_run,omitempty"`
	// WouldRun counts, in a dry run, the rows that a run would start.
	WouldRun int `json:"would_run,omitempty"`
	// Preview shows the first of those as the contract would get them.
	Preview []Previewed `json:"preview,omitempty"`
	Out     string      `json:"out,omitempty"`
	Report  string      `json:"report,omitempty"`
}

// A Listed row is one that needs a person.
type Listed struct {
	Line int `json:"line"`
	ledger.Outcome
}

// A Previewed row is one that a run would start.
type Previewed struct {
	Line   int               `json:"line"`
	Inputs map[string]string `json:"inputs"`
}

// Preview makes the summary that of a dry run.
func (b *Batch) Preview(s *Summary) error {
	s.DryRun, s.WouldRun = true, b.Runs
	for row, err := range b.ledger.Queue() {
		if err != nil || len(s.Preview) == mostPreviewed {
			return err
		}
		if !(lane.Job{Earlier: row.Outcome}).MaybeSent() {
			b.columns.mask(row.Cells)
			s.Preview = append(s.Preview, Previewed{row.Line, b.columns.values(row.Cells)})
		}
	}
	return nil
}

// NeedsAttention reports whether a person should look at a row with the status.
func NeedsAttention(status ledger.Status) bool {
	return status != ledger.Completed && status != ledger.Pending && status != ledger.Skipped
}

// Summarize counts the rows as they stand.
func (b *Batch) Summarize() (Summary, error) {
	s := Summary{Name: b.Name, Notes: b.Notes, Attention: []Listed{}}
	counts := map[ledger.Status]*int{
		ledger.Completed: &s.Completed, ledger.Failed: &s.Failed, ledger.Unknown: &s.Unknown, ledger.Changed: &s.Changed,
		ledger.Duplicate: &s.Duplicate, ledger.Skipped: &s.Skipped, ledger.Pending: &s.Pending,
	}
	for row, err := range b.Rows() {
		if err != nil {
			return s, err
		}
		count := cmp.Or(counts[row.Outcome.Status], &s.Unknown)
		s.Rows++
		if *count++; NeedsAttention(row.Outcome.Status) && *count <= mostListed {
			s.Attention = append(s.Attention, Listed{row.Line, row.Outcome})
		}
	}
	return s, nil
}

// A Group is the rows of one status, with what to do about them.
type Group struct {
	Status ledger.Status
	Count  int
	Advice string
}

// Groups lists the statuses that some row has, the most pressing first.
func (s Summary) Groups() []Group {
	return slices.DeleteFunc([]Group{
		{ledger.Unknown, s.Unknown, "These may have arrived, and are not sent again. Look each up in the application, then add --done TASK or --not-done TASK."},
		{ledger.Changed, s.Changed, "These were sent before, with other values. Change them in the application, or send one anew with --not-done TASK."},
		{ledger.Duplicate, s.Duplicate, "These repeat an earlier row, and were not sent. Remove them, or add --duplicates skip or --duplicates run."},
		{ledger.Failed, s.Failed, "These sent nothing. Mend the cause, and the same command tries them again."},
		{ledger.Pending, s.Pending, "The same command goes on with these."},
		{ledger.Skipped, s.Skipped, ""},
		{ledger.Completed, s.Completed, ""},
	}, func(g Group) bool { return g.Count == 0 })
}

// ExitCode is 3 if a row waits for a person's word, 1 if one is still to be done, and else 0.
func (s Summary) ExitCode() int {
	switch {
	case s.Unknown+s.Changed+s.Duplicate > 0:
		return 3
	case s.Failed > 0, s.Pending > 0 && !s.DryRun:
		return 1
	}
	return 0
}
