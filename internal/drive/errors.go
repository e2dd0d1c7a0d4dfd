package drive

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// mostErrors bounds those in memory, and again the lines that one service journals of a task.
	mostErrors = 1000
	// A stop shows so many characters of an error, and the timeline so many.
	shortError, longError = 180, 1000
)

// PageErrors are the exceptions, console errors and failed requests that a task has met, without its secrets.
type PageErrors struct {
	driver *Driver
	// latest ends with those that the timeline lacks, which untold counts.
	latest       []ui.Fault
	untold, told int
	// stepEnded is when the last step that was finished did, and so when the next began.
	stepEnded time.Time
}

var (
	// stackLine is a line of a stack, as V8 puts them after an error's message.
	stackLine = regexp.MustCompile(`(?m)^\s+at .*$`)
	directive = regexp.MustCompile(`%[sdifoOc]`)
)

// message is a fault as one line, put together as a console would. It is masked first, since a secret may hold a %s.
func message(f ui.Fault, mask func(string) string) string {
	text := directive.ReplaceAllStringFunc(mask(f.Text), func(found string) string {
		if len(f.Args) == 0 {
			return found
		}
		arg := f.Args[0]
		if f.Args = f.Args[1:]; found == "%c" {
			return ""
		}
		return arg
	})
	text = mask(strings.Join(append([]string{text}, f.Args...), " "))
	return outline.Clip(strings.Join(strings.Fields(stackLine.ReplaceAllString(text, "")), " "), longError)
}

func withoutOrigin(address, origin string) string {
	if path, own := strings.CutPrefix(address, origin+"/"); own {
		return "/" + path
	}
	return address
}

// gather takes in what the surface has heard, and returns the count so far. It is nil for a surface that cannot tell.
func (e *PageErrors) gather() *ui.ErrorCount {
	d := e.driver
	if d.faults == nil {
		return nil
	}
	if faults, more := d.faults.TakeFaults(); len(faults) > 0 {
		for _, f := range faults {
			f.Text, f.Args = message(f, d.plan.Secrets.Mask), nil
			f.Source = outline.Clip(withoutOrigin(d.plan.Secrets.Mask(f.Source), f.Origin), 100)
			if method, rest, _ := strings.Cut(f.Text, " "); f.Kind == ui.FailedRequest {
				f.Text = method + " " + withoutOrigin(rest, f.Origin)
			}
			e.latest = append(e.latest, f)
		}
		first := errorLine(e.latest[len(e.latest)-len(faults)], shortError)
		d.log.Update(func(p *progress.Progress) {
			p.Errors = ui.ErrorCount{Count: p.Errors.Count + len(faults) + more, First: cmp.Or(p.Errors.First, first)}
		})
		if e.untold += len(faults); len(e.latest) > mostErrors {
			e.tell("")
			// A flood on the console does not push out the exception that began it.
			cut := len(e.latest) - mostErrors/2
			older := slices.DeleteFunc(e.latest[:cut], func(f ui.Fault) bool { return f.Kind == ui.ConsoleError })
			e.latest = slices.Concat(older[max(0, len(older)-mostErrors/4):], e.latest[cut:])
		}
	}
	return new(d.log.Progress().Errors)
}

// ignore drops what the page had before the task came to it.
func (e *PageErrors) ignore() {
	if faults := e.driver.faults; faults != nil {
		faults.TakeFaults()
	}
}

// EndStep puts a finished step's errors in the timeline.
func (e *PageErrors) EndStep(label string) {
	e.Flush(label)
	e.stepEnded = time.Now()
}

// Flush brings the count and the timeline up to date.
func (e *PageErrors) Flush(label string) {
	e.gather()
	e.tell(label)
}

// tell journals the errors that the timeline lacks.
func (e *PageErrors) tell(label string) {
	lines := folded(e.latest[len(e.latest)-e.untold:], longError)
	if e.untold = 0; len(lines) == 0 || e.told > mostErrors {
		return
	}
	if e.told += len(lines); e.told > mostErrors {
		lines = append(lines[:len(lines)-(e.told-mostErrors)], "later errors are only counted")
	}
	e.driver.log.Annotate(api.Event{Kind: api.EventErrors, Step: label, Errors: lines}, nil)
}

// Recent lists those since the last step began, or since the last action if that step made none, with how many they are.
// The likeliest causes come first.
func (e *PageErrors) Recent() (lines []string, count int) {
	since := e.stepEnded
	if acted := e.driver.Page.ActedAt; acted.Before(since) {
		since = acted
	}
	recent := slices.DeleteFunc(slices.Clone(e.latest), func(f ui.Fault) bool { return f.At.Before(since) })
	// One of each kind goes before a second of any.
	rank, ofKind := map[string]int{}, map[ui.FaultKind]int{}
	for _, f := range recent {
		if _, ranked := rank[f.Text]; !ranked {
			rank[f.Text] = ofKind[f.Kind]
			ofKind[f.Kind]++
		}
	}
	slices.SortStableFunc(recent, func(a, b ui.Fault) int { return cmp.Or(rank[a.Text]-rank[b.Text], int(a.Kind-b.Kind)) })
	return folded(recent, shortError), len(recent)
}

// FailedSince describes the first request that has failed since a time. It is empty if none has.
func (e *PageErrors) FailedSince(since time.Time) string {
	e.gather()
	for _, f := range e.latest {
		if f.Kind == ui.FailedRequest && !f.At.Before(since) {
			return errorLine(f, shortError)
		}
	}
	return ""
}

// folded has one line for each error, however often it came.
func folded(faults []ui.Fault, length int) (lines []string) {
	times := map[string]int{}
	for _, f := range faults {
		line := errorLine(f, length)
		if times[line]++; times[line] == 1 {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		if n := times[line]; n > 1 {
			lines[i] = fmt.Sprintf("%s (%d times)", line, n)
		}
	}
	return lines
}

func errorLine(f ui.Fault, length int) string {
	line := outline.Clip(f.Text, length)
	if f.Kind == ui.ConsoleError {
		line = "console: " + line
	}
	if f.Source != "" {
		line += " at " + f.Source
	}
	return line
}

// MayYetFail reports whether the conditions count errors while a request for data is open. That is worth all of
// the phase's time, as a request that fails is often a slow one.
func (s *Screen) MayYetFail(v View, conditions []contract.Condition) bool {
	open := (v.Busy.Fetching || v.Busy.OwnData) && slices.ContainsFunc(conditions, func(c contract.Condition) bool { return c.Errors != nil })
	if open {
		s.Persist()
	}
	return open
}
