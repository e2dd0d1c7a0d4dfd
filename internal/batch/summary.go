package batch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

// mostListed bounds a summary's lists. The results and the report have every row.
const mostListed = 1000

const mostPreviewed = 3

// A Summary is where a batch stands. Its JSON is public, so a tag never changes.
type Summary struct {
	// Headline says what this run sent, and what it left because it was sent before.
	Headline string `json:"headline"`
	Name     string `json:"name"`
	Rows     int    `json:"rows"`
	// These count the rows of each status, whichever run gave it.
	Completed int `json:"completed"`
	Failed    int `json:"failed"`
	Unknown   int `json:"unknown"`
	Changed   int `json:"changed"`
	Duplicate int `json:"duplicate"`
	Skipped   int `json:"skipped"`
	Pending   int `json:"pending"`
	// Sent counts the rows that this run sent, or may have. SentBefore counts the completed ones that it did not, and Earlier says where those came from.
	Sent       int       `json:"sent"`
	SentBefore int       `json:"sent_before"`
	Earlier    []Earlier `json:"earlier,omitempty"`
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

// Earlier counts the completed rows that other runs sent from one file. SentAt is the time of the last.
type Earlier struct {
	Rows     int       `json:"rows"`
	SentAt   time.Time `json:"sent_at,omitzero"`
	SentFrom string    `json:"sent_from,omitempty"`
}

func (e Earlier) String() string {
	return Count(e.Rows, "row") + ", " + ledger.Outcome{SentAt: e.SentAt, SentFrom: e.SentFrom}.Origin()
}

func (s *Summary) addEarlier(o ledger.Outcome) {
	at := slices.IndexFunc(s.Earlier, func(e Earlier) bool { return e.SentFrom == o.SentFrom })
	if at < 0 {
		at, s.Earlier = len(s.Earlier), append(s.Earlier, Earlier{SentFrom: o.SentFrom})
	}
	s.SentBefore++
	if s.Earlier[at].Rows++; o.SentAt.After(s.Earlier[at].SentAt) {
		s.Earlier[at].SentAt = o.SentAt
	}
}

// headline begins with what was sent, even if that is nothing.
func (s Summary) headline() string {
	var counts []string
	for _, group := range s.Groups() {
		counts = append(counts, fmt.Sprint(group.Count, " ", group.Title()))
	}
	sent := "Sent " + Count(s.Sent, "row")
	switch {
	case s.DryRun && s.WouldRun == 0:
		sent = "A run would send nothing"
	case s.DryRun:
		sent = "A run would start " + Count(s.WouldRun, "row")
	case s.Sent == 0:
		sent = "Nothing was sent"
	}
	return fmt.Sprintf("%s. The table has %s: %s", sent, Count(s.Rows, "row"), strings.Join(counts, ", "))
}

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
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
	s.Headline = s.headline()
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
	if err := b.maskPasswords(); err != nil {
		return Summary{}, err
	}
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
		switch s.Rows++; {
		case row.SentBefore && row.Outcome.Status == ledger.Completed:
			s.addEarlier(row.Outcome)
		case !row.SentBefore && (row.Outcome.Status == ledger.Completed || row.Outcome.Status == ledger.Unknown):
			s.Sent++
		}
		if *count++; NeedsAttention(row.Outcome.Status) && *count <= mostListed {
			s.Attention = append(s.Attention, Listed{row.Line, row.Outcome})
		}
	}
	s.Headline = s.headline()
	return s, nil
}

// A Group is the rows of one status, with what to do about them. Before marks the completed ones that this run did not send.
type Group struct {
	Status ledger.Status
	Before bool
	Count  int
	Advice string
}

// Title is what the group is called.
func (g Group) Title() string {
	if g.Before {
		return "sent before"
	}
	return string(g.Status)
}

// Groups lists the statuses that some row has, the most pressing first.
func (s Summary) Groups() []Group {
	return slices.DeleteFunc([]Group{
		{ledger.Unknown, false, s.Unknown, "These may have arrived, and are not sent again. Look each up in the application, then add --done TASK or --not-done TASK."},
		{ledger.Changed, false, s.Changed, "These were sent before, with other values. Change one in the application and add --done TASK, or send it anew with --not-done TASK."},
		{ledger.Duplicate, false, s.Duplicate, "These repeat another row, and were not sent. Remove them, or add --duplicates skip or --duplicates run."},
		{ledger.Failed, false, s.Failed, "These sent nothing. Mend the cause, and the same command tries them again."},
		{ledger.Pending, false, s.Pending, "The same command goes on with these."},
		{ledger.Skipped, false, s.Skipped, ""},
		{ledger.Completed, false, s.Completed - s.SentBefore, ""},
		{ledger.Completed, true, s.SentBefore, "These were not sent again. If the table is new work, such as another month's, add --name NAME --accept new."},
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
