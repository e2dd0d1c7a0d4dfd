package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/record"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// record watches a person until they are done, the caller hangs up or the service stops, and writes what it saw.
func (s *Service) record(ctx context.Context, request api.Request, send func(api.Reply)) (api.Reply, error) {
	if request.TaskID != "" {
		if finish, ok := s.recordings.Load(request.TaskID); ok {
			finish.(context.CancelFunc)()
		}
		return api.Reply{}, nil
	}
	if request.Contract == nil || request.Record == nil || request.Caller.Agent {
		return api.Reply{}, errors.New("a recording is made by a person, with `errand record`")
	}
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	defer context.AfterFunc(s.ctx, finish)()
	id := newID()
	s.recordings.Store(id, finish)
	defer s.recordings.Delete(id)

	recorder := &record.Recorder{
		OCR:   ocrFor(request.Caller),
		Ready: func() { send(api.Reply{TaskID: id}) },
		Show:  func(step string) { send(api.Reply{Event: &api.Event{Kind: api.EventStep, Text: step}}) },
	}
	window, leave, err := s.witness(ctx, request, recorder)
	if err != nil {
		return api.Reply{}, err
	}
	defer leave()
	lasting := context.WithoutCancel(ctx)
	if err := recorder.Watch(lasting, window, ctx.Done()); err != nil {
		return api.Reply{}, err
	}
	recording, err := recorder.Finish(lasting, *request.Contract)
	if err != nil {
		return api.Reply{}, err
	}
	path := request.Record.Path
	if err := recording.Save(path); err != nil {
		// The person's work is not to be lost to a folder that has gone.
		path = filepath.Join(s.home, "recording-"+id+".yaml")
		if recording.Save(path) != nil {
			return api.Reply{}, err
		}
		recording.Notes = append(recording.Notes, fmt.Sprintf("%v, so it is in errand's own folder; move both files", err))
	}
	c := recording.Contract
	return api.Reply{Recorded: &api.Recorded{
		Contract: path, Evidence: evidence.PathFor(path), Steps: len(c.Steps), Inputs: slices.Sorted(maps.Keys(c.Inputs)), Notes: recording.Notes,
	}}, nil
}

// witness opens a window at the recording's start.
func (s *Service) witness(ctx context.Context, request api.Request, recorder *record.Recorder) (_ ui.Witness, leave func(), err error) {
	if request.Contract.Desktop != nil {
		return s.witnessProgram(ctx, request)
	}
	request.URL, request.Session, request.Options = request.Contract.Start, request.Contract.Session, api.Options{Headed: true}
	v, err := s.beginVisit(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	leave = func() {
		if v.session != nil {
			v.session.failure = v.session.save(context.WithoutCancel(ctx), chrome.EveryOrigin)
			v.session.close()
		}
		v.leave()
	}
	if err = v.navigate(ctx, request.URL, nil); err == nil {
		_, err = settledPage(ctx, v.page, "")
	}
	if load := v.page.Load(); err == nil && load.Failure != "" {
		err = fmt.Errorf("%s did not load (%s); check the address, and that its server is running", request.URL, load.Failure)
	}
	if err != nil {
		leave()
		return nil, nil, err
	}
	recorder.Begin(v.page.Place())
	return v.page, leave, nil
}
