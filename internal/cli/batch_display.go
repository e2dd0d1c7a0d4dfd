package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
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
	if s.DryRun {
		fmt.Println(s.Headline)
	} else {
		fmt.Printf("%s (%s)\n", paint(map[int]string{0: green, 1: red, 3: yellow}[s.ExitCode()], s.Headline), duration(s.MS))
	}
	line := func(label, text string) {
		if text != "" {
			fmt.Printf("  %s %s\n", paint(dim, fmt.Sprintf("%-11s", label)), harmless(text))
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
			line(group.Title(), group.Advice)
		}
		for i, earlier := range s.Earlier {
			if group.Before && i < mostShown {
				line("", earlier.String())
			}
		}
		shown := 0
		for _, row := range s.Attention {
			if row.Status == group.Status && shown < mostShown {
				shown++
				line("", strings.TrimSpace(fmt.Sprint("line ", row.Line, "  ", row.ID()))+": "+outline.Clip(row.Message, 300))
			}
		}
		if shown > 0 && shown < group.Count {
			line("", fmt.Sprintf("and %d more", group.Count-shown))
		}
	}
	line("results", s.Out)
	line("report", s.Report)
}

// commandFor returns the way to spell this command with an answer in place of its own.
func (f *batchFlags) commandFor(question *batch.Question) func(batch.Answer) string {
	return func(answer batch.Answer) string {
		words, accept := []string{"errand", "batch", f.spec.Contract}, answer.Accept
		f.flags.Visit(func(flag *pflag.Flag) {
			values := []string{flag.Value.String()}
			if list, ok := flag.Value.(pflag.SliceValue); ok {
				values = list.GetSlice()
			}
			for _, value := range values {
				name, _, _ := strings.Cut(value, "=")
				switch {
				case flag.Name == "accept" && value == batch.AcceptTotals:
					accept = append(slices.Clip(accept), value)
				case flag.Name == "accept", flag.Name == "name" && answer.Name != "":
				case flag.Value.Type() == "bool":
					words = append(words, strings.TrimSuffix("--"+flag.Name+"="+value, "=true"))
				case flag.Name == "input" && slices.Contains(question.Secrets, name):
					words = append(words, "--input", name+"=…")
				case flag.Name == "out" && answer.Name != "" && exists(value): // it holds the earlier work's results
					extension := filepath.Ext(value)
					words = append(words, "--out", strings.TrimSuffix(value, extension)+"-"+notInName.ReplaceAllString(answer.Name, "-")+extension)
				default:
					words = append(words, "--"+flag.Name, value)
				}
			}
		})
		if answer.Name != "" {
			words = append(words, "--name", answer.Name)
		}
		for i, word := range words {
			if notInWord.MatchString(word) || word == "" {
				words[i] = `'` + strings.ReplaceAll(word, `'`, `'\''`) + `'`
			}
		}
		return strings.Join(words, " ") + " --accept " + strings.Join(accept, ",")
	}
}

var notInName, notInWord = regexp.MustCompile(`[^\pL\pN]+`), regexp.MustCompile(`[^\pL\pN_./:=,@+…-]`)

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}
