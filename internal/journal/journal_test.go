package journal

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "25")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type failer interface {
	Helper()
	Fatal(...any)
}

func ok(t failer, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, folder string) *Journal {
	t.Helper()
	j, err := Open(folder)
	ok(t, err)
	t.Cleanup(func() { j.Close() })
	return j
}

func entry(progress string) Entry { return Entry{Event: []byte("{}"), Progress: []byte(progress)} }

func wantFault(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.As(err, new(*Fault)) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a fault with %q", err, words)
	}
}

// crashed opens what a process would leave if it were killed now.
func crashed(t failer, from, to string) *Journal {
	ok(t, os.RemoveAll(to), os.CopyFS(to, os.DirFS(from)))
	j, err := Open(to)
	ok(t, err)
	return j
}

func TestEveryWriteSurvivesACrash(t *testing.T) {
	base := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		folder, err := os.MkdirTemp(base, "")
		ok(t, err)
		j, err := Open(folder)
		ok(t, err)
		defer j.Close()
		type model struct {
			plan, progress, result string
			entries                int
		}
		tasks := map[string]*model{}
		for range rapid.IntRange(1, 30).Draw(t, "writes") {
			id := rapid.SampledFrom([]string{"a", "b", "'; --"}).Draw(t, "id")
			text := rapid.StringN(1, 20, -1).Draw(t, "text")
			switch m, kind := tasks[id], rapid.IntRange(0, 3).Draw(t, "kind"); {
			case m == nil:
				tasks[id], err = &model{plan: text}, j.Create(Task{ID: id, Plan: []byte(text)})
			case kind == 0:
				*m, err = model{text, text, "", m.entries + 1}, j.Begin(id, []byte(text), entry(text))
			case kind == 1:
				m.progress, m.entries, err = text, m.entries+1, j.Record(id, entry(text))
			case kind == 2:
				m.entries, err = m.entries+1, j.Record(id, Entry{Event: []byte("{}"), Picture: []byte(text)})
			default:
				m.result, err = text, j.Update(id, nil, []byte(text))
			}
			ok(t, err)
		}
		after := crashed(t, folder, filepath.Join(base, "after"))
		defer after.Close()
		for id, want := range tasks {
			row, err := after.Task(id)
			entries, entriesErr := after.Entries(id)
			ok(t, err, entriesErr, after.Verify())
			if got := (model{string(row.Plan), string(row.Progress), string(row.Result), len(entries)}); got != *want {
				t.Errorf("task %q is %+v, want %+v", id, got, *want)
			}
		}
	})
}

func TestOnlySyncedEntriesWaitForTheDisk(t *testing.T) {
	j := open(t, t.TempDir())
	ok(t, j.Create(Task{ID: "a"}))
	for _, sync := range []bool{true, false, true, true, false} {
		var level int
		ok(t, j.Record("a", Entry{Sync: sync}), j.db.QueryRow(`PRAGMA synchronous`).Scan(&level))
		if full := level == 2; full != sync {
			t.Errorf("with Sync %t, SQLite's level is %d", sync, level)
		}
	}
}

func TestKeysAndOrder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "100% a#b")
	ok(t, os.Mkdir(folder, 0o700))
	j := open(t, folder)
	ok(t, j.Create(Task{ID: "a", Key: "k", Digest: "d"}), j.Create(Task{ID: "b"}), j.Create(Task{ID: "c"}))
	if j.Create(Task{ID: "d", Key: "k"}) == nil || j.Record("nobody", entry("x")) == nil {
		t.Error("a key was taken twice, or an entry has no task")
	}
	if row, err := j.TaskByKey("k"); err != nil || row.ID != "a" || row.Digest != "d" {
		t.Errorf("the key gives %+v, %v", row, err)
	}
	if _, err := j.TaskByKey(""); !errors.Is(err, ErrNoTask) {
		t.Errorf("no key gives %v", err)
	}
	if rows, err := j.Latest(2); err != nil || len(rows) != 2 || rows[0].ID != "c" || rows[1].ID != "b" {
		t.Errorf("the latest are %+v, %v", rows, err)
	}
}

