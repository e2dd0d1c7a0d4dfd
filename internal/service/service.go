// Package service owns tasks, sessions and browsers, and is the only place
// that wires concrete parts together. There is one for each ERRAND_HOME.
package service

import (
	"context"
	"crypto/sha256"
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
	home     string
	life     *life
	journal  *journal.Journal
	models   model.Cache
	keys     *keys.Store
	browsers *browsers
	desks    desktop.Desks
	sessions *sessions
	jobs     *jobs
}

// A server takes the calls for one home, until it is stopped or idle.
type server struct {
	parts
	lanes    *lanes
	listener net.Listener
	callers  atomic.Int32
	idle     *time.Timer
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
	s.sessions = &sessions{folder: filepath.Join(home, "sessions"), byKey: map[string]*named{}}
	folder := filepath.Dir(api.AddressFile(home))
	lock := flock.New(filepath.Join(folder, "lock"))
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
	context.AfterFunc(s.life.ctx, func() { s.listener.Close() })
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			break
		} else if err == nil {
			go s.serve(routes, conn)
		} else {
			time.Sleep(50 * time.Millisecond) // out of descriptors, for now
		}
	}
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
	// A socket's path must be short, which a home's need not be.
	socket := filepath.Join(scratch, "socket")
	if s.listener, err = net.Listen("unix", socket); err != nil {
		return err
	}
	return os.WriteFile(api.AddressFile(s.home), []byte(socket), 0o600)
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
	_ = s.journal.Prune(time.Now().AddDate(0, 0, -days)) // a failing journal is reported when it is next used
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

// scratchFolder makes a private temporary folder, and removes the one that a killed service left.
func scratchFolder(home string) (string, error) {
	prefix := fmt.Sprintf("errand-%.4x-", sha256.Sum256([]byte(home)))
	if socket, err := os.ReadFile(api.AddressFile(home)); err == nil {
		old := filepath.Dir(string(socket))
		if ours, _ := filepath.Match(prefix+"*", filepath.Base(old)); ours {
			_ = os.RemoveAll(old)
		}
	}
	base := os.TempDir()
	if len(base) > 60 && runtime.GOOS != "windows" {
		base = "/tmp"
	}
	return os.MkdirTemp(base, prefix)
}

func (s *server) serve(routes api.Routes, conn net.Conn) {
	s.callers.Add(1)
	defer s.callers.Add(-1)
	defer s.idle.Reset(idleTime)
	routes.Serve(conn, api.Greeting{Build: api.ThisBuild(), PID: os.Getpid()})
}

func (s *server) health(context.Context, api.None) (api.Service, error) {
	runtime.GC() // so that the heap's size is what is in use
	return s.describe(), nil
}

func (s *server) retire(ctx context.Context, _ api.None) (api.Service, error) {
	if s.lanes.any() {
		return api.Service{}, errors.New("it runs a batch")
	}
	if about := s.describe(); about.Running+about.Kept > 0 {
		return about, fmt.Errorf("it has %d running and %d stopped task(s)", about.Running, about.Kept)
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
	return errors.Join(s.journal.Close(), s.models.Close(), os.Remove(api.AddressFile(s.home)))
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
