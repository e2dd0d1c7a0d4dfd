package service

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/errand-gui/errand/internal/api"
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
	send    func(api.Reply)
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
	l.send(api.Reply{Host: &api.Host{Ticket: ticket}, Value: raw})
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

// onHost serves CallHost and CallHostAnswer.
func (s *Service) onHost(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	if request.Host == nil {
		return api.Reply{}, errors.New("the call says nothing of a host")
	}
	if request.Call == api.CallHostAnswer {
		if answered, waiting := s.hosts.tickets.LoadAndDelete(request.Host.Ticket); waiting {
			answered.(chan api.HostAnswer) <- request.Host.Answer
		}
		return api.Reply{}, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var sending sync.Mutex
	var taskID atomic.Value
	link := &hostLink{tickets: &s.hosts.tickets, send: func(reply api.Reply) {
		sending.Lock()
		defer sending.Unlock()
		if reply.TaskID != "" {
			taskID.Store(reply.TaskID)
		}
		if reply.Event == nil && ctx.Err() == nil {
			send(reply)
		}
	}}
	var end context.CancelFunc
	link.ctx, end = context.WithCancel(ctx)
	defer end()
	defer context.AfterFunc(s.ctx, end)()
	request.Call, request.Options.Link = request.Host.Call, rand.Text()
	s.hosts.links.Store(request.Options.Link, link)
	defer s.hosts.links.Delete(request.Options.Link)

	var spent atomic.Bool
	stretch := time.Duration(request.Host.StretchMS) * time.Millisecond
	pause := time.AfterFunc(stretch, func() {
		if spent.Store(true); taskID.Load() != nil {
			_, _ = s.interrupt(ctx, api.Request{Call: api.CallPause, TaskID: taskID.Load().(string)}) // the run's own reply tells
		}
	})
	cut := time.AfterFunc(stretch+overtime, func() { link.cut.Store(true) })
	reply, err := s.hostedCall(ctx, request, link.send)
	pause.Stop()
	defer cut.Stop()
	if err != nil {
		return reply, err
	}
	if reply.Result.Reason == api.Requested && spent.Load() {
		reply.Host, reply.Result.Message = &api.Host{}, "this stretch of work is over, and the task is not; resume it in the next call"
	}
	return reply, s.endStretch(ctx, link, reply.Result)
}

func (s *Service) hostedCall(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	switch request.Call {
	case api.CallResume:
		return s.resume(ctx, request, send)
	case api.CallCancel:
		return s.interrupt(ctx, request)
	case api.CallRun:
		if c := request.Contract; c != nil && c.Session != "" {
			return api.Reply{}, errors.New("a task in the host's browser has that browser's sign-ins, and no `session` of errand's; remove the key")
		}
		return s.run(ctx, request, send)
	}
	return api.Reply{}, fmt.Errorf("a gateway cannot make the call %q", request.Call)
}

// endStretch waits until the service has done with the browser, and closes a finished task's own tabs.
func (s *Service) endStretch(ctx context.Context, link *hostLink, result *api.Result) error {
	j, err := s.settled(ctx, result.TaskID)
	if err != nil {
		return err
	}
	unresolved := j.task.Unresolved()
	s.mu.Unlock()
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

// hostedPage is surfaceFor, for a task in a lent browser.
func (s *Service) hostedPage(ctx context.Context, task *engine.Task, linkID string) (ui.Surface, engine.Page, error) {
	found, linked := s.hosts.links.Load(linkID)
	if !linked {
		return nil, engine.Lost, ui.ErrAway
	}
	link := found.(*hostLink)
	if kept, ok := s.hosts.surfaces.Load(task.ID); ok && !task.PageBroken() {
		kept.(*host.Surface).Use(link)
		return kept.(*host.Surface), engine.Kept, nil
	}
	c := task.Plan().Contract
	wish, kind := host.Wish{ID: c.Browser.Tab, Selected: c.Browser.Tab == "" && c.Start == ""}, engine.Kept
	if task.Started() {
		wish, kind = host.Wish{ID: task.Tab()}, engine.Revived
	}
	surface, err := host.Open(ctx, link, wish)
	if errors.As(err, new(*host.Failure)) && task.Started() {
		wish = host.Wish{}
		surface, err = host.Open(ctx, link, wish)
	}
	if wish == (host.Wish{}) {
		kind = engine.Lost
	}
	if err != nil {
		return nil, kind, err
	}
	s.hosts.surfaces.Store(task.ID, surface)
	return surface, kind, nil
}
