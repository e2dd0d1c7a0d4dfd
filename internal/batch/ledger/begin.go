package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
)

// settle applies the answers, and gives each row of the run its entry or its verdict.
func (m *matcher) settle() error {
	return m.ledger.change(func(c *change) error {
		for n := range m.rows {
			r := &m.rows[n]
			var changed *tie
			switch {
			case r.doubt != noDoubt && m.sends(r):
				if r.rival = nil; r.held || r.doubt == alike {
					r.tie = tie{}
				}
			case r.doubt == correction && r.rival == nil:
				changed = &tie{}
			case r.doubt == correction:
				changed = r.rival
			case r.like == sameKey:
				changed = &r.tie
			}
			switch {
			case changed != nil && m.done[changed.entry] && (r.held || !m.taken.has(changed.entry)):
				r.tie = *changed
				m.taken.add(r.entry)
			case changed != nil:
				c.do(`UPDATE work SET verdict = json_patch(?, coalesce((SELECT json_remove(outcome, '$.status', '$.reason', '$.message', '$.outputs', '$.ms') FROM entries WHERE id = ?), '{}')) WHERE n = ?`,
					asJSON{Outcome{Status: Changed, Reason: "row_changed", Message: "it is taken for a correction of a row that was sent, so it was not sent"}}, changed.entry, n)
				r.tie, r.unseen = tie{}, true
			case r.copyOf != 0:
				c.do(`UPDATE work SET verdict = ? WHERE n = ?`, asJSON{m.copyVerdict(r)}, n)
			}
			if r.unseen = r.unseen || (r.barred && r.entry == 0); r.entry != 0 {
				c.do(`UPDATE work SET entry = ?1, verdict = iif(?2, NULL, verdict) WHERE n = ?3`, r.entry, r.held, n)
			}
		}
		return nil
	})
}

func (m *matcher) copyVerdict(r *workRow) Outcome {
	if r.exactCopy {
		return Outcome{Status: m.Copies, Reason: "duplicate_row", Message: fmt.Sprint("it is the same as line ", r.copyOf)}
	}
	return Outcome{Status: Duplicate, Reason: "duplicate_row",
		Message: fmt.Sprintf("it sends the same values as line %d, though its other cells differ; remove it, or send it with --duplicates run", r.copyOf)}
}

// StepsChanged reports whether the table last ran with other steps, and has rows that were sent then.
func (l *Ledger) StepsChanged() bool {
	m := l.match
	return len(m.sources) > 0 && m.sources[0].setting.Steps != m.Setting.Steps && slices.ContainsFunc(m.rows, func(r workRow) bool { return r.held })
}

// Begin stores the table, with an entry for each row, before any row runs.
func (l *Ledger) Begin() error {
	m, now := l.match, time.Now().UnixNano()
	defer m.close()
	if m.Accept.Rows && slices.ContainsFunc(m.rows, func(r workRow) bool { return r.open() && !r.unseen }) {
		m.cleared, m.gone = now, nil
	}
	wholes, err := m.wholes()
	if err != nil {
		return err
	}
	err = l.change(func(c *change) error {
		batch := c.do(`INSERT INTO batches (name) VALUES (?1) ON CONFLICT DO UPDATE SET name = ?1 RETURNING id`, l.Name)
		source := c.do(`INSERT INTO sources (batch, shape, identity, setting, began, cleared) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT DO UPDATE SET setting = ?4, began = ?5, cleared = ?6 RETURNING id`, batch, asJSON{m.view.shape}, m.Setting.identity(), asJSON{m.Setting}, now, m.cleared)
		for n, r := range m.rows {
			if !r.unseen {
				c.do(`REPLACE INTO sightings VALUES (?, ?, ?, ?, ?)`, source, m.entryOf(c, batch, n, wholes[n][:]), r.line, m.view.packed(n, 1), now)
			}
		}
		for _, gone := range m.gone {
			if gone.source.batch != l.Name { // the next new row is still in doubt
				c.do(`INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, x'', ?)`, source, gone.entry, gone.line, now)
			}
		}
		for _, s := range m.sources {
			if !s.own() {
				continue
			}
			// An unsent row that comes back is a new row, which may be a sent one's former self.
			c.do(`DELETE FROM sightings WHERE source = ? AND entry NOT IN (SELECT entry FROM work WHERE entry IS NOT NULL) AND NOT (SELECT `+held+` FROM entries WHERE id = entry)`, s.id)
			if s.setting.Partial {
				c.do(`DELETE FROM sightings WHERE source = ? AND entry IN (SELECT entry FROM work)`, s.id)
			}
		}
		c.do(`DELETE FROM questions WHERE about = ?`, m.about)
		return m.readError()
	})
	l.match = &matcher{Request: m.Request} // the rest is large
	return cmp.Or(err, l.fault(l.turn.Unlock()))
}

// wholes has a hash of each row that any ledger would make alike. Secret cells are left out, as it can be had without the key.
func (m *matcher) wholes() ([][16]byte, error) {
	all, v := make([][16]byte, 0, len(m.rows)), m.view
	if !slices.ContainsFunc(m.rows, func(r workRow) bool { return r.entry == 0 && !r.unseen }) {
		return all[:len(m.rows)], nil
	}
	err := m.ledger.contents(func(row content) {
		sum := sha256.New()
		for place, at := range v.at {
			if !m.Columns[at].Secret {
				sum.Write(plainHash(v.Columns[place], row.Cells[at], false))
			}
		}
		all = append(all, [16]byte(m.ledger.hasher.keyed(sum.Sum(nil)[:16])))
	})
	return all, err
}

// entryOf makes one for a row that has none.
func (m *matcher) entryOf(c *change, batch int64, n int, whole []byte) int64 {
	r := m.rows[n]
	switch {
	case r.entry == 0:
		r.entry = c.do(`INSERT INTO entries (batch, whole, copy, updated, status, outcome)
			VALUES (?1, ?2, 1 + coalesce((SELECT max(copy) FROM entries WHERE batch = ?1 AND whole = ?2), 0), 0, 'pending', '{}') RETURNING id`, batch, whole)
		c.do(`UPDATE work SET entry = ? WHERE n = ?`, r.entry, n)
	case !r.held && !r.source.own() && !m.Accept.Same && !m.Accept.Contract:
		// Nobody has said that the other table is the same work, so it must ask once this one has sent the row.
		c.do(`DELETE FROM sightings WHERE entry = ?`, r.entry)
	}
	return r.entry
}
