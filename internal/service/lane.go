package service

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/engine"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// A lane is the service's side of an [api.Lane].
type lane struct {
	session string
	// ctx ends with the lane.
	ctx context.Context
	end context.CancelFunc
	ask func(taskID string)
	// waiting has, by id, a channel for the task that waits to be cleared.
	waiting sync.Map

	// call is held by the one call that uses the lane, and guards tidied, that of its latest turn.
	call   sync.Mutex
	tidied <-chan struct{}

	// The rest belongs to the turn.
	page *chrome.Session
	// The page may still show the secrets of its sign-in, or of the row before.
	first, previous *policy.Secrets
}

var errRowOfBatch = errors.New("the task belongs to a batch, which would not learn of what it sent; run the batch again, with --done or --not-done if the row's outcome is unknown")

// keepLane serves CallLane. It returns without an error only if the service is stopping.
func (s *Service) keepLane(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	if err := checkOptions(&request.Options, request.Session, policy.Cap{}); err != nil {
		return api.Reply{}, err
	}
	var sending sync.Mutex
	id, l := rand.Text(), &lane{session: request.Session, ask: func(taskID string) {
		sending.Lock()
		defer sending.Unlock()
		send(api.Reply{TaskID: taskID})
	}}
	l.ctx, l.end = context.WithCancel(ctx)
	defer context.AfterFunc(s.ctx, l.end)()
	s.lanes.Store(id, l)
	send(api.Reply{Lane: id})
	<-l.ctx.Done()

	l.call.Lock()
	defer l.call.Unlock()
	s.lanes.Delete(id)
	if l.awaitTurn(); l.page != nil {
		l.page.Close(false)
	}
	if s.ctx.Err() != nil {
		return api.Reply{}, nil
	}
	return api.Reply{}, errors.New("the lane has ended")
}

func (s *Service) laneOf(id string) *lane {
	found, _ := s.lanes.Load(id)
	l, _ := found.(*lane)
	return l
}

func (s *Service) countLanes() (count int) {
	for range s.lanes.Range {
		count++
	}
	return count
}

func (l *lane) awaitTurn() {
	if l.tidied != nil {
		<-l.tidied
	}
}

// inLane serves a run or a resume that names a lane.
func (s *Service) inLane(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	l := s.laneOf(request.Options.Lane)
	if l == nil {
		return api.Reply{NoLane: true}, nil
	}
	l.call.Lock()
	defer l.call.Unlock()
	// A new page would lack the sign-in that the lane's owner set up.
	if l.awaitTurn(); l.page != nil && !l.page.Alive() {
		l.end()
	}
	if l.ctx.Err() != nil {
		return api.Reply{NoLane: true}, nil
	}
	if request.Call == api.CallResume {
		return s.resume(ctx, request, send)
	}
	if request.Contract != nil && request.Contract.Key != "" {
		if reply, err := s.earlierRow(ctx, request.Contract.Key); err != nil || reply.Result != nil {
			return reply, err
		}
	}
	return s.run(ctx, request, send)
}

// earlierRow returns the result of the task that the key stands for. If that one has sent nothing, it frees the key.
func (s *Service) earlierRow(ctx context.Context, key string) (api.Reply, error) {
	earlier, err := s.journal.TaskByKey(key)
	if errors.Is(err, journal.ErrNoTask) {
		return api.Reply{}, nil
	} else if err != nil {
		return api.Reply{}, err
	}
	reply, err := s.row(ctx, earlier.ID)
	if err != nil || reply.Sent || reply.Result.Status == api.Completed {
		return reply, err
	}
	return api.Reply{}, s.journal.ReleaseKey(earlier.ID)
}

// row serves CallRow.
func (s *Service) row(ctx context.Context, id string) (api.Reply, error) {
	s.mu.Lock()
	j, err := s.jobOf(id)
	for err == nil && j.turn != nil {
		tidied := j.turn.tidied
		s.mu.Unlock()
		select {
		case <-tidied:
		case <-ctx.Done():
			return api.Reply{}, ctx.Err()
		}
		s.mu.Lock()
	}
	defer s.mu.Unlock()
	if err != nil {
		return api.Reply{}, err
	}
	result := j.task.Snapshot()
	return api.Reply{Result: &result, Sent: j.task.Cleared()}, nil
}

// clear serves CallClear. A task that has stopped waiting sends nothing.
func (s *Service) clear(request api.Request) (api.Reply, error) {
	if l := s.laneOf(request.Options.Lane); l != nil {
		if cleared, ok := l.waiting.LoadAndDelete(request.TaskID); ok {
			close(cleared.(chan struct{}))
		}
	}
	return api.Reply{}, nil
}

// enter gives the lane to a turn, and returns the task's Stage.Clear. Outside a lane there is none.
func (l *lane) enter(ctx context.Context, task *engine.Task, t *turn) func() error {
	if l == nil {
		return nil
	}
	l.tidied = t.tidied
	// An action and a request of the page may both ask.
	return sync.OnceValue(func() error {
		cleared := make(chan struct{})
		l.waiting.Store(task.ID, cleared)
		defer l.waiting.Delete(task.ID)
		if task.Snapshot().Status == api.Running && l.ctx.Err() == nil {
			l.ask(task.ID)
		}
		select {
		case <-cleared:
			return nil
		case <-l.ctx.Done():
		case <-ctx.Done():
		case <-t.ended:
		}
		return errors.New("its batch went away before it had sent anything")
	})
}

// seenThrough reports whether the job goes on without its caller. A row that
// has begun to send does, as a pause would leave its outcome unknown.
func (j *job) seenThrough() bool { return j.setting.lane != nil && j.task.Cleared() }

// lanePage returns the lane's page, ready for the task.
func (s *Service) lanePage(ctx context.Context, l *lane, task *engine.Task, r recipe) (ui.Surface, engine.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	own := &policy.Secrets{}
	own.Include(task.Secrets())
	var err error
	if l.page == nil {
		l.first = own
		if l.page, err = s.browsers.open(ctx, r); err == nil && l.session != "" {
			err = s.signIn(ctx, l)
		}
	} else {
		task.Secrets().Include(l.previous)
		err = l.page.Recycle(ctx, task.Started() || strings.Contains(task.StartAddress(), "#"))
	}
	if err != nil {
		l.end()
		return nil, engine.Lost, err
	}
	l.previous = own
	task.Secrets().Include(l.first)
	return l.page, engine.Lost, nil
}

// signIn copies the sign-ins of the lane's session, which itself stays as it is.
func (s *Service) signIn(ctx context.Context, l *lane) error {
	session, err := s.take(ctx, l.session, api.Options{})
	if err != nil {
		return err
	}
	defer s.release(session)
	if err := session.load(); err != nil {
		return err
	}
	l.first.Include(&session.secrets)
	return l.page.Restore(ctx, session.state)
}

// tidyLane is tidy for a row. It keeps nothing, and takes a picture only of one that a person will ask about.
func (s *Service) tidyLane(j *job, t *turn) {
	if j.task.PageBroken() {
		j.setting.lane.end()
	} else if t.result.Status != api.Completed && s.ctx.Err() == nil {
		j.task.Photograph(s.ctx, labelText(t.result.Step))
	}
	s.rest(j)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget(j)
}
