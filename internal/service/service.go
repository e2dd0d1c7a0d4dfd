// Package service owns tasks, sessions and browsers, and is the only place
// that wires concrete parts together. There is one for each ERRAND_HOME.
package service

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/journal"
	"github.com/errand-gui/errand/internal/keys"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/desktop"
)

const (
	idleTime = 10 * time.Minute
	// defaultKeepDays is how long the journal keeps a task.
	defaultKeepDays = 30
)

// parts are what every call works with.
type parts struct {
	home      string
	life      *life
	journal   *journal.Journal
	models    model.Cache
	keys      *keys.Store
	browsers  *browsers
	desks     desktop.Desks
	sessions  *sessions
	jobs      *jobs
	firstUses firstUses
}

// A server takes the calls for one home, until it is stopped or idle.
type server struct {
	parts
	lanes   *lanes
	door    *door
	callers atomic.Int32
	idle    *time.Timer
}

func (s *server) routes() api.Routes {
	s.lanes = &lanes{parts: &s.parts}
	tasks := &tasks{runner{&s.parts, s.lanes, &hosts{}}}
	visits, stretches := visits{&s.parts}, stretches{tasks}
	recordings := &recordings{visits: visits}
	s.desks.Connect, s.desks.Stop = connectDesktop, func() {
		tasks.cancelAll()
		s.life.close()
	}

	routes := api.Routes{}
	api.CallRun.RouteWatched(routes, tasks.run)
	api.CallResume.RouteWatched(routes, tasks.resume)
	api.CallStatus.Route(routes, tasks.status)
	api.CallLatest.Route(routes, tasks.latest)
	api.CallForget.Route(routes, tasks.forget)
	api.CallPause.Route(routes, tasks.pause)
	api.CallCancel.Route(routes, tasks.cancel)
	api.CallTimeline.Route(routes, tasks.timeline)
	api.CallRow.Route(routes, tasks.row)
	api.CallLane.RouteWatched(routes, s.lanes.keep)
	api.CallClear.Route(routes, s.lanes.clear)
	api.CallHostRun.RouteWatched(routes, stretches.run)
	api.CallHostResume.RouteWatched(routes, stretches.resume)
	api.CallHostCancel.RouteWatched(routes, stretches.cancel)
	api.CallHostAnswer.Route(routes, tasks.hosts.answer)
	api.CallObserve.Route(routes, visits.observe)
	api.CallWindows.Route(routes, visits.windows)
	api.CallLogin.RouteWatched(routes, visits.login)
	api.CallLoginSaved.Route(routes, visits.loginSaved)
	api.CallSessions.Route(routes, savedSessions{s.sessions}.list)
	api.CallDeleteSession.Route(routes, savedSessions{s.sessions}.remove)
	api.CallRecord.RouteWatched(routes, recordings.record)
	api.CallRecordEnd.Route(routes, recordings.end)
	api.CallInstruct.Route(routes, recordings.instruct)
	api.CallScript.Route(routes, scripts{&s.parts}.call)
	api.CallHealth.Route(routes, s.health)
	api.CallRetire.Route(routes, s.retire)
	api.CallStop.Route(routes, s.stop)
	return routes
}

// Serve runs the service until it is stopped or idle. It calls started once,
// with the line that tells the client whether it is ready.
func Serve(ctx context.Context, home string, started func(line string)) error {
	s := &server{parts: parts{home: home, life: newLife(), keys: keys.New(KeysFolder(home))}}
	s.sessions = &sessions{folder: sessionsFolder(home), byKey: map[string]*named{}}
	s.firstUses.file = filepath.Join(home, "secret-origins.json")
	folder := filepath.Dir(api.AddressFile(home))
	lock := flock.New(api.LockFile(s.home))
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		var ours bool
		if ours, err = lock.TryLock(); err == nil && !ours {
			started(api.ServiceTaken)
			return nil
		}
	}
	defer lock.Close()
	if err == nil {
		if err = s.open(folder); err != nil && s.browsers != nil {
			s.browsers.close()
		}
	}
	if err != nil {
		if !errors.As(err, new(*journal.Fault)) {
			err = fmt.Errorf("errand cannot use its folder %s (%w); mend that, or set ERRAND_HOME to another", home, err)
		}
		started(err.Error())
		return err
	}
	started(api.ServiceReady)

	routes := s.routes()
	s.idle = time.AfterFunc(idleTime, s.retireIfIdle)
	s.life.work.Go(s.keepPruning)
	defer context.AfterFunc(ctx, s.life.close)()
	s.door.keepOpen(s.life.ctx, func(conn net.Conn) { s.serve(routes, conn) })
	s.life.close()
	return s.shutDown()
}

