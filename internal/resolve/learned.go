package resolve

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/cope"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lesson"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// Learned is what earlier repairs have taught about one step.
type Learned struct {
	Book lesson.Book
	Page *drive.Page

	answers map[string]progress.Answer
	// followed lists the questions whose steps have been done.
	followed []string
}

// recall asks about a target on the page as it is now. The answer is empty for a step that is taken to the letter.
func (r *Resolver) recall(slot string, target contract.Target) (question string, answer progress.Answer) {
	l := &r.Learned
	if _, picked := r.Pick(slot); picked || r.Coping == nil || l.Page == nil {
		return "", answer
	}
	question = lesson.Question(l.Book.Plan, l.Page.URL, r.Op, slot, target)
	if _, known := l.answers[question]; !known {
		if l.answers == nil {
			l.answers = map[string]progress.Answer{}
		}
		l.answers[question] = l.Book.Recall(question)
	}
	return question, l.answers[question]
}

// byLesson does what a caller's repair did the last time that the target was missing here.
func (l *ladder) byLesson(ctx context.Context) (none drive.Found, again bool, err error) {
	s := l.search
	if s.guide != nil || s.Use == match.Choosing {
		return none, false, nil
	}
	question, answer := l.recall(s.Slot, s.Target)
	if again, err = l.follow(ctx, question, answer.Before); again || err != nil || answer.Control == nil {
		return none, again, err
	}
	spec, instead := s.Spec, lesson.Sought(*answer.Control, s.Spec)
	q := l.queryFor(s)
	q.Near = ""
	match.Ask(&q, instead.Target)
	v, err := l.Screen.Glance(ctx, q)
	if err != nil || v.Busy.Loading {
		return none, false, err
	}
	if !l.Screen.Sent() { // the step's own field is soon one of those that are taken
		spec.Taken = slices.Concat(spec.Taken, l.taken())
	}
	n := lesson.Control(v.Snapshot, *answer.Control, spec)
	if n == nil {
		return none, false, nil
	}
	l.Learned.Book.Used(question, progress.Answer{Control: answer.Control})
	f, _, _ := l.guess(v, n, "an earlier repair")
	f.Anchor = match.Find(v.Snapshot, instead).Anchors[n]
	return f, false, nil
}

// clearAsLearned does what a caller's repair did the last time that the step's control was covered here.
func (r *Resolver) clearAsLearned(ctx context.Context) (moved bool, err error) {
	if r.Coping.Step.Target == nil {
		return false, nil
	}
	question, answer := r.recall(SlotTarget, *r.Coping.Step.Target)
	return r.follow(ctx, question, answer.Before)
}

// follow does some learned steps as moves of errand's own, once, and as far as each finds one control that can only show something.
func (r *Resolver) follow(ctx context.Context, question string, steps []contract.Step) (moved bool, _ error) {
	l := &r.Learned
	if len(steps) == 0 || !r.Coping.MayMove || r.Screen.Sent() || slices.Contains(l.followed, question) {
		return false, nil
	}
	for _, step := range steps {
		spec, q := match.Spec{Target: *step.Target, Use: match.Clicking}, ui.Query{Hints: true}
		match.Ask(&q, spec.Target)
		v, err := r.Screen.Glance(ctx, q)
		if err != nil {
			return moved, err
		}
		m := match.Find(v.Snapshot, spec)
		nodes := match.Untie(m.Nodes, spec, nil)
		if len(nodes) != 1 || (step.Op == contract.Click && !cope.OnlyReveals(v.Snapshot, nodes[0])) {
			break
		}
		f := drive.Found{Node: nodes[0], View: v, Anchor: m.Anchors[nodes[0]], ByPlace: spec.Target.Within != nil}
		if reached, err := r.Screen.Reveal(ctx, f, ui.Action{Kind: ui.Kind(step.Op)}, drive.HoldWrites); !reached || err != nil {
			return moved, err
		}
		if !moved {
			moved, l.followed = true, append(l.followed, question)
			l.Book.Used(question, progress.Answer{Before: steps})
		}
		r.tell("did %s on %s, as an earlier repair had", step.Op, r.describe(nodes[0]))
	}
	return moved, nil
}
