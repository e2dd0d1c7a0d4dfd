//go:build linux

package loops_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/testkit"
)

// BenchmarkRead reads pages of 50 rows to a file, and BenchmarkEach does something to each row. Both report the time for one, and the service's peak memory.
func BenchmarkRead(b *testing.B) {
	for _, rows := range []int{1000, 10000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			measure(b, rows, `- {read: {role: table}, next: Next, as: rows, to: out/rows.csv}`, func(home *testkit.Home, _ *office) int {
				csv, _ := os.ReadFile(filepath.Join(home.Work, "out/rows.csv"))
				return strings.Count(string(csv), "\n") - 1
			})
		})
	}
}

func BenchmarkEach(b *testing.B) {
	for _, rows := range []int{100, 1000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			measure(b, rows, `- {for_each: {role: row}, next: Next, steps: [{click: Remind, effect: submit}]}`, func(_ *testkit.Home, o *office) int { return len(o.Saw()) })
		})
	}
}

func measure(b *testing.B, rows int, steps string, done func(*testkit.Home, *office) int) {
	for b.Loop() {
		home, o := testkit.NewHome(b), newOffice(b, rows, nil)
		o.perPage, o.after = 50, kept
		o.row = func(v invoice, _ int) string {
			return fmt.Sprintf(`<tr><td>%s<td>%s<td>%s<td><button onclick="fetch('/do?quiet&id=%d', {method: 'POST'})">Remind</button>`, v.number(), v.Name, v.Standing, v.ID)
		}
		home.Run(b, o.contract("/list", "- wait: {text: Invoices}")).Want(b, "") // starts the browser
		result := home.Run(b, o.contract("/list", steps, "scope: {write: [out]}")).Want(b, "")
		if got := done(home, o); got != rows {
			b.Fatalf("%d of %d rows", got, rows)
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", home.Service(b).PID))
		peak, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
		b.ReportMetric(float64(result.Usage.MS)/float64(rows), "ms/row")
		b.ReportMetric(peak/1024, "peak-MB")
	}
}
