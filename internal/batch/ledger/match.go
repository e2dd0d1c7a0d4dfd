package ledger

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"slices"

	"modernc.org/sqlite"
)

func init() {
	// pick(hashes, places) keeps the hashes of some columns, each place in two bytes.
	sqlite.MustRegisterDeterministicScalarFunction("pick", 2, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		hashes, _ := args[0].([]byte)
		places, _ := args[1].([]byte)
		picked := []byte{0}
		for place := range slices.Chunk(places, 2) {
			at := hashSize * int(binary.BigEndian.Uint16(place))
			if at+hashSize > len(hashes) {
				return nil, errors.New("a row has fewer cells than its columns")
			}
			picked = append(picked, hashes[at:at+hashSize]...)
		}
		return picked, nil
	})
}

func (s Shape) places(columns []string) (places []byte) {
	for _, column := range columns {
		places = binary.BigEndian.AppendUint16(places, uint16(slices.Index(s.Columns, column)))
	}
	return places
}

func (s Shape) has(columns []string) bool {
	return len(columns) > 0 && !slices.ContainsFunc(columns, func(column string) bool { return !slices.Contains(s.Columns, column) })
}

// A Purpose is what a batch's rows are for. A row that is done for one purpose is not done for another.
type Purpose struct {
	Goal string `json:"goal"`
	Site string `json:"site"`
	// Inputs is a digest of the values that all rows share, and Steps one of the whole contract.
	Inputs string `json:"inputs"`
	Steps  string `json:"steps"`
}

// A pastShape is the shape of some earlier run's rows.
type pastShape struct {
	Shape
	id      int64
	batch   string
	purpose Purpose
}

func (l *Ledger) shapes(where string) ([]pastShape, error) {
	return collect(l, func(p *pastShape) []any { return []any{&p.id, asJSON{&p.Shape}, &p.batch, asJSON{&p.purpose}} },
		`SELECT shapes.id, shape, name, purpose FROM shapes JOIN batches ON batches.id = batch WHERE `+where+` ORDER BY shapes.id DESC`, l.batch)
}

func (l *Ledger) common(past Shape) []string {
	return slices.DeleteFunc(slices.Clone(past.Columns), func(column string) bool { return !slices.Contains(l.shape.Columns, column) })
}

// Clash returns two lines that have the same key and are not the same row, or zeros.
func (l *Ledger) Clash(key []string) (first, second int, err error) {
	found, err := collect(l, func(lines *[2]int) []any { return []any{&lines[0], &lines[1]} },
		`SELECT min(line), max(line) FROM work WHERE copy = 1 GROUP BY pick(hashes, ?) HAVING count(*) > 1 ORDER BY 1 LIMIT 1`, l.shape.places(key))
	if len(found) == 0 {
		return 0, 0, err
	}
	return found[0][0], found[0][1], err
}

// Match gives each row the entry that holds it, if one does: first one with the
// same cells, then one with the same cells in the columns that both have, then one with the same key.
func (l *Ledger) Match(purpose Purpose, key []string) error {
	l.purpose = purpose
	err := l.exec(`UPDATE work SET entry = e.id FROM entries e WHERE batch = ? AND e.whole = work.whole AND e.copy = work.copy AND `+held, l.batch)
	if err != nil {
		return err
	}
	shapes, err := l.shapes(`batch = ?`)
	for _, past := range shapes {
		// Without a column that was sent, the rest may be alike by chance.
		if err == nil && l.shape.has(past.Used) {
			err = l.pair(past, l.common(past.Shape))
		}
	}
	for _, past := range shapes {
		if err == nil && past.has(key) {
			err = l.pair(past, key)
		}
	}
	return err
}

