package repl

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/errand-gui/errand/internal/api"
)

// task is errand.run, resume, status or cancel.
func (b *bridge) task(ctx context.Context, call string, raw json.RawMessage) (json.RawMessage, error) {
	var order api.Order
	if err := json.Unmarshal(raw, &order); err != nil {
		return nil, err
	}
	result, err := b.carryOut(ctx, call, order)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

func (b *bridge) carryOut(ctx context.Context, call string, order api.Order) (api.Result, error) {
	if call == "run" {
		run, err := order.Run(b.client)
		if err != nil {
			return api.Result{}, err
		}
		if c := run.Contract; c.Start == "" && c.Session == "" && !c.Browser.Attach {
			c.Session = b.session
		}
		return b.follow(ctx, run)
	}
	resume, err := order.Resume()
	switch {
	case err != nil:
		return api.Result{}, err
	case call == "resume":
		return b.follow(ctx, resume)
	case call == "status":
		return b.client.Status(ctx, order.ID)
	case call == "cancel":
		return api.CallCancel.Do(ctx, b.client, api.Task{ID: order.ID})
	}
	return api.Result{}, fmt.Errorf("scripts cannot make the call %q", call)
}

func (b *bridge) follow(ctx context.Context, work api.Work) (api.Result, error) {
	id := ""
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.running, id)
	}()
	return b.client.Follow(ctx, work, func(p api.Progress) {
		if p.TaskID != "" {
			b.mu.Lock()
			defer b.mu.Unlock()
			id, b.running[p.TaskID] = p.TaskID, true
		}
	})
}
