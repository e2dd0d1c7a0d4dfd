package ledger

import (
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
				if r.held {
					m.gone[r.entry] = r.tie
				}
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
			case changed != nil && m.done[changed.entry] && (r.held || !m.taken[changed.entry]):
				r.tie, m.taken[changed.entry] = *changed, true
				delete(m.gone, r.entry)
			case changed != nil:
				c.do(`UPDATE work SET verdict = json_patch(?, coalesce((SELECT json_remove(outcome, '$.status', '$.reason', '$.message', '$.outputs', '$.ms') FROM entries WHERE id = ?), '{}')) WHERE n = ?`,
					asJSON{Outcome{Status: Changed, Reason: "row_changed", Message: "it is taken for a correction of a row that was sent, so it was not sent"}}, changed.entry, n)
				r.tie, r.unseen = tie{}, true
			case r.copyOf != 0:
				c.do(`UPDATE work SET verdict = ? WHERE n = ?`, asJSON{m.copyVerdict(r)}, n)
				r.unseen = r.entry == 0
			}
			if r.entry != 0 {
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
	m := l.match
	dismissed := m.Accept.Rows && slices.ContainsFunc(m.rows, func(r workRow) bool { return !r.held && !r.barred && !r.unseen })
	err := l.change(func(c *change) error {
		batch := c.do(`INSERT INTO batches (name) VALUES (?1) ON CONFLICT DO UPDATE SET name = ?1 RETURNING id`, l.Name)
		source := c.do(`INSERT INTO sources (batch, shape, identity, setting, began) VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET setting = ?4, began = ?5 RETURNING id`,
			batch, asJSON{m.view.shape}, m.Setting.identity(), asJSON{m.Setting}, time.Now().UnixNano())
		for n, r := range m.rows {
			if !r.unseen {
				m.store(c, batch, source, n)
			}
		}
		for _, gone := range m.gone {
			if !dismissed { // the next new row is still in doubt
				c.do(`INSERT OR IGNORE INTO sightings (source, entry, line, hashes) VALUES (?, ?, ?, x'')`, source, gone.entry, gone.line)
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
			for entry := range m.gone {
				if dismissed {
					c.do(`UPDATE sightings SET absent = 1 WHERE source = ? AND entry = ?`, s.id, entry)
				}
			}
		}
		c.do(`DELETE FROM questions WHERE about = ?`, m.about)
		return nil
	})
	l.match = &matcher{Request: m.Request} // the rest is large
	if err != nil {
		return err
	}
	return l.fault(l.turn.Unlock())
}

func (m *matcher) store(c *change, batch, source int64, n int) {
	r, hashes := m.rows[n], pack(m.view.row(n))
	switch {
	case r.entry == 0:
		whole := sha256.Sum256(hashes)
		r.entry = c.do(`INSERT INTO entries (batch, whole, copy, updated, status, outcome)
			VALUES (?1, ?2, 1 + coalesce((SELECT max(copy) FROM entries WHERE batch = ?1 AND whole = ?2), 0), 0, 'pending', '{}') RETURNING id`, batch, whole[:16])
		c.do(`UPDATE work SET entry = ? WHERE n = ?`, r.entry, n)
	case !r.held && !r.source.own() && !m.Accept.Same && !m.Accept.Contract:
		// Nobody has said that the other table is the same work, so it must ask once this one has sent the row.
		c.do(`DELETE FROM sightings WHERE entry = ?`, r.entry)
	}
	c.do(`REPLACE INTO sightings (source, entry, line, hashes) VALUES (?, ?, ?, ?)`, source, r.entry, r.line, hashes)
}
