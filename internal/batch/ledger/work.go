package ledger

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The rows of a run are kept in temporary tables: the file may then be edited
// while they run, and their number costs no memory.
const workTable = `
PRAGMA temp.cache_size = -512;
CREATE TEMP TABLE work (
	n       INTEGER PRIMARY KEY,
	line    INTEGER NOT NULL,
	cells   BLOB NOT NULL,
	hashes  BLOB NOT NULL,
	whole   BLOB NOT NULL,
	copy    INTEGER NOT NULL,
	first   INTEGER NOT NULL, -- the line of the first copy
	entry   INTEGER UNIQUE,   -- the one that holds it
	changed INTEGER NOT NULL DEFAULT 0,
	verdict TEXT              -- an outcome that keeps it from running
);
CREATE UNIQUE INDEX temp.work_by_content ON work (whole, copy);
CREATE TEMP TABLE queue (place INTEGER PRIMARY KEY, n INTEGER NOT NULL);`

// hashSize is the length of a cell's hash. Hashes are stored, so how they are made never changes.
const hashSize = 8

// A Shape names the columns by which a row is known, sorted, and those of them that the contract uses.
type Shape struct {
	Columns []string `json:"columns"`
	Used    []string `json:"used"`
}

// A Row is one row of the run.
type Row struct {
	Line  int
	Cells []string
	// Known has the cell for each column of the shape. It is only given to Add.
	Known []string
	// Outcome is what is known of it. Given to Add, it keeps the row from running.
	Outcome Outcome
	// Key is its idempotency key.
	Key string

	whole, hashes []byte
	copy, entry   int64
}

// Add takes the rows of a file, until next returns io.EOF.
func (l *Ledger) Add(shape Shape, next func() (Row, error)) (err error) {
	if l.sealer, err = newSealer(); err != nil {
		return err
	}
	l.shape = shape
	tx, err := l.db.Begin()
	if err != nil {
		return l.fault(err)
	}
	defer func() { _ = tx.Rollback() }() // nothing is left to undo after a commit
	insert, err := tx.Prepare(`INSERT INTO work (line, cells, hashes, whole, verdict, copy, first) VALUES (?1, ?2, ?3, ?4, ?5,
		1 + coalesce((SELECT max(copy) FROM work WHERE whole = ?4), 0), coalesce((SELECT line FROM work WHERE whole = ?4 AND copy = 1), ?1))`)
	if err != nil {
		return l.fault(err)
	}
	for {
		row, err := next()
		if errors.Is(err, io.EOF) {
			return l.fault(tx.Commit())
		} else if err != nil {
			return err
		}
		var hashes []byte
		for i, cell := range row.Known {
			// Saving a file anew may change its spacing and its form of accents.
			sum := sha256.Sum256([]byte(shape.Columns[i] + "\x00" + norm.NFC.String(strings.Join(strings.Fields(cell), " "))))
			hashes = append(hashes, sum[:hashSize]...)
		}
		var verdict any
		if row.Outcome.Status != "" {
			verdict = asJSON{row.Outcome}
		}
		whole := sha256.Sum256(hashes)
		if _, err := insert.Exec(row.Line, l.sealer.seal(row.Cells), hashes, whole[:16], verdict); err != nil {
			return l.fault(err)
		}
	}
}

// Duplicates gives each later copy of a row that has not run the status, which keeps it from running.
func (l *Ledger) Duplicates(status Status) error {
	return l.exec(`UPDATE work SET verdict = json_object('status', ?, 'reason', 'duplicate_row', 'message', 'it is the same as line ' || first) WHERE copy > 1`, status)
}

// rowSource joins each row to its entry: the one that holds it, or else its own.
const rowSource = ` work w LEFT JOIN entries e ON e.id = coalesce(w.entry, (SELECT id FROM entries WHERE batch = ?1 AND whole = w.whole AND copy = w.copy)) `

