package mcp

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/errand-gui/errand/internal/api"
)

// A scripted service ends each run or resume with the next reason that it is given.
type scripted struct {
	ends             chan api.Reason
	resumes, hangUps int
}

func (s *scripted) Status(_ context.Context, id string) (api.Result, error) {
	return api.Result{Status: api.Running, TaskID: id}, nil
}

func (s *scripted) Follow(ctx context.Context, work api.Work, watch func(api.Progress)) (api.Result, error) {
	if resume, ok := work.(api.Resume); resume.Repair.Pick == "wrong" {
		time.Sleep(time.Second)
		return api.Result{}, &api.Refusal{Message: "not one of the candidates"}
	} else if ok {
		s.resumes++
	}
	watch(api.Progress{TaskID: "t1"})
	select {
	case reason := <-s.ends:
		return api.Result{Status: reason.Status(), Reason: reason, TaskID: "t1"}, nil
	case <-ctx.Done():
		s.hangUps++
		return api.Result{}, ctx.Err()
	}
}

// withRunningTask starts a task that outlasts its call, on a clock that is not real.
func withRunningTask(t *testing.T, test func(t *testing.T, service *scripted, resume resumeFunc)) {
	synctest.Test(t, func(t *testing.T) {
		service := &scripted{ends: make(chan api.Reason, 1)}
		fs := newFlights(t.Context(), service)
		result, err := fs.follow(t.Context(), api.Run{}, defaultWait, func(string) {})
		if err != nil || result.Status != api.Running || result.TaskID != "t1" {
			t.Fatalf("the first call gave %+v, %v", result, err)
		}
		test(t, service, func(ctx context.Context, repair api.Repair, wait time.Duration) (api.Result, error) {
			return fs.follow(ctx, api.Resume{TaskID: "t1", Repair: repair}, wait, func(string) {})
		})
	})
}

type resumeFunc = func(context.Context, api.Repair, time.Duration) (api.Result, error)

func TestPollDeliversAStopBeforeItResumes(t *testing.T) {
	withRunningTask(t, func(t *testing.T, service *scripted, resume resumeFunc) {
		service.ends <- api.UserTakeover
		synctest.Wait()
		if result, err := resume(t.Context(), api.Repair{}, 0); err != nil || result.Reason != api.UserTakeover || service.resumes != 0 {
			t.Fatalf("the late poll gave %+v, %v, after %d resumes", result, err, service.resumes)
		}
		service.ends <- ""
		if result, err := resume(t.Context(), api.Repair{}, time.Minute); err != nil || result.Status != api.Completed || service.resumes != 1 {
			t.Fatalf("the next call gave %+v, %v, after %d resumes", result, err, service.resumes)
		}
	})
}

func TestPollsKeepOneConnection(t *testing.T) {
	withRunningTask(t, func(t *testing.T, service *scripted, resume resumeFunc) {
		for range 3 {
			if result, err := resume(t.Context(), api.Repair{}, time.Minute); err != nil || result.Status != api.Running {
				t.Fatalf("a poll gave %+v, %v", result, err)
			}
		}
		if _, err := resume(t.Context(), api.Repair{Confirm: true}, 0); err == nil || !strings.Contains(err.Error(), "still running") {
			t.Errorf("repairing a running task gave %v", err)
		}
		if service.resumes != 0 || service.hangUps != 0 {
			t.Errorf("%d resumes and %d hang-ups, want none", service.resumes, service.hangUps)
		}
	})
}

func TestCancelledPollHangsUpAndTheNextGoesOn(t *testing.T) {
	withRunningTask(t, func(t *testing.T, service *scripted, resume resumeFunc) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if _, err := resume(ctx, api.Repair{}, time.Minute); !errors.Is(err, context.Canceled) || service.hangUps != 1 {
			t.Fatalf("got %v after %d hang-ups", err, service.hangUps)
		}
		service.ends <- ""
		if result, err := resume(t.Context(), api.Repair{}, time.Minute); err != nil || result.Status != api.Completed {
			t.Errorf("the next call gave %+v, %v", result, err)
		}
	})
}

func TestRefusalIsAwaitedWithoutAnyWait(t *testing.T) {
	withRunningTask(t, func(t *testing.T, service *scripted, resume resumeFunc) {
		service.ends <- api.AmbiguousTarget
		synctest.Wait()
		if result, err := resume(t.Context(), api.Repair{Pick: "wrong"}, 0); !errors.As(err, new(*api.Refusal)) {
			t.Errorf("got %+v, %v, want the refusal", result, err)
		}
	})
}
