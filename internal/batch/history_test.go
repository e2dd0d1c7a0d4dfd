package batch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
)

// A payment is one piece of work, whatever becomes of its row.
type payment struct {
	id           int
	name, amount string
}

type sheet struct {
	file, title string
	rows        []payment
	// first is the line of its first row.
	first int
}

// A history is what a person does to tables and runs, beside the truth of what was paid.
type history struct {
	*desk
	*rapid.T
	sheets   []*sheet
	column   string
	contract string
	name     string
	serial   int
	// puzzled is set once a question is left open. A new name would then be the answer that the work is new.
	puzzled bool
	paid    map[int]bool
	// sentAs is each payment's row when it was sent, and moved has those that have left their table since.
	sentAs map[int]payment
	moved  map[int]bool
	tally  map[string]int
}

func (h *history) fresh(stem string) string {
	h.serial++
	return fmt.Sprint(stem, h.serial)
}

func (h *history) pick() *sheet {
	return h.sheets[rapid.IntRange(0, len(h.sheets)-1).Draw(h.T, "sheet")]
}

func (h *history) store(s *sheet) {
	lines := [][]string{{h.column, "amount"}}
	if s.title != "" {
		lines = [][]string{{s.title}, lines[0]}
	}
	s.first = len(lines) + 1
	for _, p := range s.rows {
		lines = append(lines, []string{p.name, p.amount})
	}
	h.save(s.file, lines...)
	h.Logf("%s: %v %v", s.file, s.title, s.rows)
}

func (h *history) newPayment() payment {
	name := h.fresh("payee")
	return payment{h.serial, name, rapid.SampledFrom([]string{"900", "1200", h.fresh("7.")}).Draw(h.T, "amount")}
}

// unknowable reports whether a payment that has left its table has no value left of those that were sent. It is then a new row to anyone.
func (h *history) unknowable(p payment) bool {
	was, sent := h.sentAs[p.id]
	return sent && p.name != was.name && p.amount != was.amount
}

// move reports whether the payments may go to another table or batch.
func (h *history) move(rows []payment) bool {
	if slices.ContainsFunc(rows, h.unknowable) {
		return false
	}
	for _, p := range rows {
		h.moved[p.id] = true
	}
	return true
}

func (h *history) correct(row *payment, to payment) {
	if !h.moved[to.id] || !h.unknowable(to) {
		*row = to
	}
}

func (h *history) edit() {
	s := h.pick()
	at := rapid.IntRange(0, len(s.rows)-1).Draw(h.T, "row")
	extension := filepath.Ext(s.file)
	edit := rapid.SampledFrom(strings.Fields("sort insert remove correct-name correct-amount rename copy re-save split join month day column contract name")).Draw(h.T, "edit")
	switch edit {
	case "sort":
		s.rows = rapid.Permutation(s.rows).Draw(h.T, "order")
	case "insert":
		s.rows = slices.Insert(s.rows, at, h.newPayment())
	case "remove":
		if len(s.rows) > 1 {
			s.rows = slices.Delete(s.rows, at, at+1)
		}
	case "correct-name":
		h.correct(&s.rows[at], payment{s.rows[at].id, h.fresh("payee"), s.rows[at].amount})
	case "correct-amount":
		h.correct(&s.rows[at], payment{s.rows[at].id, s.rows[at].name, h.fresh("8.")})
	case "day":
		h.wait(day)
		return
	case "rename":
		file := h.fresh("rows") + extension
		check(os.Rename(h.path(s.file), h.path(file)))
		s.file = file
		return
	case "copy":
		s.file = h.fresh("rows") + extension
	case "re-save":
		s.file = strings.TrimSuffix(s.file, extension) + rapid.SampledFrom([]string{".csv", ".tsv", ".xlsx"}).Draw(h.T, "format")
	case "split":
		if at > 0 && h.move(s.rows[at:]) {
			part := &sheet{file: h.fresh("rows") + extension, title: s.title, rows: slices.Clone(s.rows[at:])}
			s.rows, h.sheets = s.rows[:at], append(h.sheets, part)
			h.store(part)
		}
	case "join":
		if other := h.pick(); other != s && h.move(other.rows) {
			s.rows, h.sheets = append(s.rows, other.rows...), slices.DeleteFunc(h.sheets, func(each *sheet) bool { return each == other })
			if rapid.Bool().Draw(h.T, "delete") {
				check(os.Remove(h.path(other.file)))
			}
		}
	case "month":
		sign := rapid.SampledFrom(strings.Fields("title file saved none")).Draw(h.T, "sign")
		if sign == "title" && s.title != "" {
			s.title = h.fresh("Month ")
		} else if sign == "file" {
			s.file = h.fresh("rows") + extension
		} else {
			h.wait(28 * day)
		}
		for i := range s.rows {
			h.serial++
			s.rows[i].id = h.serial
		}
		if h.sheets = []*sheet{s}; sign == "none" {
			return
		}
	case "column":
		h.column = h.fresh("who")
		for _, each := range h.sheets {
			h.store(each)
		}
	case "contract":
		h.contract = h.fresh("task") + ".yaml"
	case "name":
		if !h.puzzled && !slices.ContainsFunc(h.sheets, func(each *sheet) bool { return !h.move(each.rows) }) {
			h.name = rapid.SampledFrom([]string{"", strings.ToUpper(h.name), h.fresh("batch")}).Draw(h.T, "name")
		}
	}
	h.store(s)
}

