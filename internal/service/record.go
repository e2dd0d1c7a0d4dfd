package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/record"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// recordings answers the calls about recordings.
type recordings struct {
	visits
	// underWay holds, by id, the function that ends each.
	underWay sync.Map
}

func (s *recordings) end(_ context.Context, recording api.Task) (api.None, error) {
	if finish, ok := s.underWay.Load(recording.ID); ok {
		finish.(context.CancelFunc)()
	}
	return api.None{}, nil
}

// record watches a person until they are done, the caller hangs up or the service stops, and writes what it saw.
func (s *recordings) record(ctx context.Context, request api.Recording, tell api.Tell) (api.Recorded, error) {
	if request.Caller.Agent {
		return api.Recorded{}, errors.New("a recording is made by a person, with `errand record`")
	}
	ctx, end, err := s.life.begin(ctx)
	if err != nil {
		return api.Recorded{}, err
	}
	defer end()
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	id := newID()
	s.underWay.Store(id, finish)
	defer s.underWay.Delete(id)

	recorder := &record.Recorder{
		OCR:   ocrFor(request.Caller),
		Ready: func() { tell(api.Progress{TaskID: id}) },
		Show:  func(step string) { tell(api.Progress{Event: &api.Event{Kind: api.EventStep, Text: step}}) },
	}
	window, leave, err := s.witness(ctx, request, recorder)
	if err != nil {
		return api.Recorded{}, err
	}
	defer leave()
	lasting := context.WithoutCancel(ctx)
	if err := recorder.Watch(lasting, window, ctx.Done()); err != nil {
		return api.Recorded{}, err
	}
	recording, err := recorder.Finish(lasting, request.Contract)
	if err != nil {
		return api.Recorded{}, err
	}
	path := request.Path
	if err := recording.Save(path); err != nil {
		// The person's work is not to be lost to a folder that has gone.
		path = filepath.Join(s.home, "recording-"+id+".yaml")
		if recording.Save(path) != nil {
			return api.Recorded{}, err
		}
		recording.Notes = append(recording.Notes, fmt.Sprintf("%v, so it is in errand's own folder; move both files", err))
	}
	c := recording.Contract
	return api.Recorded{
		Contract: path, Evidence: evidence.PathFor(path), Steps: len(c.Steps), Inputs: slices.Sorted(maps.Keys(c.Inputs)), Notes: recording.Notes,
	}, nil
}

// witness opens a window at the recording's start.
func (s *recordings) witness(ctx context.Context, request api.Recording, recorder *record.Recorder) (_ ui.Witness, leave func(), err error) {
	if request.Contract.Desktop != nil {
		return s.witnessProgram(ctx, request)
	}
	start := request.Contract.Start
	v, err := s.begin(ctx, api.Look{Caller: request.Caller, URL: start, Session: request.Contract.Session, Options: api.Options{Headed: true}})
	if err != nil {
		return nil, nil, err
	}
	if v.session != nil {
		v.session.agents.Store(false)
		v.session.signedIn = time.Now()
	}
	leave = func() {
		if v.session != nil {
			v.session.failure = v.session.save(context.WithoutCancel(ctx), chrome.EveryOrigin)
			v.session.close()
		}
		v.leave()
	}
	if err = v.navigate(ctx, start, nil); err == nil {
		_, err = settledPage(ctx, v.page, "")
	}
	if load := v.page.Load(); err == nil && load.Failure != "" {
		err = fmt.Errorf("%s did not load (%s); check the address, and that its server is running", start, load.Failure)
	}
	if err != nil {
		leave()
		return nil, nil, err
	}
	recorder.Begin(v.page.Place())
	return v.page, leave, nil
}