func TestConcurrentTasks(t *testing.T) {
	j := open(t, t.TempDir())
	var all sync.WaitGroup
	for n := range 8 {
		all.Go(func() {
			id := fmt.Sprint(n)
			err := j.Create(Task{ID: id})
			for i := range 20 {
				err = errors.Join(err, j.Record(id, Entry{Progress: fmt.Append(nil, id, ":", i), Sync: i == n}))
			}
			if row, readErr := j.Task(id); err != nil || readErr != nil || string(row.Progress) != id+":19" {
				t.Errorf("task %s has %q (%v, %v)", id, row.Progress, err, readErr)
			}
		})
	}
	all.Wait()
}

func TestPrune(t *testing.T) {
	folder := t.TempDir()
	j := open(t, folder)
	ok(t, j.Create(Task{ID: "old", Key: "k"}), j.Record("old", entry("forget-me")), j.Create(Task{ID: "resumed"}), j.Remember("old", []byte("x")))
	_, err := j.db.Exec(`UPDATE tasks SET updated = 1; UPDATE events SET at = 1; UPDATE choices SET updated = 1`)
	ok(t, err, j.Record("resumed", entry("x")), j.Remember("new", []byte("x")), j.Prune(time.Now().Add(-time.Hour)))
	if rows, _ := j.Latest(9); len(rows) != 1 || rows[0].ID != "resumed" || j.Recall("old") != nil || j.Recall("new") == nil {
		t.Errorf("left: %+v, and the choices %q and %q", rows, j.Recall("old"), j.Recall("new"))
	}
	ok(t, j.Create(Task{ID: "again", Key: "k"}), j.Close())
	if data, err := os.ReadFile(filepath.Join(folder, FileName)); err != nil || bytes.Contains(data, []byte("forget-me")) {
		t.Errorf("what was pruned is still in the file (%v)", err)
	}
}

func TestAFullJournalKeepsPlanAndProgressTogether(t *testing.T) {
	j := open(t, t.TempDir())
	ok(t, j.Create(Task{ID: "a"}), j.Begin("a", []byte("first"), entry("first")))
	_, err := j.db.Exec(`PRAGMA max_page_count = 1`)
	ok(t, err)
	large := entry(strings.Repeat("x", 1<<20))
	wantFault(t, j.Begin("a", []byte("second"), large), "disk may be full")
	if row, err := j.Task("a"); err != nil || string(row.Plan) != "first" || string(row.Progress) != "first" {
		t.Errorf("the task has the plan %q and the progress %.9q (%v)", row.Plan, row.Progress, err)
	}
	_, err = j.db.Exec(`PRAGMA max_page_count = 10000`)
	ok(t, err, j.Begin("a", []byte("second"), large))
}

func TestANewerFormatIsRefused(t *testing.T) {
	folder := t.TempDir()
	j := open(t, folder)
	_, err := j.db.Exec(`PRAGMA user_version = 99`)
	ok(t, err, j.Close())
	_, err = Open(folder)
	wantFault(t, err, "install a newer one")
}

// FuzzDamage overwrites part of a journal. It may still read, or fail as a Fault; it is never started afresh.
func FuzzDamage(f *testing.F) {
	folder := f.TempDir()
	j := open(f, folder)
	ok(f, j.Create(Task{ID: "a", Key: "k", Plan: []byte("plan-mark")}), j.Record("a", entry("sent")), j.Close())
	whole, err := os.ReadFile(filepath.Join(folder, FileName))
	ok(f, err)
	for _, at := range []int{0, 16, 60, 100, 3500, 4096, 8192, 16384, 20480} {
		f.Add(uint(at), []byte("damage"))
		f.Add(uint(at), make([]byte, 4))
	}
	f.Fuzz(func(t *testing.T, at uint, junk []byte) {
		folder, damaged := t.TempDir(), bytes.Clone(whole)
		copy(damaged[at%uint(len(whole)):], junk)
		file := filepath.Join(folder, FileName)
		ok(t, os.WriteFile(file, damaged, 0o600))
		j, err := Open(folder)
		if err == nil {
			_, taskErr := j.Task("a")
			_, entriesErr := j.Entries("a")
			if err = errors.Join(j.Verify(), entriesErr, j.Close()); !errors.Is(taskErr, ErrNoTask) {
				err = errors.Join(err, taskErr)
			}
		}
		if err != nil {
			wantFault(t, err, file)
		}
		if now, _ := os.ReadFile(file); bytes.Contains(damaged, []byte("plan-mark")) && !bytes.Contains(now, []byte("plan-mark")) {
			t.Error("the damaged journal lost its task")
		}
	})
}
