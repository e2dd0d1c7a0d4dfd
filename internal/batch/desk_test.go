package batch

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/batch/lane"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/table"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless -rapid.seed says otherwise.
	check(flag.Set("rapid.seed", "1"))
	check(flag.Set("rapid.checks", "60"))
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

const pay = `goal: Enter a payment
start: https://bank.example/pay
steps:
  - {fill: Name, value: "{{name}}"}
  - {fill: Amount, value: "{{amount}}"}
  - {click: Pay, effect: submit}
success: [{text: Paid}]
`

// A desk has real files and a real ledger. Only the browser is left out; e2e/batch has that.
type desk struct {
	dir    string
	client *api.Client
}

func newDesk(t *testing.T) *desk {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(err)
	d := &desk{dir: dir, client: &api.Client{Home: filepath.Join(dir, "home")}}
	d.write("task.yaml", pay)
	return d
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) write(name, text string) { check(os.WriteFile(d.path(name), []byte(text), 0o600)) }

func (d *desk) read(name string) string {
	data, err := os.ReadFile(d.path(name))
	check(err)
	return string(data)
}

// save writes lines in the format of the file's name.
func (d *desk) save(name string, lines ...[]string) {
	format, err := table.FormatOf(name)
	check(err)
	var out strings.Builder
	check(format.Write(&out, table.Table{Columns: lines[0], Rows: func(yield func([]any, error) bool) {
		for _, line := range lines[1:] {
			var row []any
			for _, cell := range line {
				row = append(row, cell)
			}
			yield(row, nil)
		}
	}}))
	d.write(name, out.String())
}

// onLedger runs statements on the ledger's file.
func (d *desk) onLedger(statements string) {
	check(os.MkdirAll(ledger.Folder(d.client.Home), 0o700))
	db, err := sql.Open("sqlite", filepath.Join(ledger.Folder(d.client.Home), "ledger.db"))
	check(err)
	defer db.Close()
	_, err = db.Exec(statements)
	check(err)
}

const day = 24 * time.Hour

// wait lets time pass, by moving all that the ledger knows into the past.
func (d *desk) wait(long time.Duration) {
	d.onLedger(fmt.Sprintf(`PRAGMA synchronous = OFF; UPDATE entries SET updated = max(0, updated - %[1]d); UPDATE sightings SET at = at - %[1]d;
		UPDATE sources SET began = began - %[1]d, cleared = max(0, cleared - %[1]d)`, long))
}

func (d *desk) prepare(spec Spec) (*Batch, error) {
	for file, usual := range map[*string]string{&spec.Contract: "task.yaml", &spec.Rows: "rows.csv", &spec.Setup: ""} {
		if *file == "" {
			*file = usual
		}
		if *file != "" {
			*file = d.path(*file)
		}
	}
	return Prepare(d.client, spec)
}

// A sender stands for the browser. If it returns an error, the run is killed with that row sent.
type sender func(lane.Job) error

func (sender) Close() {}

func (send sender) Do(_ context.Context, job lane.Job, hold lane.Hold) (ledger.Outcome, error) {
	if job.MaybeSent() {
		return job.Earlier.Unresolved("it was cut short"), nil
	}
	o := ledger.Outcome{Status: ledger.Sending, TaskID: job.Key}
	if err := errors.Join(hold(o), send(job)); err != nil {
		return ledger.Outcome{}, err
	}
	o.Status = ledger.Completed
	return o, nil
}

func runAll(b *Batch, send sender) error {
	return b.Run(context.Background(), send, Pace{Parallel: 1, Ended: func(int, ledger.Outcome) {}})
}

// run says what a run came to: "?" and its question, "!" and its refusal, or else the names that it sent and its headline.
func (d *desk) run(spec Spec) string {
	b, err := d.prepare(spec)
	if errors.As(err, new(*Question)) {
		return "? " + err.Error()
	} else if err != nil {
		return "! " + err.Error()
	}
	defer b.Close()
	sent := []string{}
	check(runAll(b, func(job lane.Job) error {
		sent = append(sent, job.Inputs["name"]+job.Inputs["payee"])
		return nil
	}))
	s, err := b.Summarize()
	check(err)
	slices.Sort(sent)
	return fmt.Sprint(sent, " ", s.Headline, " ", s.Earlier, s.Notes)
}

// want runs a batch, whose account must begin with the first of the words and have the rest.
func (d *desk) want(t *testing.T, spec Spec, words ...string) {
	t.Helper()
	got := d.run(spec)
	if !strings.HasPrefix(got, words[0]) || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(got, word) }) {
		t.Fatalf("want %q, got %s", words, got)
	}
}

func (s Spec) with(accept ...string) Spec {
	s.Accept = accept
	return s
}