// Enqueue settles the order of the rows that are to be looked at or run, and counts
// both kinds. Those that failed before come last, or they could stop every run at its start.
func (l *Ledger) Enqueue(most int) (looks, runs int, err error) {
	err = l.exec(`INSERT INTO queue (n) SELECT n FROM`+rowSource+`WHERE status IN ('unknown', 'sending') AND NOT changed ORDER BY n`, l.batch)
	if err == nil {
		err = l.fault(l.db.QueryRow(`SELECT count(*) FROM queue`).Scan(&looks))
	}
	if err == nil {
		err = l.exec(`INSERT INTO queue (n) SELECT n FROM`+rowSource+`WHERE entry IS NULL AND verdict IS NULL ORDER BY e.updated, n LIMIT ?2`, l.batch, most)
	}
	if err == nil {
		err = l.fault(l.db.QueryRow(`SELECT count(*) - ? FROM queue`, looks).Scan(&runs))
	}
	return looks, runs, err
}

// Queue yields the rows that were enqueued, in their order.
func (l *Ledger) Queue() iter.Seq2[Row, error] {
	return l.rows(`place`, `queue JOIN`+rowSource+`WHERE w.n = queue.n AND`)
}

// Rows yields every row, in the file's order, as it stands.
func (l *Ledger) Rows() iter.Seq2[Row, error] { return l.rows(`n`, rowSource+`WHERE`) }

// rows reads a page at a time, so that the one connection is free between rows.
func (l *Ledger) rows(order, source string) iter.Seq2[Row, error] {
	type stored struct {
		Row
		place, round int64
		sealed       []byte
		changed      bool
		verdict      *Outcome
	}
	query := fmt.Sprintf(`SELECT %[1]s, w.line, cells, w.hashes, w.whole, w.copy, coalesce(entry, 0), changed, verdict, coalesce(round, 0), outcome
		FROM %[2]s %[1]s > ?2 ORDER BY %[1]s LIMIT 100`, order, source)
	return func(yield func(Row, error) bool) {
		for after := int64(0); ; {
			page, err := collect(l, func(s *stored) []any {
				return []any{&s.place, &s.Line, &s.sealed, &s.hashes, &s.whole, &s.copy, &s.entry, &s.changed, asJSON{&s.verdict}, &s.round, asJSON{&s.Outcome}}
			}, query, l.batch, after)
			if err != nil {
				yield(Row{}, err)
			}
			if len(page) == 0 {
				return
			}
			for _, s := range page {
				switch after = s.place; {
				case s.changed:
					s.Outcome = Outcome{Status: Changed, Reason: "row_changed", TaskID: s.Outcome.TaskID, Workflow: s.Outcome.Workflow,
						Message: "a row with this key and other values was sent before, so this one was not"}
				case s.entry == 0 && s.verdict != nil:
					s.Outcome = *s.verdict
				case s.Outcome.Status == "":
					s.Outcome.Status = Pending
				}
				key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %x %d %d", l.Name, l.purpose.Goal, l.purpose.Site, l.purpose.Inputs, s.whole, s.copy, s.round))
				s.Key = fmt.Sprintf("errand-row-%x", key[:12])
				s.Cells, err = l.sealer.open(s.sealed)
				if !yield(s.Row, l.fault(err)) {
					return
				}
			}
		}
	}
}

// A sealer encrypts cells under a key that is never stored, as a column may be secret.
type sealer struct{ aead cipher.AEAD }

func newSealer() (sealer, error) {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	block, err := aes.NewCipher(key)
	if err != nil {
		return sealer{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return sealer{aead}, err
}

func (s sealer) seal(cells []string) []byte {
	plain, _ := json.Marshal(cells) // texts always have a JSON form
	return s.aead.Seal(nil, nil, plain, nil)
}

func (s sealer) open(sealed []byte) (cells []string, err error) {
	plain, err := s.aead.Open(nil, nil, sealed, nil)
	if err == nil {
		err = json.Unmarshal(plain, &cells)
	}
	return cells, err
}
