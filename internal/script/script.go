// Package script carries out the calls of the REPL's browser API on a Chrome
// session, under the user's cap. The script itself runs elsewhere.
//
// [Attempt] makes one try and never waits for the page, so that the session is
// free between tries: a script may wait for a download while it clicks.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// A Stage is where a call is made.
type Stage struct {
	Page    *chrome.Session
	Cap     policy.Cap
	Secrets *policy.Secrets
	// Task is the stopped task whose page it is, or nil.
	Task Task
}

// A Task is told before a script does something to its page.
type Task interface {
	// BeforeScript is given an empty action for one whose reach is not known.
	BeforeScript(ctx context.Context, a ui.Action) error
}

// A NotYet is a try that sent nothing, and may succeed once the page changes.
type NotYet struct {
	Why     string
	Changed <-chan struct{}
}

func (e *NotYet) Error() string { return e.Why }

func notYet(format string, args ...any) error { return &NotYet{Why: fmt.Sprintf(format, args...)} }

// A call is one try.
type call struct {
	Stage
	tab *chrome.Loan
	// sent is set once something went to the page, after which there is no other try.
	sent bool
}

// The operations, by their job. Each has the call, and none can reach another's.
type (
	actions   struct{ *call }
	readings  struct{ *call }
	transfers struct{ *call }
	protocol  struct{ *call }
	tabbing   struct{ *call }
)

type operation func(ctx context.Context, c *call, args json.RawMessage) (any, error)

// with adapts an operation to arguments of its own type.
func with[Job ~struct{ *call }, A any](do func(Job, context.Context, A) (any, error)) operation {
	return func(ctx context.Context, c *call, raw json.RawMessage) (any, error) {
		var args A
		if raw == nil {
			raw = json.RawMessage("{}")
		}
		err := json.Unmarshal(raw, &args)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("%s cannot be a %s; browser.documentation() has each method's arguments", wrong.Field, wrong.Value)
		} else if err != nil {
			return nil, err
		}
		return do(Job{c}, ctx, args)
	}
}

type none struct{}

// operationOf also reports whether the operation is on one tab.
func operationOf(name string) (do operation, onTab bool) {
	if do := map[string]operation{
		"tabs": with(tabbing.tabs), "newTab": with(tabbing.newTab), "viewport": with(tabbing.viewport), "clipboard": with(tabbing.clipboard),
		"methods": with(protocol.methods),
	}[name]; do != nil {
		return do, false
	}
	return map[string]operation{
		"navigate": with(tabbing.navigate), "load": with(tabbing.load), "close": with(tabbing.closeTab), "select": with(tabbing.selectTab),
		"dialog": with(tabbing.dialog), "answer": with(tabbing.answer), "logs": with(tabbing.logs),
		"read": with(readings.read), "act": with(actions.act), "checked": with(actions.checked),
		"gesture": with(actions.gesture), "controls": with(readings.controls), "elements": with(readings.elements),
		"snapshot": with(readings.snapshot), "content": with(readings.content), "export": with(readings.export),
		"evaluate": with(protocol.evaluate), "screenshot": with(readings.screenshot),
		"expect": with(transfers.expect), "download": with(transfers.download), "saveMedia": with(transfers.saveMedia),
		"chooser": with(transfers.chooser), "setFiles": with(transfers.setFiles),
		"command": with(protocol.command), "events": with(protocol.events),
	}[name], true
}

func borrow(stage Stage) *call {
	c := &call{Stage: stage}
	c.tab = stage.Page.Lend(func(address string) bool { return c.checkURL(address) == nil }, stage.Task != nil)
	return c
}

// Attempt tries a call once. Its result is JSON without secrets, or nil for none.
func Attempt(ctx context.Context, stage Stage, request api.Script) (json.RawMessage, error) {
	do, onTab := operationOf(request.Op)
	if do == nil {
		return nil, fmt.Errorf("this service does not know the operation %q; run `errand stop`, and try again", request.Op)
	}
	c := borrow(stage)
	defer c.tab.Return()
	var value any
	var err error
	if onTab {
		err = c.tab.Use(request.Tab)
	}
	if err == nil {
		value, err = do(ctx, c, request.Args)
	}
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	return c.encode(value)
}

