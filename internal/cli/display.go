package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/outline"
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// A style colours text, where that is wanted.
type style bool

func styleOf(file *os.File) style { return style(isTerminal(file) && os.Getenv("NO_COLOR") == "") }

const green, yellow, red, dim = "32", "33", "31", "2"

func (s style) paint(colour, text string) string {
	if !s {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// harmless keeps a page's text from steering the terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || unicode.Is(unicode.Bidi_Control, r) {
			return '\uFFFD'
		}
		return r
	}, text)
}

// progress shows each step as it goes. On a terminal, the step under way has a line that is then rewritten.
type progress struct {
	out   *os.File
	style style
	live  bool

	mu   sync.Mutex
	open bool
}

func newProgress(out *os.File) *progress {
	return &progress{out: out, style: styleOf(out), live: isTerminal(out)}
}

func (p *progress) write(line string, stays bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open {
		line = "\r\x1b[K" + line
	}
	if p.open = !stays && line != "\r\x1b[K" && line != ""; stays {
		line += "\n"
	}
	fmt.Fprint(p.out, line)
}

func (p *progress) say(text string) { p.write(p.style.paint(yellow, harmless(text)), true) }

func (p *progress) end() { p.write("", false) }

func (p *progress) show(event api.Event) {
	step := harmless(fmt.Sprintf("%5s  %s", event.Step, outline.Clip(event.Text, 90)))
	switch event.Kind {
	case api.EventStep:
		if width, _, err := term.GetSize(int(p.out.Fd())); p.live && err == nil {
			p.write(p.style.paint(dim, outline.Clip("… "+step, max(20, width/2))), false)
		}
	case api.EventDone:
		detail := duration(event.MS)
		if event.Rung > 2 {
			detail = fmt.Sprintf("→ %s (rung %d)  %s", harmless(event.Found), event.Rung, detail)
		}
		p.write(p.style.paint(green, "✓ ")+step+"  "+p.style.paint(dim, detail), true)
	case api.EventSkipped:
		p.write(p.style.paint(dim, "- "+step+"  skipped"), true)
	case api.EventItem:
		p.write(harmless(fmt.Sprintf("● %5s  %s", event.Step, outline.Clip(event.Text, 120))), true)
	case api.EventSuccess:
		p.write(p.style.paint(green, "✓ ")+harmless("  end  "+outline.Clip(strings.Join(event.Checks, ", "), 100)), true)
	case api.EventNote:
		p.say("         " + event.Text)
	}
}

func duration(ms int64) string {
	if ms < 1000 {
		return fmt.Sprintf("%d ms", ms)
	}
	return (time.Duration(ms) * time.Millisecond).Round(100 * time.Millisecond).String()
}

func statusColour(status api.Status) string {
	switch status {
	case api.Completed:
		return green
	case api.Failed, api.Blocked, api.Cancelled:
		return red
	}
	return yellow
}

// printSummary is the result for a person.
func printSummary(r api.Result) {
	s := styleOf(os.Stdout)
	line := func(label, text string) {
		fmt.Printf("  %s %s\n", s.paint(dim, fmt.Sprintf("%-9s", harmless(label))), strings.ReplaceAll(harmless(text), "\n", "\n            "))
	}
	lines := func(label string, texts ...string) {
		if text := strings.Join(texts, "\n"); text != "" {
			line(label, text)
		}
	}
	head := string(r.Status)
	if r.Reason != "" && r.Status != api.Cancelled {
		head += " (" + string(r.Reason) + ")"
	}
	if r.Step != nil {
		head += harmless(fmt.Sprint(" at step ", r.Step))
	}
	models := "no model call"
	if u := r.Usage; u.ModelCalls > 0 {
		models = fmt.Sprintf("%d model call(s), $%.4f", u.ModelCalls, u.CostUSD)
	}
	work := fmt.Sprintf("%d of %d steps", r.StepsDone, r.StepsTotal)
	if r.StepsTotal == 0 { // a goal lists none
		work = fmt.Sprintf("%d action(s)", r.Usage.Actions)
	}
	fmt.Printf("%s: %s in %s, %s\n", s.paint(statusColour(r.Status), head), work, duration(r.Usage.MS), models)
	if r.Message != "" {
		line("why", r.Message)
	}
	for _, c := range r.Candidates {
		where := ""
		if c.Context != "" {
			where = fmt.Sprintf(" in %q", c.Context)
		}
		line("--pick", fmt.Sprintf("%s  %s %q%s", c.Ref, c.Role, c.Name, where))
	}
	if items := r.Items; items != nil {
		line("items", fmt.Sprintf("%d done", items.Done))
		lines("left out", items.Skipped...)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Outputs)) {
		line(name, outputText(r.Outputs[name]))
	}
	if p := r.Page; p != nil {
		line("page", strings.TrimSpace(p.Title+"  "+p.URL))
		lines("in front", p.Front)
		lines("alert", p.Alerts...)
		lines("error", p.Errors...)
		lines("new text", p.Changed...)
		lines("nearest", p.Nearest...)
		lines("options", strings.Join(p.Options, " | "))
		lines("near by", p.Controls[:min(12, len(p.Controls))]...)
	}
	lines("wrote", r.Writes...)
	for _, miss := range r.Ahead {
		has := fmt.Sprintf("%d matches here", miss.Matches)
		if miss.Lacks != "" {
			has = fmt.Sprintf("no option %q", miss.Lacks)
		}
		line("ahead", fmt.Sprintf("step %v: %s has %s", miss.Step, miss.Target, has))
	}
	for _, note := range r.Notes {
		line("note", note)
	}
	if r.Status.Final() || r.Status == api.Running {
		line("report", "errand report "+r.TaskID)
	} else {
		line("go on", goOn(r))
	}
}

// goOn is the command for each remedy of a stop.
func goOn(r api.Result) string {
	var commands []string
	for _, remedy := range r.Why.Remedies {
		command := "errand resume " + r.TaskID
		if remedy.With != "" {
			placeholder := map[api.Argument]string{api.ArgSteps: "FILE", api.ArgBefore: "FILE", api.ArgSuccess: "FILE", api.ArgInput: "NAME=VALUE", api.ArgOrigin: "ORIGIN", api.ArgChooser: "NAME"}[remedy.With]
			command += " " + api.Flags(remedy.With, remedy.Key, cmp.Or(remedy.Value, placeholder))
		}
		if remedy.And != "" {
			command += " " + api.Flags(remedy.And, "", "")
		}
		commands = append(commands, command)
	}
	return cmp.Or(strings.Join(commands, "\n"), "errand resume "+r.TaskID)
}

func outputText(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case []any:
		lines := make([]string, len(v))
		for i, item := range v {
			lines[i] = outputText(item)
		}
		return strings.Join(lines, "\n")
	}
	var b strings.Builder
	out := json.NewEncoder(&b)
	out.SetEscapeHTML(false)
	_ = out.Encode(value) // it came from JSON
	return strings.TrimSpace(b.String())
}
