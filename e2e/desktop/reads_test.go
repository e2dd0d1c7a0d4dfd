package desktop_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/service"
	"github.com/errand-gui/errand/internal/surface/atspi"
	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/testkit"
)

// round is steps that each change something, and are verified by reading it back.
const round = `
  - {fill: Click icon to change mode, value: "text %[1]d"}
  - check: {role: checkbox, name: checkbutton, nth: 2}
  - {select: {role: combobox, nth: 3}, value: Right}
  - {fill: {role: spinbutton, nth: 1}, value: %[1]d}
  - {click: {role: radio, name: radiobutton, nth: 2}, expect: {checked: true, in: {role: radio, name: radiobutton, nth: 2}}}
  - uncheck: {role: checkbox, name: checkbutton, nth: 2}
  - {select: {role: combobox, nth: 3}, value: Left}
  - {click: {role: radio, name: radiobutton, nth: 1}, expect: {checked: true, in: {role: radio, name: radiobutton, nth: 1}}}`

// cells is the same for a sheet.
const cells = `
  - {fill: A%[1]d, value: %[1]d}
  - {fill: B%[1]d, value: "text %[1]d"}
  - {fill: C%[1]d, value: "=A%[1]d*2"}
  - {fill: A%[1]d, value: 1%[1]d}`

// BenchmarkVerifiedStep runs the real loop, with its journal, and counts the reads of the whole tree.
func BenchmarkVerifiedStep(b *testing.B) {
	b.Run("widget-factory", func(b *testing.B) {
		verifiedSteps(b, round, "widget-factory", "{exists: Page 1}", "gtk3-widget-factory")
	})
	b.Run("Calc", func(b *testing.B) { verifiedSteps(b, cells, "Calc", "{exists: A1}", "libreoffice", "--calc") })
}

// megabytes is the resident memory of the program that a session is in.
func megabytes(b *testing.B, session *desktop.Session) float64 {
	windows, err := session.Windows(b.Context())
	must(b, err)
	var size, pages float64
	_, err = fmt.Sscan(content(fmt.Sprintf("/proc/%d/statm", windows[0].PID)), &size, &pages)
	must(b, err)
	return pages * float64(os.Getpagesize()) / 1e6
}

func verifiedSteps(b *testing.B, round, title, ready, program string, args ...string) {
	screen := testkit.NewDesktop(b)
	session, err := (&desktop.Desks{Connect: atspi.Connect}).Open(b.Context(), screen.Env)
	must(b, err)
	defer session.Close()
	screen.Start(b, program, args...)

	var done, reads, most, lastReads int
	var spent time.Duration
	run := func(listed string, show func(api.Event)) {
		c, err := parse.Contract("task.yaml", []byte("goal: Work the controls\nstart: {window: "+title+"}\nsuccess: "+ready+patient+"steps:"+listed))
		must(b, err)
		result, err := service.RunOnDesktop(b.Context(), session, api.Run{Contract: c, Dir: b.TempDir()}, show)
		must(b, err)
		if result.Status != api.Completed {
			b.Fatalf("%+v", result)
		}
	}
	run(fmt.Sprintf(round, 9), nil)
	before := megabytes(b, session)
	for b.Loop() {
		var listed strings.Builder
		for i := range 5 {
			fmt.Fprintf(&listed, round, 10+i)
		}
		run(listed.String(), func(event api.Event) {
			if event.Kind != api.EventDone {
				return
			}
			if cost := session.Reads() - lastReads; event.Step != "start" {
				done, reads, most, spent = done+1, reads+cost, max(most, cost), spent+time.Duration(event.MS)*time.Millisecond
			}
			lastReads = session.Reads()
		})
	}
	readTime := session.ReadTime() / time.Duration(session.Reads())
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(before, "MB-before")
	b.ReportMetric(megabytes(b, session), "MB-after")
	b.ReportMetric(float64(reads)/float64(done), "reads/step")
	b.ReportMetric(float64(most), "most-reads/step")
	b.ReportMetric(readTime.Seconds()*1000, "ms/read")
	b.ReportMetric(spent.Seconds()*1000/float64(done), "ms/step")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
