package ledger

import (
	"database/sql"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	check(flag.Set("rapid.seed", "1"))
	check(flag.Set("rapid.checks", "20"))
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// load opens the batch "people" on a file of names, with a note for each if there is one.
func load(home string, names []string, note string) *Ledger {
	l, err := Open(home, "people")
	check(err)
	shape := Shape{Columns: []string{"name"}, Used: []string{"name"}}
	if note != "" {
		shape.Columns = []string{"name", "note"}
	}
	line := 0
	check(l.Add(shape, func() (Row, error) {
		if line++; line > len(names) {
			return Row{}, io.EOF
		}
		cells := []string{names[line-1], note}[:len(shape.Columns)]
		return Row{Line: line, Cells: cells, Known: cells}, nil
	}))
	check(l.Match(Purpose{Goal: "Add"}, nil))
	_, _, err = l.Enqueue(-1)
	check(err)
	check(l.Begin(false))
	return l
}

func TestEachRowIsSentOnceHoweverTheFileGrows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		home, file, sent := t.TempDir(), []string{}, []string{}
		for run := range 4 {
			file = append(file, rapid.SliceOfN(rapid.SampledFrom([]string{"ann", "bob", "cy", "007", "7"}), 1, 4).Draw(r, "added")...)
			file = rapid.Permutation(file).Draw(r, "order")
			l := load(home, file, rapid.SampledFrom([]string{"", "note"}).Draw(r, "column"))
			for row, err := range l.Queue() {
				check(err)
				if row.Outcome.Status == Sending {
					continue
				}
				status := Completed
				if run < 3 {
					status = rapid.SampledFrom([]Status{Completed, Failed, Sending}).Draw(r, "status")
				}
				if check(l.Record(row, Outcome{Status: status})); status != Failed {
					sent = append(sent, row.Cells[0])
				}
			}
			check(l.Close())
		}
		if slices.Sort(sent); !slices.Equal(sent, slices.Sorted(slices.Values(file))) {
			r.Fatalf("sent %q of %q", sent, file)
		}
	})
}

// restore makes a home whose ledger is the sample, changed by more statements.
func restore(t *testing.T, sample, more string) (home string) {
	home = t.TempDir()
	dump, err := os.ReadFile(filepath.Join("testdata", sample))
	check(err)
	check(os.Mkdir(Folder(home), 0o700))
	db, err := sql.Open("sqlite", filepath.Join(Folder(home), "ledger.db"))
	check(err)
	defer db.Close()
	_, err = db.Exec(string(dump) + more)
	check(err)
	return home
}

func TestVersion1IsRead(t *testing.T) {
	l := load(restore(t, "ledger-v1.sql", ""), []string{"dee", "cy", "bob", "Zoe\u0308"}, "")
	defer l.Close()
	var got []Status
	for row, err := range l.Rows() {
		check(err)
		got = append(got, row.Outcome.Status)
	}
	if want := []Status{Pending, Failed, Sending, Completed}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	if _, err := Open(restore(t, "ledger-v1.sql", "PRAGMA user_version = 99"), "people"); err == nil || !strings.Contains(err.Error(), "install a newer one") {
		t.Errorf("got %v", err)
	}
}
