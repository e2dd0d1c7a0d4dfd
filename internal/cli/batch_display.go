package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/errand-gui/errand/internal/batch"
	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/outline"
)

const (
	barWidth = 20
	// A terminal's bar is redrawn this often, and a log gets a line this often.
	redrawGap, logGap = 100 * time.Millisecond, 10 * time.Second
	// mostShown bounds the rows of each status in a summary for a person.
	mostShown = 10
)

// batchProgress shows a bar, and above it each row that did not complete.
type batchProgress struct {
	*progress
	total, ended, troubled int
	drawn                  time.Time
	// recent holds when the latest rows ended. Their pace gives the time left.
	recent []time.Time
}

func newBatchProgress(out *os.File, total int) *batchProgress {
	return &batchProgress{progress: newProgress(out), total: total, drawn: time.Now(), recent: []time.Time{time.Now()}}
}

func (p *batchProgress) row(line int, o ledger.Outcome) {
	p.ended++
	p.recent = append(p.recent[max(0, len(p.recent)-200):], time.Now())
	troubled := o.Status != ledger.Completed
	if troubled {
		p.troubled++
		p.say(fmt.Sprintf("line %d: %s (%s): %s", line, o.Status, o.Reason, outline.Clip(o.Message, 200)))
	}
	if since := time.Since(p.drawn); since >= logGap || (p.live && (troubled || since >= redrawGap)) {
		p.draw()
	}
}

func (p *batchProgress) draw() {
	if p.total == 0 {
		return
	}
	p.drawn = time.Now()
	text := fmt.Sprintf("%d/%d rows", p.ended, p.total)
	if count := len(p.recent) - 1; count > 0 {
		each := max(time.Microsecond, p.recent[count].Sub(p.recent[0])/time.Duration(count))
		text += fmt.Sprintf("  %s left  %.1f/s", (each * time.Duration(p.total-p.ended)).Round(time.Second), 1/each.Seconds())
	}
	if p.troubled > 0 {
		text += fmt.Sprintf("  %d not completed", p.troubled)
	}
	if !p.live {
		p.write(text, true)
		return
	}
	full := barWidth * p.ended / p.total
	text = strings.Repeat("█", full) + strings.Repeat("░", barWidth-full) + " " + text
	if width, _, err := term.GetSize(int(p.out.Fd())); err == nil && width > barWidth {
		text = outline.Clip(text, width-1) // a line that wraps cannot be rewritten
	}
	p.write(text, false)
}

// printBatch is the summary for a person.
func printBatch(s batch.Summary) {
	paint := styleOf(os.Stdout).paint
	var counts []string
	for _, group := range s.Groups() {
		counts = append(counts, fmt.Sprint(group.Count, " ", group.Status))
	}
	head := fmt.Sprintf("%s: %s", batch.Count(s.Rows, "row"), strings.Join(counts, ", "))
	if s.DryRun {
		fmt.Printf("%s; a run would start %s\n", head, batch.Count(s.WouldRun, "row"))
	} else {
		colour := map[int]string{0: green, 1: red, 3: yellow}[s.ExitCode()]
		fmt.Printf("%s; this run did %s in %s\n", paint(colour, head), batch.Count(s.Ran, "row"), duration(s.MS))
	}
	line := func(label, text string) {
		if text != "" {
			fmt.Printf("  %s %s\n", paint(dim, fmt.Sprintf("%-9s", label)), harmless(text))
		}
	}
	line("stopped", s.Stopped)
	for _, row := range s.Preview {
		var inputs []string
		for _, name := range slices.Sorted(maps.Keys(row.Inputs)) {
			inputs = append(inputs, fmt.Sprintf("%s=%q", name, outline.Clip(row.Inputs[name], 60)))
		}
		line(fmt.Sprint("line ", row.Line), strings.Join(inputs, " "))
	}
	for _, group := range s.Groups() {
		if group.Status != ledger.Pending || !s.DryRun {
			line(string(group.Status), group.Advice)
		}
		shown := 0
		for _, row := range s.Attention {
			if row.Status == group.Status && shown < mostShown {
				shown++
				line("", strings.TrimSpace(fmt.Sprint("line ", row.Line, "  ", row.ID()))+": "+outline.Clip(row.Message, 200))
			}
		}
		if shown > 0 && shown < group.Count {
			line("", fmt.Sprintf("and %d more", group.Count-shown))
		}
	}
	line("results", s.Out)
	line("report", s.Report)
}
