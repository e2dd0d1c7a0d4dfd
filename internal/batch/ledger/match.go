package ledger

import (
	"cmp"
	"fmt"
	"slices"
)

// A Request says what a run's rows are, and what its user has said of them.
type Request struct {
	Setting Setting
	Columns []Column
	// Name is the one that the user gave the batch, if any.
	Name string
	// Copies is the status of a row that repeats another, or empty if it is to be sent.
	Copies Status
	Accept Answers
	// Done and NotDone are verdicts on tasks.
	Done, NotDone []string
}

// Answers settle a [Question].
type Answers struct {
	// Same says that the rows in doubt were sent. Contract says so where only the contract has changed.
	Same, Contract bool
	// Rows says that the rows in doubt are further rows of this work, and New that the whole table is other work.
	Rows, New bool
}

// A sighting is an entry's row in a source.
type sighting struct {
	entry, at, updated int64
	line               int
	held               bool
	hashes             hashList
}

// A likeness is how a row agrees with a sighting.
type likeness uint8

const (
	unlike likeness = iota
	sameCells
	sameValues // in the columns that are sent
	sameKey
)

// A tie is a row's likeness to an entry.
type tie struct {
	source       *source
	entry        int64
	line         int
	held, lapsed bool
	like         likeness
}

// A workRow is what matching has found out about a row.
type workRow struct {
	tie
	line int
	// rival is a sent entry that the row is not tied to, and may be all the same.
	rival *tie
	doubt doubt
	// barred is set if a verdict keeps it from running, and copyOf is the line that it repeats.
	barred, exactCopy bool
	copyOf            int
	// unseen is set if the ledger is not to remember the row, so that the next run judges it anew.
	unseen bool
}

// open reports whether the row would be sent, were it not in doubt.
func (r workRow) open() bool { return !r.held && !r.barred }

// A matcher compares a run's rows with the ledger.
type matcher struct {
	Request
	ledger *Ledger
	view   *view
	views  map[string]*view // by shape
	rows   []workRow
	// sources are those that bear on the run: the most alike first, and then the latest.
	sources []*source
	// taken has the entries that are tied to a row, isGone those of gone, and done those of --done.
	taken, isGone entrySet
	done          map[int64]bool
	gone          []goneRow
	// established is set if the table has run before, for this purpose, and cleared is the latest of its sources'.
	established bool
	cleared     int64
	// about is a digest of the rows and the setting, under which a question is remembered.
	about string
}

// Match ties each row to the entry that stands for it, if one does. If that is in doubt, the error is a [*Question].
//
// It changes nothing but for the verdicts. Other runs wait until Begin or Close.
func (l *Ledger) Match(request Request) error {
	if err := l.turn.Lock(); err != nil {
		return l.fault(err)
	}
	setting := &request.Setting
	l.inputs, setting.Inputs, setting.Steps = setting.Inputs, l.hasher.digest(setting.Inputs), l.hasher.digest(setting.Steps)
	m := &matcher{Request: request, ledger: l, done: map[int64]bool{}, views: map[string]*view{}}
	l.match = m
	for _, stage := range []func() error{m.load, m.checkKey, m.rule, m.findSources, m.name, m.tieRows, m.findCopies, m.findGone, m.findCorrections, m.findDoubts, m.ask, m.settle} {
		if err := stage(); cmp.Or(m.readError(), err) != nil {
			return cmp.Or(m.readError(), err)
		}
	}
	return nil
}

// readError is the first in reading the views' hashes, after which nothing that was found holds.
func (m *matcher) readError() error {
	for _, v := range m.views {
		if v != nil && v.file.Err() != nil {
			return m.ledger.fault(v.file.Err())
		}
	}
	return nil
}

func (m *matcher) close() {
	for _, v := range m.views {
		if v != nil {
			v.file.Close()
		}
	}
}

func (m *matcher) load() (err error) {
	m.rows = make([]workRow, 0, m.ledger.count)
	if m.view, err = m.ledger.newView(shapeOf(m.Columns), false, m.Columns); err != nil {
		return err
	}
	m.views[fmt.Sprint(m.view.shape, false)] = m.view
	table, whole := m.Setting, uint64(0)
	for _, mixed := range m.view.mixed(m.view.all...) {
		whole += mixed
	}
	table.Key = ""
	m.about = Digest([]any{table.identity(), whole})
	return each(m.ledger, func(r *workRow) []any { return []any{&r.line, &r.barred} }, func(r workRow) { m.rows = append(m.rows, r) },
		`SELECT line, verdict IS NOT NULL FROM work ORDER BY n`)
}

