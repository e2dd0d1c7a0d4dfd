package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// mostShown bounds the rows of each kind that a question shows.
const mostShown = 5

// A Question is why a run sends nothing: it cannot tell whether some rows are work that was done.
type Question struct {
	// Alike rows have the values, or the key, of sent ones. New rows may be corrections of sent ones. Gone rows were sent, and are not in the table.
	Alike, New, Gone Sample
	Differences      []string
	// Lapsed is set if the table was left so long that it may be another round of the same values.
	Lapsed bool
	// The rows that a run would send after each answer.
	IfSame, IfFurther, IfNew int
	// Further is the answer that sends the rows in doubt, and leaves those that are known.
	Further Answers
	// Name is one for new work.
	Name string
}

func (*Question) Error() string { return "it is not clear whether these rows were sent before" }

// A Sample is the first few of some rows.
type Sample struct {
	Count int
	Rows  []Doubt
}

// A Doubt is a row of the table, a row that was sent, or one of each.
type Doubt struct {
	Line  int
	Cells []string
	// WasLine is where the sent row stood.
	WasLine int
	Was     Outcome
}

// A doubt is what is open about a row.
type doubt uint8

const (
	noDoubt doubt = iota
	alike
	correction
)

// findDoubts says what is open about each row. While a sent row is gone, any new row may be its correction, even if another is more like it.
func (m *matcher) findDoubts() error {
	for n := range m.rows {
		switch r := &m.rows[n]; {
		case r.held && (!r.source.own() || r.like == sameValues || r.lapsed):
			r.doubt = alike
		case r.held, r.barred:
		case r.rival != nil && r.rival.like != unlike:
			r.doubt = alike
		case r.rival != nil, len(m.gone) > 0 && (r.source == nil || !r.source.own()):
			r.doubt = correction
		}
	}
	return nil
}

// partner is the sent entry that a row in doubt may be, if there is one.
func (r *workRow) partner() *tie {
	if r.held {
		return &r.tie
	}
	return r.rival
}

// further reports whether a row that is like a sent one can be another row of a work that is under way.
func (m *matcher) further(r *workRow) bool {
	t := r.partner()
	return m.established && (t.like == sameValues || t.source.batch != m.ledger.Name)
}

// leaves reports whether the user has said that a row in doubt was sent.
func (m *matcher) leaves(r *workRow) bool {
	if r.doubt == correction {
		return m.Accept.Same && !m.Accept.Rows
	}
	t := r.partner()
	return m.Accept.Same || (m.Accept.Contract && !t.lapsed && t.like != sameValues && !slices.ContainsFunc(t.source.differences, func(d Difference) bool { return !d.OfContract }))
}

// sends reports whether the user has said that it was not.
func (m *matcher) sends(r *workRow) bool {
	return m.Accept.Rows && !m.leaves(r) && (r.doubt == correction || m.further(r))
}

func (m *matcher) ask() error {
	q, open, further := &Question{Further: Answers{Rows: true}}, false, 0
	for n := range m.rows {
		r := &m.rows[n]
		if !r.barred {
			q.IfNew++
		}
		var err error
		switch open = open || (r.doubt != noDoubt && !m.leaves(r) && !m.sends(r)); {
		case r.doubt == alike:
			if m.further(r) {
				further++
			} else {
				q.Further.Same = true
			}
			if !r.held {
				q.IfSame++
			}
			err = m.show(q, &q.Alike, n, r.partner())
		case r.doubt == correction:
			err = m.show(q, &q.New, n, r.rival)
		case !r.held && !r.barred:
			q.IfSame++
		}
		if err != nil {
			return err
		}
	}
	if !open {
		return nil
	}
	if q.IfFurther = q.IfSame + q.New.Count; !q.Further.Same {
		q.IfFurther += further
	}
	var err error
	if q.New.Count > 0 {
		for _, gone := range m.gone {
			err = cmp.Or(err, m.show(q, &q.Gone, -1, &tie{source: gone.source, entry: gone.entry, line: gone.line}))
		}
	}
	if err == nil {
		q.Name, err = m.freshName()
	}
	return cmp.Or(err, m.ledger.exec(`REPLACE INTO questions VALUES (?, ?)`, m.about, m.defaultName()), error(q))
}

// show adds a row, a sent entry, or both to a sample.
func (m *matcher) show(q *Question, sample *Sample, n int, was *tie) error {
	if sample.Count++; sample.Count > mostShown {
		return nil
	}
	var d Doubt
	if n >= 0 {
		for row, err := range m.ledger.rowsFrom(n) {
			if d.Line, d.Cells = row.Line, row.Cells; err != nil {
				return err
			}
			break
		}
	}
	if was != nil {
		differences := was.source.differences
		q.Lapsed = q.Lapsed || was.lapsed
		if text := map[likeness]string{sameValues: "cells that are not sent were different", sameKey: "the rows with these keys had other values"}[was.like]; text != "" {
			differences = append(slices.Clip(differences), Difference{Text: text})
		}
		for _, difference := range differences {
			if !slices.Contains(q.Differences, difference.Text) {
				q.Differences = append(q.Differences, difference.Text)
			}
		}
		d.WasLine = was.line
		if err := m.ledger.db.QueryRow(`SELECT outcome FROM entries WHERE id = ?`, was.entry).Scan(asJSON{&d.Was}); err != nil {
			return m.ledger.fault(err)
		}
	}
	sample.Rows = append(sample.Rows, d)
	return nil
}

// freshName is the name that the user gave, if no batch has it, or else the day's.
func (m *matcher) freshName() (string, error) {
	day := time.Now().Format(time.DateOnly)
	for i, name := 1, cmp.Or(m.Name, day); ; i++ {
		if known, err := m.knownName(name); known == "" {
			return name, err
		}
		if name = day; i > 1 {
			name = fmt.Sprint(day, "-", i)
		}
	}
}
