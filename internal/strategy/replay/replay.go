// Package replay holds the strategies that repeat a recording.
//
// Each proposes the contract's steps, or lets a model propose (model.go), and
// gives the loop a guide to their controls: by structure, by coordinates or by
// pixels. Whoever finds a control, it must be one that the recording admits
// (wanted.go). [Instruct] has a text model rewrite the steps first.
package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/strategy/goal/turns"
)

// The strategies. Structure is what Browser is called on the desktop.
const (
	Naive     = "naive"
	Browser   = "browser"
	Structure = "structure"
	Visual    = "visual"
	Vanilla   = "vanilla"
	Stateful  = "stateful"
	Segment   = "segment"
)

// Names lists the strategies.
func Names() []string { return []string{Browser, Structure, Naive, Visual, Vanilla, Stateful, Segment} }

// A Strategy replays one recording, in one run of one task.
type Strategy struct {
	name string
	file *evidence.File
	// Strategy proposes the contract's steps.
	strategy.Strategy
	chooser choice.Chooser
	rule    choice.Rule

	aligned []*evidence.Step
	// known holds the name of every control that the recording saw, folded.
	known map[string]bool
	// began is when the last step was proposed.
	began    time.Time
	decision decision
}

// New returns the strategy of that name. The evidence and the chooser may be nil; listed proposes the contract's steps.
func New(name string, file *evidence.File, listed strategy.Strategy, chooser choice.Chooser, rule choice.Rule) *Strategy {
	return &Strategy{name: name, file: file, Strategy: listed, chooser: chooser, rule: rule}
}

func ledByModel(name string) bool { return name == Vanilla || name == Stateful || name == Segment }

func byPixels(name string) bool { return name == Visual || name == Segment }

// longestPause keeps a coffee break out of a replay.
const longestPause = 10 * time.Second

func pauseBefore(step *evidence.Step) time.Duration {
	if step == nil {
		return 0
	}
	return time.Duration(max(0, min(step.PauseMS, longestPause.Milliseconds()))) * time.Millisecond
}

// Next implements strategy.Strategy.
func (s *Strategy) Next(ctx context.Context, plain *strategy.Task) (*progress.Move, error) {
	task := turns.Of(plain)
	move, err := s.Strategy.Next(ctx, plain)
	if move == nil || err != nil || !move.Listed {
		return move, err
	}
	if ledByModel(s.name) {
		return s.decide(ctx, task, move)
	}
	if _, done := task.Steps(); s.name == Naive {
		select {
		case <-time.After(time.Until(s.began.Add(pauseBefore(s.evidenceOf(task, done))))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		s.began = time.Now()
	}
	return move, nil
}

func (s *Strategy) evidenceOf(task *turns.Task, index int) *evidence.Step {
	if steps, _ := task.Steps(); s.aligned == nil {
		s.aligned = s.file.Align(steps)
	}
	if index >= len(s.aligned) {
		return nil
	}
	return s.aligned[index]
}

// Guide implements strategy.Strategy.
func (s *Strategy) Guide(plain *strategy.Task, sought strategy.Sought) *resolve.Guide {
	w := s.want(turns.Of(plain), sought)
	if w == nil {
		return s.Strategy.Guide(plain, sought)
	}
	if pick, ok := s.decision.picks[sought.Slot]; ok && s.decision.index == sought.Move.Cursor.Index() {
		return w.picked(pick, s.name == Segment)
	}
	switch {
	case byPixels(s.name) && (w.words() != "" || w.control != nil):
		return w.byPixels()
	case w.control == nil:
		return nil
	case s.name == Naive:
		return w.byCoordinates()
	}
	return w.byStructure()
}

// Prepare fits a contract to a strategy, or says why that strategy cannot replay it.
func Prepare(name string, c *contract.Contract, file *evidence.File) error {
	switch {
	case !slices.Contains(Names(), name):
		return fmt.Errorf("there is no strategy %q; use one of %s", name, strings.Join(Names(), ", "))
	case len(c.Steps) == 0:
		return fmt.Errorf("the contract has no steps to replay; pursue its goal with `errand run`")
	case ledByModel(name) && c.Scope.Labels != nil:
		return fmt.Errorf("the %s strategy shows a model the whole page, which scope.labels forbids; use another --strategy", name)
	case name == Naive:
		return prepareNaive(c, file)
	case byPixels(name):
		c.Steps = slices.Clone(c.Steps)
		for i := range c.Steps {
			c.Steps[i].Expect, c.Steps[i].Until = seenToo(c.Steps[i].Expect), seenToo(c.Steps[i].Until)
		}
		c.Success = seenToo(c.Success)
	}
	return nil
}

// usualSeconds is the budget of a contract that names none.
const usualSeconds = 180

func prepareNaive(c *contract.Contract, file *evidence.File) error {
	var pauses time.Duration
	for i, step := range file.Align(c.Steps) {
		if pauses += pauseBefore(step); step == nil && c.Steps[i].Target != nil {
			return fmt.Errorf("the naive strategy needs coordinates, and the evidence has none for step %d; record again, or use another --strategy", i+1)
		}
	}
	if c.Budget.Seconds == nil {
		c.Budget.Seconds = new(usualSeconds + int(pauses.Seconds()))
	}
	return nil
}
