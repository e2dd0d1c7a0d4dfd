package repl

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// idleSlice is how long a callback may compute while no call is under way.
const idleSlice = 2 * time.Second

// An order is one call of js or js_reset.
type order struct {
	code  string
	limit time.Duration
	meta  map[string]any
	reset bool

	ctx    context.Context
	answer chan output
}

// An answer settles a promise that the script holds.
type answer struct {
	ID    int             `json:"id"`
	Value json.RawMessage `json:"value,omitempty"`
	Error string          `json:"error,omitempty"`

	from *era
}

// An era is the work that is given up together when a script is stopped.
type era struct {
	ctx     context.Context
	end     context.CancelFunc
	timers  []timer // the soonest first
	waiting int
}

type timer struct {
	id  int
	due time.Time
}

// A loop is the event loop. One goroutine owns it, and goes on between calls.
type loop struct {
	life    context.Context
	bridge  *bridge
	modules *modules
	orders  chan order
	answers chan answer

	// engine is nil until it is needed.
	engine *engine
	era    *era
	out    output
	// serial counts the calls, and finished is that of the last whose code has ended.
	serial, finished int
}

func startLoop(life context.Context, b *bridge, m *modules) *loop {
	l := &loop{life: life, bridge: b, modules: m, orders: make(chan order), answers: make(chan answer)}
	l.newEra()
	go func() {
		for life.Err() == nil {
			if o, ordered := l.turn(life, time.Time{}, l.orders); ordered {
				l.carryOut(o)
				o.answer <- l.out
				l.out = output{}
			}
		}
	}()
	return l
}

// do has an order carried out. Cancelling ctx stops the script.
func (l *loop) do(ctx context.Context, o order) output {
	o.ctx, o.answer = ctx, make(chan output, 1)
	select {
	case l.orders <- o:
		return <-o.answer
	case <-l.life.Done():
		return output{last: "the REPL is closing", failed: true}
	}
}

func (l *loop) newEra() {
	if l.era != nil {
		l.era.end()
	}
	l.era = &era{}
	l.era.ctx, l.era.end = context.WithCancel(l.life)
}

func (l *loop) carryOut(o order) {
	if o.reset {
		l.discard()
		l.out = output{last: "The REPL was reset: all bindings are gone, and the tabs are still open."}
		return
	}
	e := l.engine
	if e == nil {
		var err error
		if e, err = newEngine(l.host, l.modules); err != nil {
			l.out.last, l.out.failed = "the JavaScript engine did not start: "+err.Error(), true
			return
		}
		l.engine = e
	}
	deadline := time.Now().Add(o.limit)
	ctx, cancel := context.WithDeadline(o.ctx, deadline)
	defer cancel()
	defer context.AfterFunc(o.ctx, e.interrupt)()
	l.serial++
	l.run(ctx, deadline, func(e *engine) error { return e.evaluate(o.code, l.serial, o.meta) })
	for l.finished != l.serial && ctx.Err() == nil {
		l.turn(ctx, deadline, nil)
	}
	// An interrupt reaches the code as an error, which may have ended it.
	if l.engine != nil && (l.finished != l.serial || (l.out.failed && (ctx.Err() != nil || !time.Now().Before(deadline)))) {
		l.stop(fmt.Sprintf("Execution timed out after %d ms", o.limit.Milliseconds()))
	}
}

// turn waits for one event and handles it, unless it is an order.
func (l *loop) turn(ctx context.Context, deadline time.Time, orders chan order) (o order, ordered bool) {
	var due <-chan time.Time
	if len(l.era.timers) > 0 {
		due = time.After(time.Until(l.era.timers[0].due))
	}
	var a answer
	select {
	case <-ctx.Done():
		return o, false
	case o = <-orders:
		return o, true
	case <-due:
		a.ID, l.era.timers = l.era.timers[0].id, l.era.timers[1:]
	case a = <-l.answers:
		if a.from != l.era {
			return o, false
		}
		l.era.waiting--
	}
	idle := deadline.IsZero()
	if idle {
		deadline = time.Now().Add(idleSlice)
	}
	if l.run(ctx, deadline, func(e *engine) error { return e.enter("settle", a) }); idle && l.engine != nil && !time.Now().Before(deadline) {
		l.stop(fmt.Sprintf("A callback of an earlier call computed for more than %s", idleSlice))
		l.out.logged, l.out.last, l.out.failed = add(l.out.logged, l.out.last+"\n"), "", false
	}
	return o, false
}

// run enters the engine, and then runs the promises' reactions.
func (l *loop) run(ctx context.Context, deadline time.Time, enter func(*engine) error) {
	e := l.engine
	e.allow(deadline)
	err := enter(e)
	if err == nil {
		_, err = e.drain(ctx, deadline)
	}
	switch {
	case ctx.Err() != nil || !time.Now().Before(deadline):
	case e.isFull(err != nil || l.out.failed): // then even the error may have been lost
		l.discard()
		l.finished, l.out.failed = l.serial, true
		l.out.last = fmt.Sprintf("The script ran out of memory (%d MB), and was stopped. %s", mostMemory>>20, bindingsGone)
	case err == nil:
	case l.finished == l.serial:
		l.out.logged = add(l.out.logged, "Uncaught "+describe(err)+"\n")
	default:
		l.finish(l.serial, describe(err), true)
	}
}

func (l *loop) finish(serial int, text string, failed bool) {
	if serial == l.serial && l.finished != serial {
		if l.finished, l.out.last, l.out.failed = serial, text, failed; failed {
			l.out.last += hintFor(text)
		}
	}
}

const bindingsGone = "All bindings are gone; the tabs are still open."

// stop gives up all that scripts wait for, so that none acts after its caller was told that it had ended.
func (l *loop) stop(why string) {
	l.finished = l.serial
	tasks := l.bridge.underWay()
	l.era.end() // what the queued reactions ask for now is dropped
	kept := "Bindings are kept."
	e, deadline := l.engine, time.Now().Add(idleSlice/4)
	if idle, _ := e.drain(l.life, deadline); idle && e.enter("abandon", nil) == nil {
		l.newEra()
	} else {
		l.discard()
		kept = bindingsGone
	}
	l.out.failed = true
	l.out.last = fmt.Sprintf("%s, and was stopped, with its timers and waits. An action that it had begun may have landed: look before repeating it. %s", why, kept)
	if len(tasks) > 0 {
		l.out.last += fmt.Sprintf(" Task %s was paused; go on with errand.resume(id) and a larger timeout_ms, and do not run it again.", strings.Join(tasks, ", "))
	}
}

// discard ends the engine, and all that it waits for.
func (l *loop) discard() {
	l.newEra()
	if l.engine != nil {
		l.engine.close()
	}
	l.engine = nil
}

func (e *era) setTimer(id int, after time.Duration) {
	t := timer{id, time.Now().Add(after)}
	at, _ := slices.BinarySearchFunc(e.timers, t, func(have, t timer) int {
		if have.due.After(t.due) {
			return 1
		}
		return -1 // of two that are due together, the one set first runs first
	})
	e.timers = slices.Insert(e.timers, at, t)
}
