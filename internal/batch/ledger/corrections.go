package ledger

import (
	"cmp"
	"slices"
)

// A row that is new to its table may be a sent one, corrected. It is in doubt while any sent
// row of its work is gone, and if it is like a sent row that the table does not have.

// A goneRow was sent and is not in the table, and the user has not said since that the table's new rows are further ones.
type goneRow struct {
	source *source
	entry  int64
	line   int
}

// ofThisWork reports whether a source is of the run's batch, or of one whose rows the table has.
// On a table's first run, if nothing names its work, that may be any of its goal and site.
func (m *matcher) ofThisWork(s *source) bool {
	sameGoal := s.setting.Goal == m.Setting.Goal
	if m.established {
		return s.own() || (m.ledger.locks[s.batch] != nil && (sameGoal || s.view.nested))
	}
	return m.ledger.locks[s.batch] != nil || (m.Name == "" && m.Setting.Key == "" && sameGoal && s.setting.Site == m.Setting.Site)
}

func (m *matcher) findGone() error {
	for _, s := range m.sources {
		if !m.ofThisWork(s) {
			continue
		}
		err := m.sightings(s, func(seen sighting) {
			since := seen.at
			if !s.own() { // that the other table has run again is no news
				since = min(since, seen.updated)
			}
			if seen.held && since >= m.cleared && !m.isGone.has(seen.entry) && !m.taken.has(seen.entry) {
				m.isGone.add(seen.entry)
				m.gone = append(m.gone, goneRow{s, seen.entry, seen.line})
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// findCorrections gives each unsent row the sent one that it is most like for a rival.
func (m *matcher) findCorrections() error {
	if !slices.ContainsFunc(m.rows, workRow.open) {
		return nil
	}
	for _, s := range m.sources {
		if err := m.compareWith(s); err != nil {
			return err
		}
	}
	return nil
}

// A comparison is of the table's unsent rows with a source's, one column at a time.
type comparison struct {
	*matcher
	source *source
	// seen and theirs have the source's rows, those that may have been sent first.
	seen   []sighting
	theirs grid
	// whole and theirWhole have one hash for each row.
	whole, theirWhole []uint64
	// unsent is set if a row is like one that the source has yet to send.
	unsent bool
}

func (m *matcher) compareWith(s *source) error {
	c, missing := &comparison{matcher: m, source: s}, false
	defer c.theirs.file.Close()
	err := m.sightings(s, func(seen sighting) {
		if seen.hashes != nil {
			c.theirs.add(seen.hashes)
			seen.hashes, missing = nil, missing || !m.taken.has(seen.entry)
			c.seen = append(c.seen, seen)
		}
	})
	if err != nil || !missing {
		return err
	}
	c.whole, c.theirWhole = s.view.mixed(s.view.all...), c.theirs.mixed(s.view.all...)
	sums, theirSums := make([]uint64, len(m.rows)), make([]uint64, len(c.seen))
	for _, place := range s.view.sent {
		ours, theirs := c.column(&s.view.grid, place), c.column(&c.theirs, place)
		c.byOwnValue(ours, theirs)
		addTo(sums, ours)
		addTo(theirSums, theirs)
	}
	// Under another name, likeness as slight as this counts only if the row can have left its table.
	if m.ofThisWork(s) || !s.setting.untouched() {
		for _, place := range s.view.sent {
			c.byTheRest(less(sums, c.column(&s.view.grid, place)), less(theirSums, c.column(&c.theirs, place)))
		}
	}
	if c.unsent {
		err = m.ledger.lock(s.batch) // if it is running, that row is about to be sent
	}
	return cmp.Or(m.ledger.fault(c.theirs.file.Err()), err)
}

// column has zero for an empty cell.
func (c *comparison) column(g *grid, place int) []uint64 {
	hashes, empty := g.mixed(place), c.ledger.hasher.cell(c.source.shape.Columns[place], "", false)
	for n, hash := range hashes {
		if hash == empty {
			hashes[n] = 0
		}
	}
	return hashes
}

func addTo(sums, column []uint64) {
	for n, hash := range column {
		sums[n] += hash
	}
}

// less makes the column a hash of the rest of each row.
func less(sums, column []uint64) []uint64 {
	for n, hash := range column {
		column[n] = sums[n] - hash
	}
	return column
}

// byOwnValue pairs two rows that alone have some value. Unless the sent one is gone, only a column without repeats is telling.
func (c *comparison) byOwnValue(ours, theirs []uint64) {
	x, sent := indexOf(ours), map[uint64]uint8{}
	for i, hash := range theirs {
		if c.seen[i].held && x.only(hash) >= 0 {
			sent[hash] = min(sent[hash]+1, 2)
		}
	}
	for i, hash := range theirs {
		if n := x.only(hash); n >= 0 && hash != 0 && sent[hash] <= 1 && (len(x.first) == len(ours) || c.isGone.has(c.seen[i].entry)) {
			c.pair(n, i, true)
		}
	}
}

// byTheRest pairs two rows that differ in one cell only, and have something else. Of several, the latest stands for all.
func (c *comparison) byTheRest(ours, theirs []uint64) {
	latest := map[uint64]int32{}
	for i, hash := range theirs {
		seen := c.seen[i]
		if other, has := latest[hash]; hash != 0 && !c.taken.has(seen.entry) && (!has || (seen.held && seen.updated > c.seen[other].updated)) {
			latest[hash] = int32(i)
		}
	}
	for n, hash := range ours {
		if i, has := latest[hash]; has {
			c.pair(n, int(i), false)
		}
	}
}

// pair makes one of the source's rows a row's rival. A strong likeness to a gone row takes the place of one to another.
func (c *comparison) pair(n, i int, strong bool) {
	r, seen := &c.rows[n], c.seen[i]
	switch own := r.source; {
	case !r.open(), c.taken.has(seen.entry):
	case own != nil && own.own() && (c.source.own() || seen.updated < own.began || c.whole[n] == c.theirWhole[i]):
		// The table had the row when that one had been sent, or had both. Equal rows have two entries only on the user's word.
	case !seen.held:
		c.unsent = true
	case r.rival == nil, strong && c.isGone.has(seen.entry) && r.rival.like == unlike && !c.isGone.has(r.rival.entry):
		r.rival = &tie{source: c.source, entry: seen.entry, line: seen.line, held: true}
	}
}
