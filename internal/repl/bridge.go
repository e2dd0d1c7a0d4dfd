package repl

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/api"
)

// A bridge carries scripts' calls to the service, and keeps what outlasts a reset.
type bridge struct {
	life    context.Context
	client  *api.Client
	session string
	// notes are the browser client's own. Only the loop uses them.
	notes json.RawMessage

	mu      sync.Mutex
	holding bool
	// touched are the places that scripts have used since the last call ended.
	touched map[place]bool
	running map[string]bool
}

// A place is a session, or the page of a stopped task.
type place struct{ Session, Task string }

func newBridge(life context.Context, client *api.Client, session string) *bridge {
	return &bridge{life: life, client: client, session: session, touched: map[place]bool{}, running: map[string]bool{}}
}

func (b *bridge) memo(replacement json.RawMessage) json.RawMessage {
	if replacement != nil {
		b.notes = replacement
	}
	return b.notes
}

func (b *bridge) call(ctx context.Context, name string, raw json.RawMessage) (json.RawMessage, error) {
	b.hold()
	if name != "script" {
		return b.task(ctx, name, raw)
	}
	var args struct {
		Session string
		api.Script
	}
	if err := json.Unmarshal(raw, &args); err != nil {
		return nil, err
	}
	at := place{args.Session, args.Task}
	b.mu.Lock()
	b.touched[at] = true
	b.mu.Unlock()
	return b.script(ctx, at, args.Script)
}

func (b *bridge) script(ctx context.Context, at place, script api.Script) (json.RawMessage, error) {
	script.Task = at.Task
	return api.CallScript.Do(ctx, b.client, api.ScriptCall{Session: at.Session, Script: script})
}

// hold keeps the service, and so the tabs, for as long as this process lives.
func (b *bridge) hold() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.holding {
		return
	}
	b.holding = true
	go func() {
		_, _ = b.script(b.life, place{Session: b.session}, api.Script{Op: api.ScriptHold}) // the next call reports what is wrong
		b.mu.Lock()
		defer b.mu.Unlock()
		b.holding = false
	}()
}

// endCall saves the sign-ins of the sessions that were used, and masks their secrets in the output.
// Each answer was masked already; this catches what a script has put together from pieces.
func (b *bridge) endCall(out *output) {
	b.mu.Lock()
	touched := b.touched
	b.touched = map[place]bool{}
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(b.life, 5*time.Second)
	defer cancel()
	for at := range touched {
		if at.Task == "" && !api.IsPrivateSession(at.Session) {
			if _, err := b.script(ctx, at, api.Script{Op: api.ScriptSave}); err != nil {
				out.logged = add(out.logged, "The session was not saved: "+err.Error()+"\n")
			}
		}
		text, _ := json.Marshal(out.text())
		var masked string
		if reply, err := b.script(ctx, at, api.Script{Op: api.ScriptMask, Args: text}); err == nil && json.Unmarshal(reply, &masked) == nil && masked != out.text() {
			out.written, out.logged, out.last = nil, nil, masked
		}
	}
}

// underWay lists the tasks that scripts are waiting for.
func (b *bridge) underWay() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.running))
}
