// Package lesson remembers the repairs that led to a completed task, so that the same contract needs none again.
//
// A lesson answers a [Question]: one wording on one page of one origin. It is a
// pick, or steps that only reveal; never a value, an option or a pick among ties.
// [Teach] notes what a repair may teach, a [Book] keeps that once the task has
// completed, and package resolve checks each lesson again when it uses it.
package lesson

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/plan"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
)

// Question stands for a step's target on a page. It begins with the origin, and is empty if nothing may be learned for it.
func Question(p *plan.Plan, address string, op contract.Op, slot string, target contract.Target) string {
	at, err := url.Parse(address)
	origin := policy.Origin(address)
	if err != nil || !strings.HasPrefix(at.Scheme, "http") || target.Exact || target.Ref != "" || target.See != "" || p.Secrets.In(origin+" "+target.String()) {
		return ""
	}
	// The pages of two records are one page.
	route, _, _ := strings.Cut(at.Fragment, "?")
	if !strings.Contains(route, "/") {
		route = ""
	}
	path := strings.Split(p.Secrets.Mask(at.Path+"#"+route), "/")
	for i, segment := range path {
		if strings.ContainsFunc(segment, unicode.IsDigit) {
			path[i] = "*"
		}
	}
	return fmt.Sprintf("%s repair %.12x", origin, sha256.Sum256(plan.Encode([]any{path, op, slot, match.Fold(target.String())})))
}

// A Memory keeps answers from one task to the next.
type Memory interface {
	Remember(question string, answer []byte) error
	Recall(question string) []byte
	Forget(question string) error
}

// A Book is one task's use of what has been learned. A memory that fails costs only a repair, so its errors are passed over.
type Book struct {
	Plan   *plan.Plan
	Log    *progress.Log
	Memory Memory
}

// Recall returns what was learned for a question, if anything.
func (b Book) Recall(question string) (answer progress.Answer) {
	if question != "" {
		_ = json.Unmarshal(b.Memory.Recall(question), &answer)
	}
	return answer
}

// Used notes that the step under way has relied on an answer.
func (b Book) Used(question string, answer progress.Answer) {
	b.Log.Update(func(p *progress.Progress) {
		if !slices.ContainsFunc(p.Lessons, func(l progress.Lesson) bool {
			return l.Question == question && l.Recalled && (l.Control == nil) == (answer.Control == nil)
		}) {
			p.Lessons = append(slices.Clip(p.Lessons), progress.Lesson{Question: question, Answer: answer, Step: p.Done(), Recalled: true})
		}
	})
}

// failures are the stops that a wrong control may lead to.
var failures = []api.Reason{
	api.TargetNotFound, api.AmbiguousTarget, api.NotActionable, api.ValueRejected, api.NavigationFailed, api.ExpectationFailed, api.OutcomeUnknown, api.SuccessNotMet,
}

// Close keeps the lessons of a task that has completed. If it went wrong, it forgets those that it relied on and that nothing proved;
// the ones of earlier steps come back should it yet complete. Question is that of the stop.
func (b Book) Close(reason api.Reason, question string) {
	now := b.Log.Progress()
	if reason == "" {
		b.keep(now.Lessons)
	}
	if !slices.Contains(failures, reason) {
		return
	}
	if question != "" {
		_ = b.Memory.Forget(question)
	}
	for _, l := range now.Lessons {
		if l.Recalled && !proved(b.Plan, now, l) {
			_ = b.Memory.Forget(l.Question)
		}
	}
	b.Log.Update(func(p *progress.Progress) {
		p.Lessons = slices.DeleteFunc(slices.Clone(p.Lessons), func(l progress.Lesson) bool { return l.Recalled && l.Step >= now.Done() })
	})
}

func (b Book) keep(lessons []progress.Lesson) {
	answers := map[string]progress.Answer{}
	for _, l := range lessons {
		if !l.Recalled && b.wrote(l.Step-len(l.Before), l.Step) {
			continue
		}
		answer := answers[l.Question]
		if l.Control != nil {
			answer.Control = l.Control
		}
		if l.Before != nil {
			answer.Before = l.Before
		}
		answers[l.Question] = answer
	}
	for question, answer := range answers {
		_ = b.Memory.Remember(question, plan.Encode(answer))
	}
}

// wrote reports whether one of the listed steps in a range did, or may have done, more than show something.
func (b Book) wrote(from, to int) (wrote bool) {
	b.Log.Ask(func(records progress.Records) {
		wrote = slices.ContainsFunc(records.Attempts(), func(a progress.Attempt) bool {
			at := a.Move.Cursor.Index()
			return a.Move.Listed && from <= at && at < to && a.Outcome == progress.Done && (a.Wrote || a.Blind || a.Effect.BeyondLocal())
		})
	})
	return wrote
}

// proved reports whether a lesson's step is done, and had an expect to show it right.
func proved(p *plan.Plan, now progress.Progress, l progress.Lesson) bool {
	return l.Step < now.Done() && l.Step < len(p.Contract.Steps) && len(p.Contract.Steps[l.Step].Expect) > 0
}
