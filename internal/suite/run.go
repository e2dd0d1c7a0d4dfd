package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

// A Case is one contract. It has Problems if it was not run, and a Result if it was.
type Case struct {
	File     string            `json:"file"`
	Goal     string            `json:"-"`
	Problems contract.Problems `json:"problems,omitempty"`
	Result   *api.Result       `json:"result,omitempty"`
	Took     time.Duration     `json:"-"`
	// Errors are all of the page's, and Picture is its window if the task did not complete.
	Errors  []string `json:"-"`
	Picture []byte   `json:"-"`

	request api.Run
}

func (c *Case) refuse(err error) { c.Problems = api.ProblemsOf(err) }

// Passed reports whether its task completed.
func (c *Case) Passed() bool { return c.Result != nil && c.Result.Status == api.Completed }

// Kind is one word for what became of it.
func (c *Case) Kind() string {
	if c.Result == nil {
		return "refused"
	}
	return cmp.Or(string(c.Result.Reason), string(c.Result.Status))
}

// Cause says why it did not pass. It leaves out how to resume, as the task has been ended.
func (c *Case) Cause() string {
	switch r := c.Result; {
	case r == nil:
		return c.Problems.Error()
	case r.Step != nil:
		return fmt.Sprintf("step %v: %s", r.Step, r.Why.Cause)
	}
	return c.Result.Why.Cause
}

// Details are what else helps to see why, one a line.
func (c *Case) Details() (lines []string) {
	add := func(label string, texts ...string) {
		for _, text := range texts {
			lines = append(lines, label+": "+text)
		}
	}
	if c.Result == nil {
		return nil
	}
	if p := c.Result.Page; p != nil {
		add("page", strings.TrimSpace(p.Title+" "+p.URL))
		add("error", p.Errors...)
		add("alert", p.Alerts...)
		add("new text", p.Changed...)
		add("nearest text", p.Nearest...)
	}
	for _, candidate := range c.Result.Candidates {
		add("candidate", fmt.Sprintf("%s %q", candidate.Role, candidate.Name))
	}
	add("wrote", c.Result.Writes...)
	add("note", c.Result.Notes...)
	return lines
}

// Failed counts the cases that did not pass.
func (s Suite) Failed() (count int) {
	for _, c := range s.Cases {
		if !c.Passed() {
			count++
		}
	}
	return count
}

// A Watcher is told of each case as it goes, by one goroutine at a time.
type Watcher interface {
	Step(c *Case, event api.Event)
	Ended(c *Case)
}

// Run runs every case, so many at a time. Cancelling ctx ends those under way, and starts no more.
func (s Suite) Run(ctx context.Context, client *api.Client, options api.Options, parallel int, watcher Watcher) {
	var telling sync.Mutex
	tell := func(news func()) {
		telling.Lock()
		defer telling.Unlock()
		news()
	}
	var running sync.WaitGroup
	places := make(chan struct{}, parallel)
	for _, c := range s.Cases {
		places <- struct{}{}
		running.Go(func() {
			defer func() { <-places }()
			if c.request.Options = options; c.Problems == nil {
				c.run(ctx, client, func(event api.Event) { tell(func() { watcher.Step(c, event) }) })
			}
			tell(func() { watcher.Ended(c) })
		})
	}
	running.Wait()
}

var errInterrupted = errors.New("the tests were interrupted")

// wrapUpTime is for a task's picture and its end, which are seen to even after an interruption.
const wrapUpTime = time.Minute

func (c *Case) run(ctx context.Context, client *api.Client, show func(api.Event)) {
	if ctx.Err() != nil {
		c.refuse(errInterrupted)
		return
	}
	id, began := "", time.Now()
	result, err := client.Follow(ctx, c.request, func(p api.Progress) {
		if id = cmp.Or(p.TaskID, id); p.Event != nil && p.Event.Kind == api.EventStep {
			show(*p.Event)
		}
	})
	c.Took, id = time.Since(began), cmp.Or(result.TaskID, id)
	interrupted := err != nil && ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wrapUpTime)
	defer cancel()
	if interrupted && id != "" {
		result, err = api.CallCancel.Do(ctx, client, api.Task{ID: id})
	} else if interrupted {
		err = errInterrupted
	}
	if err != nil {
		c.refuse(err)
		return
	}
	timeline, _ := api.CallTimeline.Do(ctx, client, api.Task{ID: id}) // the result stands without it
	if key := c.request.Contract.Key; key != "" && timeline.Created.Before(began.Truncate(time.Millisecond)) {
		c.refuse(fmt.Errorf("its `key` stands for the earlier task %s, so nothing was tested; remove the key", id))
		return
	}
	c.Result, c.Goal = &result, timeline.Contract.Goal // the journal's has no secret
	for _, event := range timeline.Events {
		c.Errors = append(c.Errors, event.Errors...)
	}
	if !c.Passed() {
		c.Picture = timeline.LastPicture()
		// Nobody is there to answer a stop. If this fails, the task is let go of after a while.
		_, _ = api.CallCancel.Do(ctx, client, api.Task{ID: id})
	}
}