// A Clash is two lines that have the same key, and are not the same row.
type Clash struct{ First, Second int }

func (c Clash) Error() string {
	return fmt.Sprintf("this row has the same key as line %d, and other values; remove one, or add a column to --key", c.First)
}

func (m *matcher) checkKey() error {
	v := m.view
	if v.key == nil {
		return nil
	}
	keys, whole := v.mixed(v.key...), v.mixed(v.all...)
	for n, x := 0, indexOf(keys); n < len(keys); n++ {
		if first := x.first[keys[n]] - 1; whole[n] != whole[first] {
			return Clash{m.rows[first].line, m.rows[n].line}
		}
	}
	return nil
}

func (m *matcher) rule() error {
	for _, task := range slices.Concat(m.Done, m.NotDone) {
		done := slices.Contains(m.Done, task)
		if done && slices.Contains(m.NotDone, task) {
			return fmt.Errorf("%s is given to both --done and --not-done; keep one", task)
		}
		entry, err := m.ledger.rule(task, done)
		if err != nil {
			return err
		}
		m.done[entry] = done
	}
	return nil
}

// sightings visits a source's, those that may have been sent first.
func (m *matcher) sightings(s *source, visit func(sighting)) error {
	return each(m.ledger, func(s *sighting) []any { return []any{&s.entry, &s.at, &s.updated, &s.line, &s.held, &s.hashes} }, visit, `SELECT entry, at, updated, line, `+held+` AS held, hashes FROM sightings JOIN entries ON id = entry WHERE source = ? ORDER BY held DESC, entry`, s.id)
}

// tieRows ties rows to entries, one to one, by the closest likeness first.
func (m *matcher) tieRows() error {
	for _, round := range []struct {
		own  bool
		like likeness
	}{{true, sameCells}, {true, sameValues}, {true, sameKey}, {false, sameCells}, {false, sameValues}, {false, sameKey}} {
		for _, s := range m.sources {
			if s.own() != round.own {
				continue
			}
			if err := m.tieTo(s, round.like); err != nil {
				return err
			}
		}
	}
	for _, r := range m.rows {
		if r.source != nil {
			if err := m.ledger.lock(r.source.batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *matcher) tieTo(s *source, like likeness) error {
	places := [][]int{sameCells: s.view.all, sameValues: s.view.sent, sameKey: s.view.key}[like]
	// An unsent entry of another table does not clear a row: the same may have been sent from a third.
	unsure := func(n int) bool {
		r := &m.rows[n]
		return r.like != unlike && !r.held && !r.source.own() && r.rival == nil
	}
	if len(places) == 0 || (len(s.view.sent) == 0 && like != sameKey) || (like == sameValues && len(places) == len(s.view.all)) || m.allSure() {
		return nil
	}
	x := indexOf(s.view.mixed(places...))
	return m.sightings(s, func(seen sighting) {
		if m.taken.has(seen.entry) || seen.hashes == nil || (like != sameCells && !seen.held) {
			return
		}
		mixed, found := mix(seen.hashes, places), tie{s, seen.entry, seen.line, seen.held, m.lapsed(s, seen), like}
		if n := x.take(mixed, func(n int) bool { return m.rows[n].like == unlike }); n >= 0 {
			m.rows[n].tie = found
			m.taken.add(seen.entry)
		} else if n = x.find(mixed, unsure); n >= 0 && seen.held {
			m.rows[n].rival = &found
		}
	})
}

// allSure reports whether no further source could change a row's tie.
func (m *matcher) allSure() bool {
	return !slices.ContainsFunc(m.rows, func(r workRow) bool { return r.like == unlike || (!r.held && !r.source.own()) })
}

// findCopies bars each unsent row that sends what another does.
func (m *matcher) findCopies() error {
	v, originals := m.view, map[uint64]int{}
	sent, whole := v.mixed(slices.Concat(v.sent, v.key)...), v.mixed(v.all...)
	for _, held := range []bool{true, false} {
		for n := range m.rows {
			r, mixed := &m.rows[n], sent[n]
			switch first, seen := originals[mixed]; {
			case r.held != held:
			case !seen:
				originals[mixed] = n
			case !held && m.Copies != "":
				r.barred, r.copyOf, r.exactCopy = true, m.rows[first].line, whole[n] == whole[first]
			}
		}
	}
	return nil
}
