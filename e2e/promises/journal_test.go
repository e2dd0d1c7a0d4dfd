//go:build linux

package promises_test

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/testkit"
)

// limitFiles keeps the service from writing beyond that offset of any file, as a full disk would.
func limitFiles(t *testing.T, pid int, size uint64) {
	if err := unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
		t.Error(err)
	}
}

// alter changes the journal of a home whose service is not running.
func alter(t *testing.T, h *testkit.Home, statement string, args ...any) {
	db := must(sql.Open("sqlite", filepath.Join(h.Dir, journal.FileName)))
	defer db.Close()
	if _, err := db.Exec(statement, args...); err != nil {
		t.Fatal(err)
	}
}

func TestAFullDisk(t *testing.T) {
	story := stories(t)
	story("stops a task before its next action", buttons, func(t *testing.T, w *world) {
		caller := w.start(heldThenB)
		w.await("POST c")
		pid := w.home.Service(t).PID
		limitFiles(t, pid, 1)
		w.gate <- struct{}{}
		o := caller.Outcome().Want(t, api.JournalFailed)
		says(t, o.Message, "disk may be full")
		w.resume(api.JournalFailed, o)
		refused(t, w.start(`steps: [{click: A}]`).Outcome(), "disk may be full")
		w.saw("POST c")
		limitFiles(t, pid, unix.RLIM_INFINITY)
		w.resume("", o)
		w.saw("POST c", "POST b")
	})
	story("holds back a field's writing request", `<label>Name <input oninput="saw('typed'); post('a')"></label>`, func(t *testing.T, w *world) {
		w.home.Errand(t, "status")
		pid := w.home.Service(t).PID
		w.OnSaw(func(string) { limitFiles(t, pid, 1) })
		w.run(api.JournalFailed, `steps: [{fill: Name, value: Ann}]`)
		w.saw("typed")
	})
}

func TestTheJournal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testkit.NewHome(t), buttons)
	file := filepath.Join(w.home.Dir, journal.FileName)
	const task = "session: work\nsteps: [{click: A, expect: {text: Did a}}]"
	old := w.run("", task)

	t.Run("only the user can read the home", func(t *testing.T) {
		w.home.Errand(t, "report", old.TaskID, "-o", "-") // waits until the session is saved
		scratch := filepath.Dir(string(must(os.ReadFile(api.AddressFile(w.home.Dir)))))
		paths := []string{scratch}
		_ = filepath.WalkDir(w.home.Dir, func(path string, _ fs.DirEntry, _ error) error {
			paths = append(paths, path)
			return nil
		})
		says(t, strings.Join(paths, " "), "journal.db-wal", "work.json")
		for _, path := range paths {
			if mode := must(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 {
				t.Errorf("%s has the mode %s", path, mode)
			}
		}
	})
	w.home.Errand(t, "stop")

	t.Run("a damaged one stops everything, and is left as it is", func(t *testing.T) {
		whole := must(os.ReadFile(file))
		for _, keep := range []int{0, 4096} {
			damaged := append(bytes.Clone(whole[:keep]), bytes.Repeat([]byte("damage"), len(whole))[:len(whole)-keep]...)
			w.home.Write(t, file, string(damaged))
			refused(t, w.start(task).Outcome(), "damaged")
			w.home.Errand(t, "stop")
			says(t, w.home.Errand(t, "health").Stdout, "damaged")
			if !bytes.Equal(must(os.ReadFile(file)), damaged) {
				t.Error("the damaged journal was changed")
			}
		}
		w.home.Write(t, file, string(whole))
		w.saw("POST a")
	})

	t.Run("tasks are kept for keep_days", func(t *testing.T) {
		const tenDays = 10 * 24 * 3600 * 1000
		alter(t, w.home, `UPDATE tasks SET updated = updated - ?1; UPDATE events SET at = at - ?1`, tenDays)
		young := w.run("", task)
		says(t, w.home.Errand(t, "status", old.TaskID).Stdout, "completed")
		w.home.Errand(t, "stop")
		w.home.Write(t, filepath.Join(w.home.Dir, "config.yaml"), "keep_days: 7")
		refused(t, w.home.Errand(t, "status", old.TaskID), "no task")
		says(t, w.home.Errand(t, "status", young.TaskID).Stdout, "completed")
	})
}
