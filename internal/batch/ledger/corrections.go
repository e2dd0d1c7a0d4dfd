package ledger

import "slices"

// findGone looks for sent rows that the table once had. On its first run, that may be any of its batch or, if that has no name, of its goal and site.
func (m *matcher) findGone() error {
	for _, s := range m.sources {
		sameTask := m.Name == "" && m.Setting.Key == "" && s.setting.Goal == m.Setting.Goal && s.setting.Site == m.Setting.Site
		if !s.own() && (m.established || (m.ledger.locks[s.batch] == nil && !sameTask)) {
			continue
		}
		err := m.sightings(s, func(seen sighting) {
			if seen.held && !seen.absent && !m.isGone(seen.entry) && !m.taken[seen.entry] {
				m.gone[seen.entry] = tie{source: s, entry: seen.entry, line: seen.line, held: true}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// findCorrections gives an unsent row a rival if the two alone share a value.
func (m *matcher) findCorrections() error {
	if !slices.ContainsFunc(m.rows, func(r workRow) bool { return !r.held && !r.barred }) {
		return nil
	}
	for _, s := range m.sources {
		if s.own() && len(m.gone) == 0 {
			continue
		}
		shared, unsent, err := m.sharedValues(s)
		if err == nil && unsent {
			err = m.ledger.lock(s.batch) // if it is running, that row is about to be sent
		}
		if err != nil {
			return err
		}
		for _, one := range shared {
			if r := &m.rows[one.n]; r.rival == nil || (m.isGone(one.entry) && r.rival.like == unlike && !m.isGone(r.rival.entry)) {
				r.rival = &tie{source: s, entry: one.entry, line: one.line, held: true}
			}
		}
	}
	return nil
}

// A sharedValue is one that is sent, and that only one row of the table and one sent row of a source have.
type sharedValue struct {
	n, line int
	entry   int64
	hash    uint64
}

// sharedValues also reports whether an unsent row of the source shares one.
func (m *matcher) sharedValues(s *source) (shared []sharedValue, unsent bool, err error) {
	counts := map[uint64]uint8{}
	err = m.sightings(s, func(seen sighting) {
		if seen.hashes == nil {
			return
		}
		for _, place := range s.view.sent {
			x, hash := s.view.index([]int{place}), seen.hashes[place]
			n := int(x.first[hash]) - 1
			if n < 0 || x.next[n] != 0 || m.rows[n].held || m.rows[n].barred {
				continue
			}
			if seen.held {
				counts[hash] = min(counts[hash]+1, 2)
			}
			switch own := m.rows[n].source; {
			case m.taken[seen.entry], hash == m.ledger.hasher.cell(s.shape.Columns[place], "", false):
			case !m.isGone(seen.entry) && (!x.unique || s.own() || seen.absent):
				// Of a row that the table never had, only a column without repeats is telling.
			case own != nil && own.own() && (s.own() || seen.updated < own.began || mix(seen.hashes, s.view.all) == mix(s.view.row(n), s.view.all)):
				// The table had the row when that one had been sent, or had both. Equal rows have two entries only on the user's word.
			case !seen.held:
				unsent = true
			default:
				shared = append(shared, sharedValue{n, seen.line, seen.entry, hash})
			}
		}
	})
	return slices.DeleteFunc(shared, func(one sharedValue) bool { return counts[one.hash] > 1 }), unsent, err
}
