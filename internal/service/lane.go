package service

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/engine"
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

	// The rest belongs to whoever has the lease.
	lease lease
	page  *chrome.Session
	// The page may still show the secrets of its sign-in, or of the row before.
	first, previous *policy.Secrets
}

var errRowOfBatch = errors.New("the task belongs to a batch, which would not learn of what it sent; run the batch again, with --done or --not-done if the row's outcome is unknown")

// lanes are those that are open.
type lanes struct {
	*parts
	byID sync.Map
}

// keep serves CallLane. It returns without an error only if the service is stopping.
func (s *lanes) keep(ctx context.Context, request api.NewLane, tell api.Tell) (api.None, error) {
	if err := s.checkReach(&api.Options{}, request.Session, policy.Cap{}); err != nil {
		return api.None{}, err
	}
	id, l := rand.Text(), &lane{session: request.Session, lease: newLease(), ask: func(taskID string) { tell(api.Progress{TaskID: taskID}) }}
	l.ctx, l.end = context.WithCancel(ctx)
	defer context.AfterFunc(s.life.ctx, l.end)()
	s.byID.Store(id, l)
	tell(api.Progress{Lane: id})
	<-l.ctx.Done()

	_ = l.lease.take(context.Background()) // a row that is sending is seen through
	defer l.lease.release()
	if s.byID.Delete(id); l.page != nil {
		l.page.Close(false)
	}
	if s.life.over() {
		return api.None{}, nil
	}
	return api.None{}, api.ErrNoLane
}

func (s *lanes) find(id string) *lane {
	found, _ := s.byID.Load(id)
	l, _ := found.(*lane)
	return l
}

func (s *lanes) any() bool {
	for range s.byID.Range {
		return true
	}
	return false
}

// check waits until the lane that a call names, if it names one, is free, and says whether it can still be used.
func (s *lanes) check(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	l := s.find(id)
	if l == nil {
		return api.ErrNoLane
	}
	if err := l.lease.take(ctx); err != nil {
		return err
	}
	defer l.lease.release()
	// A new page would lack the sign-in that the lane's owner set up.
	if l.page != nil && !l.page.Alive() {
		l.end()
	}
	if l.ctx.Err() != nil {
		return api.ErrNoLane
	}
	return nil
}

// clear serves CallClear. A task that has stopped waiting sends nothing.
func (s *lanes) clear(_ context.Context, request api.Clearance) (api.None, error) {
	if l := s.find(request.Lane); l != nil {
		if cleared, ok := l.waiting.LoadAndDelete(request.TaskID); ok {
			close(cleared.(chan struct{}))
		}
	}
	return api.None{}, nil
}

// clearance returns a run's Stage.Clear. Outside a lane there is none.
func (l *lane) clearance(ctx context.Context, r *run) func() error {
	if l == nil {
		return nil
	}
	task := r.task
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
		case <-r.ended:
		}
		return errors.New("its batch went away before it had sent anything")
	})
}

// pageFor returns the lane's page, ready for the task.
func (s *lanes) pageFor(ctx context.Context, l *lane, task *engine.Task, r recipe) (ui.Surface, drive.Continuity, error) {
	if l.ctx.Err() != nil {
		return nil, drive.Lost, api.ErrNoLane
	}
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
		return nil, drive.Lost, err
	}
	l.previous = own
	task.Secrets().Include(l.first)
	return l.page, drive.Lost, nil
}

// signIn copies the sign-ins of the lane's session, which itself stays as it is.
func (s *lanes) signIn(ctx context.Context, l *lane) error {
	session, err := s.sessions.take(ctx, l.session, api.Options{}, policy.Cap{})
	if err != nil {
		return err
	}
	defer s.sessions.release(session)
	if err := session.load(); err != nil {
		return err
	}
	l.first.Include(&session.secrets)
	return l.page.Restore(ctx, session.state)
}
