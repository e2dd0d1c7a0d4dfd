package mcp

import (
	"context"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
)

func (s *server) run(ctx context.Context, c call) (string, error) {
	inline := c.spread("wait_seconds", "headed", "cdp", "tab", "chooser", "screenshots", "screenshot")
	if inline == nil {
		inline = c.document("contract")
	}
	file, inputs, wait, pictured := c.text("contract_path"), c.inputs("inputs"), c.wait(), c.flag("screenshot")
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
	var request api.Run
	if inline != nil {
		request, err = s.client.Parse("contract", inline, s.client.Caller.Folder, inputs)
	} else {
		request, err = s.client.Load(file, inputs)
	}
	if err != nil {
		return "", err
	}
	request.Options = options
	return s.followed(ctx, c, request, wait, pictured)
}

func (s *server) resume(ctx context.Context, c call) (string, error) {
	continuation := c.continuation()
	request := api.Resume{TaskID: c.taskID(), Inputs: c.inputs("inputs"), Repair: api.Repair{
		Pick: c.text("pick"), Steps: c.steps("steps"), Before: c.steps("before"), Success: c.success(),
		Rest: c.flag("rest"), Confirm: c.flag("confirm"), Accept: c.flag("accept"), Skip: c.flag("skip"), Outcome: c.text("outcome"),
		Dialog: c.dialog(), AllowOrigins: c.texts("allow_origin"), Budget: c.budget(),
	}}
	wait, pictured := c.wait(), c.flag("screenshot")
	if err := c.check(); err != nil {
		return "", err
	}
	if result, err := s.apply(ctx, continuation, &request); err != nil {
		return "", err
	} else if result != nil {
		return s.answer(*result, nil)
	}
	return s.followed(ctx, c, request, wait, pictured)
}

func (s *server) cancel(ctx context.Context, c call) (string, error) {
	id := c.taskID()
	if err := c.check(); err != nil {
		return "", err
	}
	result, err := api.CallCancel.Do(ctx, s.client, api.Task{ID: id})
	if err == nil {
		s.flights.told(id)
	}
	return s.answer(result, err)
}

func (s *server) diagnose(ctx context.Context, c call) (string, error) {
	id, pictured := c.id(), c.flag("screenshot")
	if err := c.check(); err != nil {
		return "", err
	}
	if id == "" {
		latest, err := api.CallLatest.Do(ctx, s.client, api.Listing{})
		return latestText(latest), err
	}
	timeline, err := api.CallTimeline.Do(ctx, s.client, api.Task{ID: id})
	if err != nil {
		return "", err
	}
	if timeline.Result.Status != api.Running {
		s.flights.told(id)
	}
	if pictured {
		c.attach(timeline.LastPicture())
	}
	timeline.Result = s.client.ForModel(timeline.Result)
	return diagnosisText(timeline), nil
}

func (s *server) observe(ctx context.Context, c call) (string, error) {
	request := api.Look{
		URL: c.text("url"), Window: c.text("window"), Session: c.text("session"), Task: c.id(), Find: c.text("find"), Picture: c.flag("screenshot"),
		Tokens: int(c.number("tokens", outlineTokens, mostOutlineTokens)), Options: api.Options{CDP: c.text("cdp"), Tab: c.text("tab")},
	}
	if request.Session != "" {
		if err := contract.CheckSession(request.Session); err != nil {
			c.mistake("`session`: %w", err)
		}
	} else if request.URL == "" && request.Window == "" && request.Task == "" && request.Options == (api.Options{}) {
		c.mistake("give a `url`, or a `session` or a stopped task's `task_id` whose page to look at, or text in the title of a `window`")
	}
	if err := c.check(); err != nil {
		return "", err
	}
	page, err := api.CallObserve.Do(ctx, s.client, request)
	if err == nil && request.Picture {
		c.attach(page.Picture)
	}
	return page.String(), err
}

// answer is no tool error for a task that stopped: the call did its work.
func (s *server) answer(result api.Result, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return encode(fit(s.client.ForModel(result))), nil
}
