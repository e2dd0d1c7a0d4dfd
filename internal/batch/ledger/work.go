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
)

// The rows of a run are kept in temporary tables: the file may then be edited
// while they run, and their cells cost no memory.
const workTable = `
PRAGMA temp.cache_size = -512;
CREATE TEMP TABLE work (
	n       INTEGER PRIMARY KEY, -- from 0
	line    INTEGER NOT NULL,
	cells   BLOB NOT NULL,
	entry   INTEGER,
	verdict TEXT -- an outcome that keeps it from running
);
CREATE TEMP TABLE queue (place INTEGER PRIMARY KEY, n INTEGER NOT NULL);`

// A Row is one row of the run.
type Row struct {
	Line  int
	Cells []string
	// Spellings has, by position, the other ways in which format 1 may have hashed a cell. It is only given to Add.
	Spellings map[int][]string
	// Outcome is what is known of it. Given to Add, it keeps the row from running.
	Outcome Outcome
	// SentBefore is set if it may have been sent, and not by this run.
	SentBefore bool
	// Key is its idempotency key on this machine. SharedKey is one that another ledger would give it too, so its values could be guessed from that.
	Key, SharedKey string

	n     int
	entry int64
}

type content struct {
	Cells     []string         `json:"c"`
	Spellings map[int][]string `json:"s,omitempty"`
}

// Add takes the rows of a file, until next returns io.EOF.
func (l *Ledger) Add(next func() (Row, error)) (err error) {
	if l.sealer, err = newSealer(); err != nil {
		return err
	}
	return l.change(func(c *change) error {
		for ; c.err == nil; l.count++ {
			row, err := next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			var verdict any
			if row.Outcome.Status != "" {
				verdict = asJSON{row.Outcome}
			}
			c.do(`INSERT INTO work (n, line, cells, verdict) VALUES (?, ?, ?, ?)`, l.count, row.Line, l.sealer.seal(content{row.Cells, row.Spellings}), verdict)
		}
		l.sent = make([]bool, l.count)
		return nil
	})
}

// contents visits each row's cells, in the file's order.
func (l *Ledger) contents(visit func(content)) error {
	var failed error
	err := each(l, only[[]byte], func(sealed []byte) {
		if row, err := l.sealer.open(sealed); err == nil {
			visit(row)
		} else {
			failed = l.fault(err)
		}
	}, `SELECT cells FROM work ORDER BY n`)
	return errors.Join(err, failed)
}

const rowSource = ` work w LEFT JOIN entries e ON e.id = w.entry LEFT JOIN batches b ON b.id = e.batch `

// Enqueue settles the order of the rows that are to be looked at or run, and counts
// both kinds. Those that failed before come last, or they could stop every run at its start.
func (l *Ledger) Enqueue(most int) (looks, runs int, err error) {
	err = l.change(func(c *change) error {
		c.do(`INSERT INTO queue (n) SELECT n FROM` + rowSource + `WHERE status IN ('unknown', 'sending') AND verdict IS NULL ORDER BY n`)
		looks = int(c.do(`SELECT count(*) FROM queue`))
		c.do(`INSERT INTO queue (n) SELECT n FROM`+rowSource+`WHERE NOT coalesce(`+held+`, 0) AND verdict IS NULL ORDER BY coalesce(updated, 0), n LIMIT ?`, most)
		runs = int(c.do(`SELECT count(*) FROM queue`)) - looks
		return nil
	})
	return looks, runs, err
}

// Queue yields the rows that were enqueued, in their order.
func (l *Ledger) Queue() iter.Seq2[Row, error] {
	return l.rows(`place`, `queue CROSS JOIN`+rowSource+`WHERE w.n = queue.n AND`, -1)
}

// Rows yields every row, in the file's order, as it stands.
func (l *Ledger) Rows() iter.Seq2[Row, error] { return l.rowsFrom(0) }

func (l *Ledger) rowsFrom(n int) iter.Seq2[Row, error] { return l.rows(`n`, rowSource+`WHERE`, n-1) }

// rows reads a page at a time, so that the one connection is free between rows.
func (l *Ledger) rows(order, source string, after int) iter.Seq2[Row, error] {
	type stored struct {
		Row
		place, copy, round int
		batch              string
		sealed, whole      []byte
		verdict            *Outcome
	}
	query := fmt.Sprintf(`SELECT %[1]s, w.n, line, cells, verdict, coalesce(entry, 0), coalesce(name, ''), whole, coalesce(copy, 0), coalesce(round, 0), outcome
		FROM %[2]s %[1]s > ? ORDER BY %[1]s LIMIT 100`, order, source)
	return func(yield func(Row, error) bool) {
		for after, setting := after, l.match.Setting; ; {
			page, err := collect(l, func(s *stored) []any {
				return []any{&s.place, &s.n, &s.Line, &s.sealed, asJSON{&s.verdict}, &s.entry, &s.batch, &s.whole, &s.copy, &s.round, asJSON{&s.Outcome}}
			}, query, after)
			if err != nil {
				yield(Row{}, err)
			}
			if len(page) == 0 {
				return
			}
			for _, s := range page {
				switch after = s.place; {
				case s.verdict != nil:
					s.Outcome = *s.verdict
				case s.Outcome.Status == "":
					s.Outcome.Status = Pending
				}
				l.mu.Lock()
				s.SentBefore = s.Outcome.held() && !l.sent[s.n]
				l.mu.Unlock()
				key := func(inputs string, whole []byte) string {
					return fmt.Sprintf("errand-row-%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %x %d %d", s.batch, setting.Goal, setting.Site, inputs, whole, s.copy, s.round)))
				}
				s.Key, s.SharedKey = key(setting.Inputs, s.whole), key(l.inputs, l.hasher.unkeyed(s.whole))
				row, err := l.sealer.open(s.sealed)
				if s.Cells = row.Cells; !yield(s.Row, l.fault(err)) {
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

func (s sealer) seal(cells content) []byte {
	plain, _ := json.Marshal(cells) // texts always have a JSON form
	return s.aead.Seal(nil, nil, plain, nil)
}

func (s sealer) open(sealed []byte) (cells content, err error) {
	plain, err := s.aead.Open(nil, nil, sealed, nil)
	if err == nil {
		err = json.Unmarshal(plain, &cells)
	}
	return cells, err
}
