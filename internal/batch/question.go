package batch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/outline"
)

// A Question is why a run sends nothing: some of its rows may be work that was done.
type Question struct {
	// Doubts shows the rows, and why they are in doubt.
	Doubts  string
	Answers []Answer
	// Secrets names the inputs whose values no message may show.
	Secrets []string
}

// An Answer is what to add to the command, and what then happens.
type Answer struct {
	Meaning string
	Accept  []string
	Name    string
}

func (q *Question) Error() string {
	return q.Ask(func(a Answer) string { return fmt.Sprint(a.Accept, " ", a.Name) })
}

// Ask words the question, with a command for each answer.
func (q *Question) Ask(command func(Answer) string) string {
	text := q.Doubts
	for _, answer := range q.Answers {
		text += fmt.Sprintf("\n%s:\n  %s", answer.Meaning, command(answer))
	}
	return text
}

func (b *Batch) question(asked *ledger.Question) *Question {
	var text strings.Builder
	fmt.Fprintf(&text, "nothing was sent, as it is not clear whether %s of %s went out before.\n", Count(asked.Alike.Count+asked.New.Count, "row"), b.spec.Rows)
	b.list(&text, "Like rows that were sent", asked.Alike, "was line")
	b.list(&text, "New, or corrections of rows that were sent", asked.New, "is like what was line")
	b.list(&text, "Sent, and not in the table", asked.Gone, "what was line")
	if len(asked.Differences) > 0 {
		fmt.Fprintf(&text, "When they were sent, %s.\n", strings.Join(asked.Differences, "; "))
	}
	if asked.Lapsed {
		text.WriteString("The table has been left since then, so this may be another day's or month's work with the same values.\n")
	}
	if asked.New.Count > 1 && asked.Gone.Count > 0 && len(b.spec.Key) == 0 {
		text.WriteString("If only some are corrections, take the others out for one run, or say which row is which with --key COLUMN.\n")
	}
	sends := func(count int) string {
		if count == 0 {
			return "sends nothing"
		}
		return "sends " + Count(count, "row")
	}
	q := &Question{Doubts: text.String()}
	q.Answers = []Answer{{Meaning: fmt.Sprintf("If it is the same work, and the rows in doubt are not to be sent again (%s)", sends(asked.IfSame)), Accept: []string{AcceptSame}}}
	if further := (Answer{Accept: []string{AcceptRows}}); asked.IfFurther > asked.IfSame {
		which := "the rows in doubt"
		if asked.Further.Same {
			further.Accept, which = []string{AcceptSame, AcceptRows}, "the new rows"
		}
		further.Meaning = fmt.Sprintf("If %s are further ones, and those that were sent before are not to be sent (%s)", which, sends(asked.IfFurther))
		q.Answers = append(q.Answers, further)
	}
	q.Answers = append(q.Answers, Answer{fmt.Sprintf("If it is new work, such as another month's, and every row is to be sent (%s)", sends(asked.IfNew)), []string{AcceptNew}, asked.Name})
	for name := range b.secrets() {
		q.Secrets = append(q.Secrets, name)
	}
	return q
}

func (b *Batch) list(text *strings.Builder, heading string, sample ledger.Sample, relation string) {
	if sample.Count == 0 {
		return
	}
	fmt.Fprintf(text, "%s:\n", heading)
	for _, row := range sample.Rows {
		var parts []string
		if row.Cells != nil {
			b.columns.mask(row.Cells)
			var values []string
			for _, at := range b.InputColumns() {
				values = append(values, fmt.Sprintf("%q", outline.Clip(row.Cells[at], 30)))
			}
			parts = append(parts, fmt.Sprintf("line %d (%s)", row.Line, outline.Clip(strings.Join(values, ", "), 100)))
		}
		if was := asShown(row.Was); was.Status != "" {
			parts = append(parts, fmt.Sprintf("%s %d, sent %s (%s)", relation, row.WasLine, was.Origin(), strings.Join(slices.DeleteFunc([]string{string(was.Status), was.ID()}, isEmpty), ", ")))
		}
		fmt.Fprintf(text, "  %s\n", strings.Join(parts, " "))
	}
	if more := sample.Count - len(sample.Rows); more > 0 {
		fmt.Fprintf(text, "  and %d more\n", more)
	}
}

func isEmpty(text string) bool { return text == "" }
