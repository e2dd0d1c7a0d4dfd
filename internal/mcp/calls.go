package mcp

import (
	"context"
	"errors"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

func (s *server) run(ctx context.Context, c call) (string, error) {
	inline := c.spread("wait_seconds", "headed", "cdp", "tab", "chooser", "screenshots")
	if inline == nil {
		inline = c.document("contract")
	}
	file, inputs, wait := c.text("contract_path"), c.inputs("inputs"), c.wait()
	options := api.Options{Headed: c.flag("headed"), CDP: c.text("cdp"), Tab: c.text("tab"), Chooser: c.text("chooser"), Screenshots: c.flag("screenshots")}
	switch {
	case inline == nil && file == "":
		c.mistake("put the task (goal, start, steps, success) in `contract`, or name its file in `contract_path`")
	case inline != nil && file != "":
		c.mistake("give `contract` or `contract_path`, not both")
	}
	err := c.check()
	if err != nil {
		return "", err
	}
	var request api.Request
	if inline != nil {
		request, err = s.client.Parse("contract", inline, s.client.Caller.Folder, inputs)
	} else {
		request, err = s.client.Load(file, inputs)
	}
	if err != nil {
		return "", err
	}
	request.Options = options
	return answer(s.flights.follow(ctx, request, wait, c.tell))
}

func (s *server) resume(ctx context.Context, c call) (string, error) {
	continuation := c.continuation()
	request := api.Request{Call: api.CallResume, TaskID: c.taskID(), Inputs: c.inputs("inputs"), Repair: api.Repair{
		Pick: c.text("pick"), Steps: c.steps(), Rest: c.flag("rest"), Confirm: c.flag("confirm"), Outcome: c.text("outcome"),
		Dialog: c.dialog(), AllowOrigins: c.texts("allow_origin"), Budget: c.budget(),
	}}
	wait := c.wait()
	if err := c.check(); err != nil {
		return "", err
	}
	if result, err := s.apply(ctx, continuation, &request); err != nil || result != nil {
		return answer(resultOf(api.Reply{Result: result}, err))
	}
	return answer(s.flights.follow(ctx, request, wait, c.tell))
}

func (s *server) cancel(ctx context.Context, c call) (string, error) {
	id := c.taskID()
	if err := c.check(); err != nil {
		return "", err
	}
	reply, err := s.client.Do(ctx, api.Request{Call: api.CallCancel, TaskID: id}, nil)
	if err == nil {
		s.flights.told(id)
	}
	return answer(resultOf(reply, err))
}

func (s *server) diagnose(ctx context.Context, c call) (string, error) {
	id := c.id()
	if err := c.check(); err != nil {
		return "", err
	}
	if id == "" {
		reply, err := s.client.Do(ctx, api.Request{Call: api.CallStatus}, nil)
		return latestText(reply), err
	}
	reply, err := s.client.Do(ctx, api.Request{Call: api.CallTimeline, TaskID: id}, nil)
	if err != nil {
		return "", err
	}
	if reply.Timeline == nil {
		return "", errNoAnswer
	}
	if reply.Timeline.Result.Status != api.Running {
		s.flights.told(id)
	}
	return diagnosisText(*reply.Timeline), nil
}

func (s *server) observe(ctx context.Context, c call) (string, error) {
	request := api.Request{
		Call: api.CallObserve, URL: c.text("url"), Window: c.text("window"), Session: c.text("session"), Find: c.text("find"),
		Tokens: int(c.number("tokens", outlineTokens, mostOutlineTokens)), Options: api.Options{CDP: c.text("cdp"), Tab: c.text("tab")},
	}
	if request.Session != "" {
		if err := contract.CheckSession(request.Session); err != nil {
			c.mistake("`session`: %w", err)
		}
	} else if request.URL == "" && request.Window == "" && request.Options == (api.Options{}) {
		c.mistake("give a `url`, or a `session` whose page to look at, or text in the title of a `window`")
	}
	if err := c.check(); err != nil {
		return "", err
	}
	reply, err := s.client.Do(ctx, request, nil)
	if err == nil && reply.Outline != nil {
		return reply.Outline.String(), nil
	}
	return answer(resultOf(reply, err))
}

var errNoAnswer = errors.New("the service gave no result; diagnose_task lists the latest tasks")

func resultOf(reply api.Reply, err error) (api.Result, error) {
	switch {
	case err != nil:
		return api.Result{}, err
	case reply.Result == nil:
		return api.Result{}, errNoAnswer
	}
	return *reply.Result, nil
}

// answer is no tool error for a task that stopped: the call did its work.
func answer(result api.Result, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return encode(fit(result)), nil
}
