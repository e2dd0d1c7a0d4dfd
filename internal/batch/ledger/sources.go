package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A source is a table in one setting, as an earlier run had it.
type source struct {
	id, began, cleared int64
	// worked is when it or one of its rows was last dealt with, and waiting is set if some row has never been started.
	worked  int64
	waiting bool

	batch       string
	shape       shape
	setting     Setting
	view        *view
	differences []Difference
}

// own reports whether the source is the run's table, for the run's purpose.
func (s *source) own() bool { return len(s.differences) == 0 }

// How long a table can be left, and still be the same work. Some work is daily, so a spell is short of a day.
// The very file that was left with rows waiting can be taken up again after a long weekend.
const spell, spellHalfDone = 12 * time.Hour, 6 * 24 * time.Hour

// lapsed reports whether a sent row was left so long that the table may now be another round of the same values.
func (m *matcher) lapsed(s *source, seen sighting) bool {
	last, now, most := max(seen.at, seen.updated), time.Now().UnixNano(), spell
	if seen.at == s.began {
		last = max(last, s.worked)
	}
	if s.setting.Saved != m.Setting.Saved {
		now = max(now, m.Setting.Saved) // either clock may be the right one
	} else if s.waiting {
		most = spellHalfDone
	}
	return seen.held && time.Duration(now-last) > most
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(a), " "), strings.Join(strings.Fields(b), " "))
}

// findSources keeps those that could hold the same work, or are of a batch that this run may turn out to be.
func (m *matcher) findSources() error {
	all, err := collect(m.ledger, func(s *source) []any {
		return []any{&s.id, &s.began, &s.cleared, &s.batch, asJSON{&s.shape}, asJSON{&s.setting}}
	}, `SELECT s.id, began, cleared, name, shape, setting FROM sources s JOIN batches b ON b.id = batch ORDER BY began DESC, s.id DESC`)
	if err != nil {
		return err
	}
	for _, s := range all {
		named := sameName(s.batch, m.defaultName())
		if !named && !m.Setting.bearsOn(s.setting) {
			continue
		}
		id := fmt.Sprint(s.shape, s.setting.Partial)
		if m.views[id] == nil {
			if m.views[id], err = m.ledger.newView(s.shape, s.setting.Partial, m.Columns); err != nil {
				return err
			}
		}
		if s.view, s.differences = m.views[id], m.Setting.differences(s.setting); !s.view.same {
			s.differences = append(s.differences, Difference{"the contract took other columns: " + strings.Join(s.shape.Used, ", "), true})
		}
		if s.setting.Partial && m.Name == "" && m.Setting.Key != "" && !named {
			s.differences = append(s.differences, Difference{fmt.Sprintf("the batch was %q", s.batch), true})
		}
		if !named && !s.view.nested && s.setting.Goal != m.Setting.Goal {
			continue
		}
		const progress = `SELECT coalesce(max(updated), 0), coalesce(max(status = 'pending'), 0) FROM sightings JOIN entries ON id = entry WHERE source = ? AND at = ? AND hashes != x''`
		if err := m.ledger.db.QueryRow(progress, s.id, s.began).Scan(&s.worked, &s.waiting); err != nil {
			return m.ledger.fault(err)
		}
		m.sources = append(m.sources, &s)
	}
	return nil
}

func (m *matcher) defaultName() string { return cmp.Or(m.Name, m.Setting.Key, m.Setting.Contract) }

// name settles the batch: the one that the user names, or else the one in which the table last ran.
func (m *matcher) name() error {
	name := m.defaultName()
	known, err := m.knownName(name)
	if err != nil {
		return err
	}
	if given := cmp.Or(m.Name, m.Setting.Key); given != "" && known == "" {
		asked, err := collect(m.ledger, only[string], `SELECT name FROM questions WHERE about = ?`, m.about)
		if err != nil {
			return err
		}
		m.Accept.New = m.Accept.New || (len(asked) > 0 && !sameName(asked[0], given))
	}
	name = cmp.Or(known, name)
	// A partial source would fit any table, so it only counts if the batch is not known by its own name.
	if last := slices.IndexFunc(m.sources, func(s *source) bool { return s.own() && (known == "" || !s.setting.Partial) }); m.Name == "" && !m.Accept.New && last >= 0 {
		name = m.sources[last].batch
	}
	m.sources = slices.DeleteFunc(m.sources, func(s *source) bool { return m.Accept.New && s.batch != name })
	for _, s := range m.sources {
		if s.batch != name && (s.own() || m.Name != "") {
			s.differences = append(s.differences, Difference{Text: fmt.Sprintf("the batch was %q", s.batch)})
		}
		if s.own() {
			m.established, m.cleared = true, max(m.cleared, s.cleared)
		}
	}
	slices.SortStableFunc(m.sources, func(a, b *source) int { return len(a.differences) - len(b.differences) })
	m.ledger.Name = name
	return m.ledger.lock(name)
}

// knownName returns a batch's name as the ledger spells it, or nothing.
func (m *matcher) knownName(name string) (known string, err error) {
	err = each(m.ledger, only[string], func(stored string) {
		if stored == name || (known == "" && sameName(stored, name)) {
			known = stored
		}
	}, `SELECT name FROM batches ORDER BY id DESC`)
	return known, err
}