// A picture is not text, so it is not searched for secrets; they were painted over.
type picture []byte

func (c *call) encode(value any) (json.RawMessage, error) {
	if raw, isRaw := value.(json.RawMessage); value == nil || (isRaw && raw == nil) {
		return nil, nil
	}
	data, err := json.Marshal(value)
	if _, isPicture := value.(picture); err != nil || isPicture || len(c.Secrets.Forms()) == 0 {
		return data, err
	}
	var tree any
	if err := json.Unmarshal(data, &tree); err != nil {
		return nil, err
	}
	return json.Marshal(c.Secrets.MaskValue(tree))
}

// explain words an error for the script's author, without secrets.
func (c *call) explain(ctx context.Context, err error) error {
	if notReady, ok := errors.AsType[*ui.NotReady](err); ok {
		err = notYet("the element is %s", notReady.Why)
	}
	if waiting, ok := errors.AsType[*NotYet](err); ok && !c.sent {
		return &NotYet{Why: c.Secrets.Mask(waiting.Why), Changed: c.tab.Changed}
	}
	if outside, ok := errors.AsType[*ui.OutOfScope](err); ok {
		_ = c.tab.Stopped() // it is being reported
		if denial := c.checkURL(outside.URL); denial != nil {
			err = denial
		}
	}
	switch {
	case errors.As(err, new(*ui.DialogOpen)):
		err = fmt.Errorf("%w; answer it through tab.getJsDialog()", err)
	case errors.Is(err, ui.ErrUnseen):
		err = fmt.Errorf("%w; look at the page before sending it again", err)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = errors.New("Timeout exceeded: the page did not answer") //nolint:staticcheck // scripts look for this word
	}
	return errors.New(c.Secrets.Mask(err.Error()))
}

// files is the scope of a script's paths: all that the cap allows.
func (c *call) files(path string) policy.Scope {
	scope := policy.Scope{Dir: c.Cap.Folder, Cap: c.Cap}
	scope.Read = []string{path}
	return scope
}

// checkURL says why the user's cap keeps scripts from an address.
func (c *call) checkURL(address string) error {
	scope := c.files("/")
	scope.Origins = policy.DefaultOrigins(address)
	return scope.CheckURL(address)
}

// bounded reports whether the user's config limits what pages may be made to
// do. Code and raw input cannot be held to that, so they may then only read.
func (c *call) bounded() bool {
	return c.Cap.Origins != nil || c.Cap.Effects != nil || len(c.Cap.Secrets) > 0
}

// aside stands for what changes a tab, and uses no control: a navigation, a download.
const aside ui.Kind = "navigate"

// begin is called before each thing that may change the page.
func (c *call) begin(ctx context.Context, a ui.Action) (err error) {
	if c.Task != nil {
		c.tab.AtHome(func() { err = c.Task.BeforeScript(ctx, a) })
	}
	c.tab.Acting()
	return err
}

// sendTime is how long input that has begun has to arrive, whatever the call's own timeout.
const sendTime = 30 * time.Second

// send is the one way in which a script's input reaches a page. Control is what it lands on.
func (c *call) send(ctx context.Context, a ui.Action, manner chrome.Manner, control *ui.Node) error {
	if err := c.permit(ctx, a, control); err != nil {
		return err
	}
	// A key or two, as a secret, would be masked in every word.
	if control != nil && control.Password && len(a.Text) > 2 && len(a.Text) <= contract.MaxSecretBytes {
		c.Secrets.Add(a.Text)
	}
	c.tab.Acting()
	ready, err := c.tab.Prepare(ctx, a, manner)
	if err != nil {
		return err
	}
	a.Node = control
	if err := c.begin(ctx, a); err != nil {
		ready.Drop(ctx)
		return err
	}
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendTime+time.Duration(len(a.Text))*30*time.Millisecond)
	defer cancel()
	_, err = ready.Send(sending)
	c.sent = c.sent || !errors.As(err, new(*ui.NotReady))
	// Input that opens a dialog, or closes its tab, has arrived.
	if errors.As(err, new(*ui.DialogOpen)) || (errors.As(err, new(*ui.Lost)) && c.Page.Browser().Alive() && sending.Err() == nil) {
		return nil
	}
	return err
}
