package goal

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/strategy/goal/turns"
	"github.com/errand-gui/errand/internal/ui"
)

const mostIdle, mostStale, mostWaits = 3, 5, 10

// anyNumber takes in separators, which come and go as a counter runs.
var anyNumber = regexp.MustCompile(`\p{Nd}+([.,']\p{Nd}+)*`)

// prints stands for the page's state, prices aside: once with the other numbers
// in its text, and once without, for a page on which they change by themselves.
func (p *situation) prints() [2]string {
	state := []string{p.task.Mask(p.page.URL)}
	for _, n := range p.page.Controls {
		state = append(state, turns.Steady(p.writer().Line(n)), fmt.Sprint(n.InView))
		if !n.Password {
			state = append(state, p.task.Mask(n.Value))
		}
	}
	if len(p.page.Controls) > 0 {
		state = append(state, fmt.Sprint(p.page.Controls[len(p.page.Controls)-1].Box[1])) // how far it is scrolled
	}
	text := turns.Steady(p.page.Text)
	wordsOnly := anyNumber.ReplaceAllString(text, "")
	sum := func(text string) string {
		return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(state, "\n")+text)))
	}
	return [2]string{sum(text), sum(wordsOnly)}
}

// samePage reports whether the page was the same before both turns.
func samePage(earlier, later turns.Turn) bool {
	return earlier.Page[0] == later.Page[0] || (earlier.Restless && earlier.Page[1] == later.Page[1])
}

// stalled says why there is no use in going on, if there is none.
func stalled(past []turns.Turn, now turns.Turn) string {
	count, after := map[turns.End]int{}, now
	for _, turn := range slices.Backward(past) {
		if turn.End == turns.Acted && !samePage(turn, after) {
			break
		}
		count[turn.End]++
		after = turn
	}
	switch {
	case count[turns.Acted]+count[turns.Refused]+count[turns.Rejected]+count[turns.Idled]+count[turns.Claimed] >= mostIdle:
		return fmt.Sprintf("%d turns in a row changed nothing (the last: %s)", mostIdle, past[len(past)-1].What)
	case count[turns.Stale] >= mostStale:
		return fmt.Sprintf("the chosen control changed %d times before it could be used", mostStale)
	case count[turns.Waited] >= mostWaits:
		return fmt.Sprintf("%d waits brought nothing to act on", mostWaits)
	}
	return ""
}

// circles reports whether the same thing was done twice before on the same page.
func circles(past []turns.Turn, now turns.Turn) bool {
	times := 0
	for _, turn := range past {
		if turn.End == turns.Acted && turns.Steady(turn.What) == turns.Steady(now.What) && samePage(turn, now) {
			times++
		}
	}
	return times >= 2
}

// unmended returns the turn whose value a field did not take, if that field still holds what it made of it.
func (p *situation) unmended() *turns.Turn {
	past := p.task.Turns()
	for i, turn := range past {
		mended := slices.ContainsFunc(past[i:], func(later turns.Turn) bool { return later.End == turns.Acted && later.Control == turn.Control })
		if turn.End == turns.Rejected && !mended && slices.ContainsFunc(p.page.Controls, func(n *ui.Node) bool {
			return n.Field != ui.SelectField && n.Value != "" && p.task.Identity(n) == turn.Control
		}) {
			return &turn
		}
	}
	return nil
}

const recentTurns = 8

// recent describes the last few turns for a model, oldest first.
func (p *situation) recent() (lines []string) {
	past := append(slices.Clone(p.task.Turns()), turns.Turn{Page: p.printed})
	for i, turn := range past[:len(past)-1] {
		switch {
		case turn.End == turns.Stale || turn.End == turns.Halted:
		case turn.End == turns.Acted && samePage(turn, past[i+1]):
			lines = append(lines, turn.What+" (nothing changed)")
		default:
			lines = append(lines, turn.What)
		}
	}
	return lines[max(0, len(lines)-recentTurns):]
}