func (h *history) spec(s *sheet) Spec {
	h.write(h.contract, strings.ReplaceAll(pay, "{{name}}", "{{"+h.column+"}}"))
	return Spec{Contract: h.contract, Rows: s.file, Name: h.name}
}

// wrong says how a batch that is ready disagrees with the truth.
func (h *history) wrong(b *Batch, s *sheet) string {
	for row, err := range b.Rows() {
		check(err)
		p := s.rows[row.Line-s.first]
		if due := row.Outcome.Status == ledger.Pending; due && h.paid[p.id] {
			return fmt.Sprint(p, " would be sent twice")
		} else if !due && !h.paid[p.id] {
			return fmt.Sprint(p, " would be left out as ", row.Outcome)
		}
	}
	return ""
}

// ready prepares a batch. To a question it gives the true answer; where none fits all its rows, the person has to sort them out, and there is no batch.
func (h *history) ready(s *sheet, limit int) *Batch {
	spec := h.spec(s)
	spec.Limit = limit
	b, err := h.prepare(spec)
	q, asked := errors.AsType[*Question](err)
	if h.Logf("run %s on %s as %q, limit %d: %v", spec.Contract, spec.Rows, spec.Name, limit, err); !asked {
		check(err)
		if wrong := h.wrong(b, s); wrong != "" {
			check(b.Close())
			h.Fatalf("without a question, %s", wrong)
		}
		h.tally["unasked"]++
		return b
	}
	for _, answer := range q.Answers {
		if spec.Accept = answer.Accept; answer.Name != "" {
			spec.Name = answer.Name
		}
		if b, err = h.prepare(spec); err != nil {
			h.Fatalf("the answer %v led to %v", answer, err)
		}
		if h.wrong(b, s) == "" {
			h.Logf("answer %v", answer)
			h.tally[strings.Join(answer.Accept, ",")]++
			h.name = spec.Name
			return b
		}
		check(b.Close())
	}
	h.tally["mixed"]++
	h.puzzled = true
	return nil
}

func (h *history) run() {
	s := h.pick()
	b := h.ready(s, rapid.SampledFrom([]int{0, 0, 1, 2}).Draw(h.T, "limit"))
	if b == nil {
		return
	}
	defer b.Close()
	mishap := rapid.SampledFrom([]string{"", "", "kill", "rival"}).Draw(h.T, "mishap")
	killed, twice := errors.New("killed"), ""
	var rival *Batch
	err := runAll(b, func(job lane.Job) error {
		if mishap == "rival" { // another copy of the contract and the table starts meanwhile
			mishap = ""
			h.write("rival.yaml", h.read(h.contract))
			h.write("rival"+filepath.Ext(s.file), h.read(s.file))
			if rival, _ = h.prepare(Spec{Contract: "rival.yaml", Rows: "rival" + filepath.Ext(s.file)}); rival != nil {
				check(rival.Close())
			}
		}
		p := s.rows[job.Line-s.first]
		if h.paid[p.id] {
			twice = p.name
		}
		if h.paid[p.id], h.sentAs[p.id] = true, p; mishap == "kill" {
			return killed
		}
		return nil
	})
	if twice != "" || rival != nil || (err != nil && !errors.Is(err, killed)) {
		h.Fatalf("sent twice: %q; a rival ran: %v; %v", twice, rival != nil, err)
	}
}

func TestNoRowIsSentTwiceOrLeftOutWithoutAQuestion(t *testing.T) {
	t.Parallel()
	tally := map[string]int{}
	rapid.Check(t, func(r *rapid.T) {
		h := &history{desk: newDesk(t), T: r, column: "name", contract: "task.yaml", paid: map[int]bool{}, sentAs: map[int]payment{}, moved: map[int]bool{}, tally: tally}
		first := &sheet{file: "rows.csv", title: rapid.SampledFrom([]string{"", "Month 0"}).Draw(r, "title")}
		for range rapid.IntRange(1, 4).Draw(r, "rows") {
			first.rows = append(first.rows, h.newPayment())
		}
		h.sheets = []*sheet{first}
		h.store(first)
		for range 6 {
			h.run()
			for range rapid.IntRange(0, 4).Draw(r, "edits") {
				h.edit()
			}
		}
	})
	if t.Log(tally); !t.Failed() && tally["unasked"] < tally[AcceptSame]+tally[AcceptNew] {
		t.Errorf("it asks more often than not: %v", tally)
	}
}
