package record

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/evidence"
	"github.com/errand-gui/errand/internal/ui"
)

const (
	// pace keeps looking from taking the time that the person's window needs.
	pace = 80 * time.Millisecond
	// longestBlink is how long to go without a look, as a canvas tells of no change.
	longestBlink = 400 * time.Millisecond
	freshPicture = time.Second
	lookTime     = 10 * time.Second
	// lastWait is how long the last step has to come to rest, once the person is done.
	lastWait = 3 * time.Second
)

// A watcher keeps looking while what it saw is merged, which for pixels takes longer than a person does.
type watcher struct {
	window ui.Witness
	// work is what the recorder has yet to do, in order.
	work     chan<- func()
	pictured *look
	// drawing is set if the last press was on something that only pixels show.
	drawing bool
}

// Watch records until done is closed, or the window is. Whatever ends it, what was seen is kept.
func (r *Recorder) Watch(ctx context.Context, window ui.Witness, done <-chan struct{}) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := window.Watch(ctx); err != nil {
		return err
	}
	work := make(chan func(), 512)
	go func() {
		defer close(work)
		(&watcher{window: window, work: work}).watch(ctx, r, done)
	}()
	for do := range work {
		do()
	}
	return nil
}

func (w *watcher) watch(ctx context.Context, r *Recorder, done <-chan struct{}) {
	var ending time.Time
	for began, ready := time.Now(), false; ctx.Err() == nil; {
		w.pass(ctx, r)
		seen, err := w.look(ctx)
		// A look that overlapped a gesture is neither before it nor after it.
		clean := !w.pass(ctx, r) && seen != nil
		rests := clean && !seen.Busy.Any()
		if clean {
			w.work <- func() { r.saw(seen) }
			if pictured := w.picture(ctx, *seen); pictured != nil && !w.pass(ctx, r) {
				w.pictured = pictured
				w.work <- func() { r.sawPicture(pictured) }
			}
		}
		if !ready && clean && (rests || time.Since(began) > lastWait) {
			ready = true
			w.work <- func() { r.first = r.latest; r.Ready() }
		}
		if !ending.IsZero() && (rests || time.Since(ending) > lastWait) {
			return
		}
		if alive, ok := w.window.(interface{ Alive() bool }); errors.As(err, new(*ui.Lost)) && (!ok || !alive.Alive()) {
			return
		}
		select {
		case <-done:
			done, ending = nil, time.Now()
		case <-time.After(pace):
		}
		if clean && ending.IsZero() {
			blink, cancel := context.WithTimeout(ctx, longestBlink)
			w.window.Wait(blink)
			cancel()
		}
	}
}

// pass hands on the gestures so far, and reports whether there were any.
func (w *watcher) pass(ctx context.Context, r *Recorder) bool {
	gestures := w.window.Gestures()
	for _, g := range gestures {
		if g.Kind == ui.Pressed && g.Screen != nil {
			w.drawing = g.Drawn
		}
		w.work <- func() { r.take(ctx, g) }
	}
	return len(gestures) > 0
}

// look returns nil if the window cannot be seen just now.
func (w *watcher) look(ctx context.Context) (*look, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	q := evidence.Query()
	q.Roles = []string{"group"} // a date in pieces is one
	snap, err := w.window.Observe(ctx, q)
	if err != nil || snap.Busy.Loading {
		return nil, err
	}
	seen := &look{Snapshot: snap, at: time.Now()}
	if seen.lines, err = w.window.Lines(ctx); err != nil {
		return nil, err
	}
	return seen, nil
}

// picture returns the look with a picture, or nil if the last one will do or none can be had.
func (w *watcher) picture(ctx context.Context, seen look) *look {
	camera, ok := w.window.(ui.Camera)
	if old := w.pictured; !ok || (old != nil && time.Since(old.at) < freshPicture && sameLayout(old, &seen) && !w.drawing) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	var err error
	if seen.png, seen.scale, err = camera.Capture(ctx); err != nil {
		return nil // a step without a crop is still found by its words
	}
	return &seen
}

func sameLayout(a, b *look) bool {
	return slices.EqualFunc(a.Nodes, b.Nodes, func(m, n *ui.Node) bool { return m.ID == n.ID && m.Box == n.Box && m.Print == n.Print })
}
