package drive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/truth"
	"github.com/errand-gui/errand/internal/ui"
)

// ErrNotAgain is what a step that may only look gets when it tries to act.
var ErrNotAgain = stop.Unknown("the step was sent before and may not be repeated, and its result is not to be seen")

// keyTime allows for a long text that goes in key by key.
const keyTime = 30 * time.Millisecond

// An outgoing is any action on its way to a surface.
type outgoing struct {
	class   progress.Class
	what    string
	action  ui.Action
	control *ui.Node
	before  View
	send    func(ctx context.Context) (reached bool, err error)
}

// meansChange is [truth.Means]. A key that is aimed at nothing is judged by the field that has the focus.
func (out outgoing) meansChange() bool {
	control := out.control
	if v := out.before; control == nil && v.Snapshot != nil {
		if at := slices.IndexFunc(v.Nodes, func(n *ui.Node) bool { return n.Focused && n.Field != "" }); at >= 0 {
			control = v.Nodes[at]
		}
	}
	return truth.Means(out.action, control)
}

// send makes a record of one of the step's actions, and has it sent.
func (s *Step) send(ctx context.Context, out outgoing) error {
	d, own := s.driver, out.class != progress.Reveal
	if s.lookOnly && own {
		return ErrNotAgain
	}
	if !s.sent {
		if err := d.Means.MayGoOn(ctx); err != nil {
			return err
		}
	}
	if out.class == progress.Commit && !s.clearsOnWrite() {
		if err := d.clear(d.Means.Clear); err != nil {
			return err
		}
	}
	record := progress.Record{Cursor: s.Move.Cursor, For: s.For, Class: out.class, What: out.what}
	if out.control != nil {
		record.Control = d.Writer().Name(out.control)
	}
	if own {
		record.Effect, record.Attempt = s.Effect, int(s.attempt.Load())
	}
	first := own && record.Attempt == 0
	if first {
		record.Move, record.Before, record.Load = &s.Move, s.Evidence(out.before), d.Load().Serial
	}
	if d.resender != nil && own && (s.Effect.BeyondLocal() || (out.class == progress.Commit && out.meansChange())) {
		d.resender.SendOnce()
	}
	n := d.log.Add(record)
	if first {
		s.attempt.Store(int64(n))
		d.Page.ActedAt = time.Now()
	}
	limit := max(s.limit, AnswerTime) + time.Duration(len(strings.Join(s.Spec.Values, "")))*keyTime
	sent, err := d.transmit(ctx, n, api.Event{Step: s.Label(), Text: out.what, Found: cmp.Or(s.Found, record.Control)}, out, limit)
	if s.sent = s.sent || (sent && own); first && !sent {
		s.attempt.Store(0)
	}
	if sent {
		s.noteIdle(0)
		d.Page.Deeds.did(s, out)
	}
	return err
}

// transmit is the only way by which a task acts: record n is in the journal before the action goes out.
func (d *Driver) transmit(ctx context.Context, n int, intent api.Event, out outgoing, limit time.Duration) (sent bool, err error) {
	intent.Kind = api.EventIntent
	write := d.log.Write
	if out.class == progress.Commit {
		write = d.log.Sync
	}
	if err := write(intent); err != nil {
		d.log.Change(n, func(r *progress.Record) { r.Outcome = progress.Unsent })
		return false, err
	}

	// An action that has begun is seen through, so that no button is left down.
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	reached, err := out.send(sending)
	if out.control != nil || out.class != progress.Reveal {
		d.Page.activeAt = time.Now()
	}
	if held, ok := errors.AsType[*ui.NotReady](err); ok {
		d.log.Change(n, func(r *progress.Record) { r.Outcome = progress.Unsent })
		return false, cmp.Or(d.log.Write(api.Event{Kind: api.EventUnsent, Step: intent.Step, Text: held.Why}), err)
	}
	d.log.Change(n, func(r *progress.Record) {
		if r.Reached = reached; r.Attempt == 0 {
			r.Outcome = progress.Done
		}
	})
	if out.class != progress.Reveal {
		d.Page.Toast = nil
		d.log.Update(func(p *progress.Progress) { p.Usage.Actions++ })
	}
	return true, err
}

// watchWrites tells the surface that a step's actions begin, or go on after another's.
func (s *Step) watchWrites(class progress.Class) {
	d, reacting := s.driver, s.For == progress.Reacting
	if d.traffic == nil || (s.sent && (s.lookOnly || (s.deed != nil && slices.Contains(s.deed.Steps, d.traffic.Step())))) {
		return
	}
	var beforeWrite ui.WriteHook
	if op := s.Spec.Op; (op.SetsState() && !op.Once()) || s.clearsOnWrite() {
		beforeWrite = s.writeRecorder()
	}
	if class == progress.Reveal {
		d.traffic.BeginStep(nil, s.beforeOwnWrite)
		return
	}
	d.traffic.BeginStep(s.Spec.Dialog, beforeWrite)
	if d.Page.Form.acting = s; reacting {
		d.Page.Form.acting = nil
	}
}

// writeRecorder returns what the surface calls, on a goroutine of its own, when
// a step that only sets a state turns out to write. It may then not be repeated.
func (s *Step) writeRecorder() ui.WriteHook {
	d, label, ask := s.driver, s.Label(), s.driver.Means.Clear
	var mu sync.Mutex
	recorded := false
	return func(bool) error {
		if err := d.clear(ask); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if recorded {
			return nil
		}
		err := d.log.Wrote(int(s.attempt.Load()), label)
		recorded = err == nil
		return err
	}
}

// clearsOnWrite reports whether the step says that it changes nothing, and so
// needs leave only if it turns out to write. Without a view of requests that cannot be known.
func (s *Step) clearsOnWrite() bool {
	d := s.driver
	return d.Means.Clear != nil && d.traffic != nil && s.Effect == contract.None && s.Spec.Dialog == nil
}
