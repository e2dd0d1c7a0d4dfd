package goal

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/engine"
)

const mostIdle, mostStale, mostWaits = 3, 5, 10

// anyNumber takes in separators, which come and go as a counter runs.
var anyNumber = regexp.MustCompile(`\p{Nd}+([.,']\p{Nd}+)*`)

// prints stands for the page's state, prices aside: once with the other numbers
// in its text, and once without, for a page on which they change by themselves.
func (p *pursuit) prints() [2]string {
	state := []string{p.scene.Mask(p.sight.URL)}
	for _, n := range p.sight.Controls {
		state = append(state, engine.Steady(p.writer().Line(n)), fmt.Sprint(n.InView))
		if !n.Password {
			state = append(state, p.scene.Mask(n.Value))
		}
	}
	if len(p.sight.Controls) > 0 {
		state = append(state, fmt.Sprint(p.sight.Controls[len(p.sight.Controls)-1].Box[1])) // how far it is scrolled
	}
	text := engine.Steady(p.sight.Text)
	wordsOnly := anyNumber.ReplaceAllString(text, "")
	sum := func(text string) string {
		return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(state, "\n")+text)))
	}
	return [2]string{sum(text), sum(wordsOnly)}
}

// samePage reports whether the page was the same before both turns.
func samePage(earlier, later engine.Turn) bool {
	return earlier.Page[0] == later.Page[0] || (earlier.Restless && earlier.Page[1] == later.Page[1])
}

// stalled says why there is no use in going on, if there is none.
func stalled(turns []engine.Turn, now engine.Turn) string {
	count, after := map[engine.TurnEnd]int{}, now
	for _, turn := range slices.Backward(turns) {
		if turn.End == engine.Acted && !samePage(turn, after) {
			break
		}
		count[turn.End]++
		after = turn
	}
	switch {
	case count[engine.Acted]+count[engine.Refused]+count[engine.Idled]+count[engine.Claimed] >= mostIdle:
		return fmt.Sprintf("%d turns in a row changed nothing (the last: %s)", mostIdle, turns[len(turns)-1].What)
	case count[engine.Stale] >= mostStale:
		return fmt.Sprintf("the chosen control changed %d times before it could be used", mostStale)
	case count[engine.Waited] >= mostWaits:
		return fmt.Sprintf("%d waits brought nothing to act on", mostWaits)
	}
	return ""
}

// circles reports whether the same thing was done twice before on the same page.
func circles(turns []engine.Turn, now engine.Turn) bool {
	times := 0
	for _, turn := range turns {
		if turn.End == engine.Acted && engine.Steady(turn.What) == engine.Steady(now.What) && samePage(turn, now) {
			times++
		}
	}
	return times >= 2
}

const recentTurns = 8

// recent describes the last few turns for a model, oldest first.
func (p *pursuit) recent() (lines []string) {
	turns := append(slices.Clone(p.scene.Turns()), engine.Turn{Page: p.prints()})
	for i, turn := range turns[:len(turns)-1] {
		switch {
		case turn.End == engine.Stale || turn.End == engine.Halted:
		case turn.End == engine.Acted && samePage(turn, turns[i+1]):
			lines = append(lines, turn.What+" (nothing changed)")
		default:
			lines = append(lines, turn.What)
		}
	}
	return lines[max(0, len(lines)-recentTurns):]
}