// pair matches the rows and entries that are left and agree in some columns, one to one.
func (l *Ledger) pair(past pastShape, by []string) error {
	common := l.common(past.Shape)
	return l.exec(`WITH
		theirs AS MATERIALIZED (SELECT id, hashes, pick(hashes, ?2) mark, row_number() OVER (PARTITION BY pick(hashes, ?2) ORDER BY id) nth FROM entries
			WHERE batch = ?6 AND shape = ?1 AND `+held+` AND NOT EXISTS (SELECT 1 FROM work WHERE entry = entries.id)),
		ours AS MATERIALIZED (SELECT n, pick(hashes, ?3) mark, row_number() OVER (PARTITION BY pick(hashes, ?3) ORDER BY n) nth FROM work WHERE entry IS NULL),
		pairs AS MATERIALIZED (SELECT n, id, hashes FROM ours JOIN theirs USING (mark, nth))
		UPDATE work SET entry = pairs.id, changed = pick(pairs.hashes, ?4) != pick(work.hashes, ?5) FROM pairs WHERE pairs.n = work.n`,
		past.id, past.places(by), l.shape.places(by), past.places(common), l.shape.places(common), l.batch)
}

// A Sample is the first few of some rows.
type Sample struct {
	Count int
	Lines []int
	// Outcomes are those of entries.
	Outcomes []Outcome
}

func (l *Ledger) sample(query string, args ...any) (s Sample, err error) {
	type one struct {
		line    int
		outcome Outcome
	}
	found, err := collect(l, func(o *one) []any { return []any{&s.Count, &o.line, asJSON{&o.outcome}} },
		`SELECT count(*) OVER (), * FROM (`+query+`) ORDER BY line LIMIT 5`, args...)
	for _, o := range found {
		s.Lines, s.Outcomes = append(s.Lines, o.line), append(s.Outcomes, o.outcome)
	}
	return s, err
}

const unmatched = ` batch = ?1 AND ` + held + ` AND NOT EXISTS (SELECT 1 FROM work WHERE entry = entries.id) `

// Held returns the batch's rows that may have been sent, in this file or not.
func (l *Ledger) Held() (Sample, error) {
	return l.sample(`SELECT line, NULL FROM entries WHERE batch = ? AND `+held, l.batch)
}

// Vanished returns the rows that may have been sent, are not in the file, and were not retired.
func (l *Ledger) Vanished() (Sample, error) {
	return l.sample(`SELECT line, outcome FROM entries WHERE NOT retired AND`+unmatched, l.batch)
}

// Unsent returns the rows that a run would start.
func (l *Ledger) Unsent() (Sample, error) {
	return l.sample(`SELECT line, NULL FROM work WHERE entry IS NULL AND verdict IS NULL`)
}

// Elsewhere names another batch, with the same goal or site, that has sent some of the unsent rows.
func (l *Ledger) Elsewhere(key []string) (batch string, rows Sample, err error) {
	shapes, err := l.shapes(`batch != ?`)
	for _, past := range shapes {
		by := l.common(past.Shape)
		switch {
		case past.purpose.Goal != l.purpose.Goal && past.purpose.Site != l.purpose.Site:
			continue
		case past.has(key):
			by = key
		case !l.shape.has(past.Used) && !past.has(l.shape.Used):
			continue
		}
		rows, err = l.sample(`SELECT line, NULL FROM work WHERE entry IS NULL AND verdict IS NULL AND
			pick(hashes, ?) IN (SELECT pick(hashes, ?) FROM entries WHERE shape = ? AND `+held+`)`, l.shape.places(by), past.places(by), past.id)
		if err != nil || rows.Count > 0 {
			return past.batch, rows, err
		}
	}
	return "", Sample{}, err
}

// Begin stores the batch under its purpose, before any row runs. With retire,
// the rows that have vanished are not asked about again; they stay sent, should they come back.
func (l *Ledger) Begin(retire bool) error {
	err := l.db.QueryRow(`INSERT INTO batches (name, purpose) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET purpose = ?2 RETURNING id`, l.Name, asJSON{l.purpose}).Scan(&l.batch)
	if err == nil {
		err = l.db.QueryRow(`INSERT INTO shapes (batch, shape) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET shape = ?2 RETURNING id`, l.batch, asJSON{l.shape}).Scan(&l.shapeID)
	}
	if err != nil {
		return l.fault(err)
	}
	if err := l.exec(`UPDATE entries SET retired = 0 WHERE retired AND id IN (SELECT entry FROM work)`); err != nil || !retire {
		return err
	}
	return l.exec(`UPDATE entries SET retired = 1 WHERE`+unmatched, l.batch)
}