// KeysFolder is where the names of stored model keys are listed.
func KeysFolder(home string) string { return filepath.Join(home, "keys") }

func (s *server) open(folder string) (err error) {
	if err = os.Chmod(folder, 0o700); err != nil {
		return err
	}
	if log, err := os.OpenFile(filepath.Join(folder, "crash.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err == nil {
		_ = debug.SetCrashOutput(log, debug.CrashOptions{})
		log.Close()
	}
	scratch, err := scratchFolder(s.home)
	if err != nil {
		return err
	}
	s.browsers = newBrowsers(scratch)
	if s.journal, err = journal.Open(s.home); err != nil {
		return err
	}
	s.jobs = &jobs{home: s.home, journal: s.journal, byID: map[string]*job{}}
	s.prune()
	s.door, err = openDoor(s.home, s.browsers, api.LockFile(s.home), filepath.Join(s.home, journal.FileName))
	return err
}

// prune forgets old tasks. With a config that cannot be read it forgets nothing; each call reports that.
func (s *server) prune() {
	config, err := policy.LoadConfig(s.home)
	if err != nil {
		return
	}
	days := defaultKeepDays
	if config.KeepDays != nil {
		days = *config.KeepDays
	}
	cutoff := time.Now().AddDate(0, 0, -days)
	api.PruneOutputs(s.home, cutoff)
	_ = s.journal.Prune(cutoff) // a failing journal is reported when it is next used
}

// keepPruning is for a service that is never idle long enough to end.
func (s *server) keepPruning() {
	for {
		select {
		case <-time.After(time.Hour):
			s.prune()
		case <-s.life.ctx.Done():
			return
		}
	}
}

func (s *server) serve(routes api.Routes, conn net.Conn) {
	s.callers.Add(1)
	defer s.callers.Add(-1)
	defer s.idle.Reset(idleTime)
	routes.Serve(conn, api.Greeting{Build: api.ThisBuild(), PID: os.Getpid(), Protocol: api.Protocol})
}

func (s *server) health(context.Context, api.None) (api.Service, error) {
	runtime.GC() // so that the heap's size is what is in use
	return s.describe(), nil
}

// retire leaves the tasks that have stopped to the next service, which has them from the journal.
func (s *server) retire(ctx context.Context, _ api.None) (api.Service, error) {
	if s.lanes.any() {
		return api.Service{}, errors.New("it runs a batch")
	}
	if about := s.describe(); about.Running > 0 {
		return about, fmt.Errorf("it has %d running task(s)", about.Running)
	}
	return s.stop(ctx, api.None{})
}

func (s *server) stop(context.Context, api.None) (api.Service, error) {
	defer s.life.close()
	return s.describe(), nil
}

func (s *server) describe() api.Service {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	about := api.Service{
		PID: os.Getpid(), Version: api.Version, Kept: len(s.jobs.kept()),
		Browsers: s.browsers.pids(), Goroutines: runtime.NumGoroutine(), HeapBytes: memory.HeapAlloc,
	}
	for _, j := range s.jobs.all() {
		if j.task.Snapshot().Status == api.Running {
			about.Running++
		}
	}
	return about
}

func (s *server) retireIfIdle() {
	busy := s.callers.Load() > 0 || len(s.jobs.all()) > 0
	for _, used := range s.sessions.lastUsed() {
		busy = busy || time.Since(used) < keepTime
	}
	if busy {
		s.idle.Reset(idleTime)
	} else {
		s.life.close()
	}
}

func (s *server) shutDown() error {
	finished := make(chan struct{})
	go func() {
		s.life.work.Wait()
		close(finished)
	}()
	select {
	case <-finished:
		s.closePages()
	case <-time.After(3 * time.Second): // a page that hangs lets go when its browser closes
	}
	s.browsers.close()
	<-finished
	// Callers still have their last replies to be sent.
	for range 100 {
		if s.callers.Load() <= 1 {
			break
		}
		time.Sleep(2 * time.Millisecond)
	}
	return errors.Join(s.journal.Close(), s.models.Close(), s.door.forget())
}

// closePages leaves a person's own browser tidy; launched ones go with their process.
func (s *server) closePages() {
	for _, j := range s.jobs.all() {
		if j.task.Plan().Options.CDP != "" {
			s.jobs.forget(j)
		}
	}
	s.sessions.closeBorrowed()
}
