package service

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/surface/host"
	"github.com/errand-gui/errand/internal/ui"
)

// hosts is what the service keeps of the browsers that callers lend.
type hosts struct {
	links    sync.Map // by id, while their calls last
	tickets  sync.Map // a channel for each request that waits for its answer
	surfaces sync.Map // by task, until it is finished through a gateway
}

// overtime is how long the step under way has to end, once a stretch is over.
const overtime = 5 * time.Second

// A hostLink is the service's end of one stretch.
type hostLink struct {
	// ctx ends with the caller.
	ctx     context.Context
	tell    api.Tell
	tickets *sync.Map
	cut     atomic.Bool
}

func (l *hostLink) Over() bool { return l.cut.Load() || l.ctx.Err() != nil }

func (l *hostLink) Ask(ctx context.Context, request any) (json.RawMessage, error) {
	raw, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	ticket, answered := rand.Text(), make(chan api.HostAnswer, 1)
	l.tickets.Store(ticket, answered)
	defer l.tickets.Delete(ticket)
	l.tell(api.Progress{Question: &api.HostQuestion{Ticket: ticket, Request: raw}})
	select {
	case answer := <-answered:
		if answer.Error != "" {
			return nil, &host.Failure{Message: answer.Error}
		}
		return answer.Value, nil
	case <-l.ctx.Done():
		return nil, ui.ErrAway
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

var errHosted = errors.New("the task works in a host's browser, which only its gateway reaches; resume it there, with gateway.resume(browser, id)")

func (h *hosts) answer(_ context.Context, answer api.HostAnswer) (api.None, error) {
	if answered, waiting := h.tickets.LoadAndDelete(answer.Ticket); waiting {
		answered.(chan api.HostAnswer) <- answer
	}
	return api.None{}, nil
}

// stretches answers the calls of a gateway.
type stretches struct{ *tasks }

func (s stretches) run(ctx context.Context, request api.Run, tell api.Tell) (api.Stretch, error) {
	if c := request.Contract; c != nil && c.Session != "" {
		return api.Stretch{}, errors.New("a task in the host's browser has that browser's sign-ins, and no `session` of errand's; remove the key")
	}
	return s.stretch(ctx, request.Caller, tell, func(link string, tell api.Tell) (api.Result, error) {
		request.Options.Link = link
		return s.tasks.run(ctx, request, tell)
	})
}

func (s stretches) resume(ctx context.Context, request api.Resume, tell api.Tell) (api.Stretch, error) {
	return s.stretch(ctx, request.Caller, tell, func(link string, tell api.Tell) (api.Result, error) {
		request.Options.Link = link
		return s.tasks.resume(ctx, request, tell)
	})
}

func (s stretches) cancel(ctx context.Context, request api.Resume, tell api.Tell) (api.Stretch, error) {
	return s.stretch(ctx, request.Caller, tell, func(string, api.Tell) (api.Result, error) {
		return s.tasks.cancel(ctx, api.Task{ID: request.TaskID, Caller: request.Caller})
	})
}

// stretch does work while the caller's browser is linked, and pauses the task when the caller's time is up.
func (s stretches) stretch(ctx context.Context, caller api.Caller, tell api.Tell, work func(link string, tell api.Tell) (api.Result, error)) (api.Stretch, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var taskID atomic.Value
	link := &hostLink{tickets: &s.hosts.tickets, tell: func(p api.Progress) {
		if p.TaskID != "" {
			taskID.Store(p.TaskID)
		}
		if p.Event == nil && ctx.Err() == nil {
			tell(p)
		}
	}}
	var end context.CancelFunc
	link.ctx, end = context.WithCancel(ctx)
	defer end()
	defer context.AfterFunc(s.life.ctx, end)()
	id := rand.Text()
	s.hosts.links.Store(id, link)
	defer s.hosts.links.Delete(id)

	var spent atomic.Bool
	length := time.Duration(caller.StretchMS) * time.Millisecond
	pause := time.AfterFunc(length, func() {
		if spent.Store(true); taskID.Load() != nil {
			_, _ = s.pause(ctx, api.Task{ID: taskID.Load().(string)}) // the run's own answer tells
		}
	})
	cut := time.AfterFunc(length+overtime, func() { link.cut.Store(true) })
	defer cut.Stop()
	result, err := work(id, link.tell)
	if pause.Stop(); err != nil {
		return api.Stretch{}, err
	}
	more := result.Reason == api.Requested && spent.Load()
	if more {
		result.Advice = &api.Advice{Cause: "this stretch of work is over, and the task is not", Remedies: []api.Remedy{{Purpose: "it in the next call"}}}
	}
	err = s.endStretch(ctx, link, &result)
	return api.Stretch{Result: result, More: more}, err
}

// endStretch waits until the service has done with the browser, and closes a finished task's own tabs.
func (s stretches) endStretch(ctx context.Context, link *hostLink, result *api.Result) error {
	j, running, err := s.jobs.take(ctx, result.TaskID)
	if err != nil || running != nil {
		return err
	}
	unresolved := j.task.Unresolved()
	s.jobs.release(j)
	found, _ := s.hosts.surfaces.Load(result.TaskID)
	surface, _ := found.(*host.Surface)
	if surface == nil {
		return nil
	}
	result.Notes = append(slices.Clip(result.Notes), surface.Caveat())
	// The tab of an unknown outcome is all that can still tell it.
	if result.Status.Final() && s.hosts.surfaces.CompareAndDelete(result.TaskID, surface) && !unresolved {
		surface.Use(link)
		surface.Close(ctx)
	}
	return nil
}

// pageFor returns a task's tab in a lent browser.
func (h *hosts) pageFor(ctx context.Context, task *engine.Task, linkID string) (ui.Surface, drive.Continuity, error) {
	found, linked := h.links.Load(linkID)
	if !linked {
		return nil, drive.Lost, ui.ErrAway
	}
	link := found.(*hostLink)
	if kept, ok := h.surfaces.Load(task.ID); ok && !task.PageBroken() {
		kept.(*host.Surface).Use(link)
		return kept.(*host.Surface), drive.Kept, nil
	}
	c := task.Plan().Contract
	wish, kind := host.Wish{ID: c.Browser.Tab, Selected: c.Browser.Tab == "" && c.Start == ""}, drive.Kept
	if task.Started() {
		wish, kind = host.Wish{ID: task.Tab()}, drive.Revived
	}
	surface, err := host.Open(ctx, link, wish)
	if errors.As(err, new(*host.Failure)) && task.Started() {
		wish = host.Wish{}
		surface, err = host.Open(ctx, link, wish)
	}
	if wish == (host.Wish{}) {
		kind = drive.Lost
	}
	if err != nil {
		return nil, kind, err
	}
	h.surfaces.Store(task.ID, surface)
	return surface, kind, nil
}
