package repl

import (
	"context"
	"encoding/json"

	"github.com/errand-gui/errand/internal/api"
)

// task is errand.run, resume, status or cancel.
func (b *bridge) task(ctx context.Context, call api.Call, raw json.RawMessage) (json.RawMessage, error) {
	var order api.Order
	if err := json.Unmarshal(raw, &order); err != nil {
		return nil, err
	}
	request, err := b.client.Request(call, order)
	if err != nil {
		return nil, err
	}
	if c := request.Contract; c != nil && c.Start == "" && c.Session == "" && !c.Browser.Attach {
		c.Session = b.session
	}
	id := ""
	reply, err := b.client.Do(ctx, request, func(reply api.Reply) {
		if reply.TaskID != "" {
			b.mu.Lock()
			defer b.mu.Unlock()
			id, b.running[reply.TaskID] = reply.TaskID, true
		}
	})
	b.mu.Lock()
	delete(b.running, id)
	b.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return json.Marshal(reply.Result)
}
