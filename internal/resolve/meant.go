package resolve

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/ui"
)

// meant is rung 4's state for one target.
type meant struct {
	chosen        *ui.Node
	twins, unsure bool
	// among is what was last asked about; the same question is not asked twice.
	among   []choice.Control
	asked   int
	askedAt time.Time
	failure error
}

const mostAsks = 3

// current returns the chosen node as it is now, if it still says the same.
func (m *meant) current(v drive.View) *ui.Node {
	if m.chosen == nil {
		return nil
	}
	if n := v.Node(m.chosen.ID); n != nil && n.Visible() && n.Title() == m.chosen.Title() && (!m.twins || n.Context == m.chosen.Context) {
		return n
	}
	m.chosen, m.among, m.askedAt = nil, nil, time.Time{}
	return nil
}

// askMeaning is rung 4. It reports whether it chose something.
func (r *Resolver) askMeaning(ctx context.Context, s *Search) (bool, error) {
	m, words := &s.meant, cmp.Or(s.Target.Describe, s.Target.Otherwise, s.Target.Text)
	if s.Use == match.Anything && words == s.Target.Text {
		words = "" // plain text has no rung 4
	}
	if s.Use == match.Choosing {
		words = "" // nor has an option
	}
	if !r.Meaning.Available() || words == "" || m.asked >= mostAsks || time.Since(m.askedAt) < time.Second {
		return false, nil
	}
	m.askedAt = time.Now()
	open := s.Spec
	open.Target.Text, open.Target.Describe, open.Target.Nth = "", "", 0
	if s.Target.Otherwise != "" {
		open.Target.Name = ""
	}
	query := ui.Query{Controls: true, IDs: slices.Concat(s.Also, s.Taken)}
	match.Ask(&query, open.Target)
	v, err := r.Screen.Glance(ctx, query)
	if err != nil {
		return false, err
	}
	controls := outline.Controls(v.Snapshot)
	nodes := slices.DeleteFunc(match.Find(v.Snapshot, open).Nodes, func(n *ui.Node) bool {
		return n.Title() == "" || n.Behind || !slices.Contains(controls, n)
	})
	among := r.Meaning.Describe(nodes)
	if len(among) == 0 || slices.Equal(among, m.among) {
		return false, nil
	}
	m.among = among
	m.asked++
	answer, err := r.choose(ctx, choice.Want{Op: string(r.Op), Words: words, Among: among, Backed: s.Backed(v.Snapshot, nodes, words, s.Value)})
	s.Likely = map[ui.ID]float64{}
	for i, p := range answer.Probabilities[:min(len(nodes), len(answer.Probabilities))] {
		s.Likely[nodes[i].ID] = p
	}
	if m.failure = answer.Failure; err != nil || answer.Index < 0 {
		return false, err
	}
	// A control that may not be taken still competes: when the nearest thing is barred, the next nearest is no answer.
	if !s.Admits(nodes[answer.Index], words) {
		r.Meaning.Reject(answer)
		return false, nil
	}
	m.chosen, m.unsure = nodes[answer.Index], answer.Unmeasured
	m.twins = slices.ContainsFunc(nodes, func(n *ui.Node) bool { return n != m.chosen && n.Title() == m.chosen.Title() })
	return true, nil
}

// choose asks which control the words mean. The time that takes is not the step's.
func (r *Resolver) choose(ctx context.Context, want choice.Want) (Answer, error) {
	began := time.Now()
	answer, err := r.Meaning.Choose(ctx, r.Screen.Label(), want)
	if r.Screen.Extend(time.Since(began)); answer.Remembered {
		r.Report.Passed("chosen by meaning in an earlier run")
	}
	return answer, err
}
