package engine_test

import (
	"context"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A shop is the application behind the fake surfaces. It outlives them, and is the judge of what happened.
type shop struct {
	// orders holds the name that each was placed with, and drafts what the field has saved by itself.
	orders, drafts []string
	// lists makes a new page show the orders, autosaves makes the field write, and status is the answer to an order.
	lists, autosaves bool
	status           int
	// asks makes Order raise a dialog first.
	asks bool
	// banner is shown on each new page until it is closed.
	banner bool
}

// The fake's elements.
const (
	document ui.ID = iota + 1
	nameField
	orderButton
	message
	closeButton
)

// A fake is a ui.Surface that shows a shop: a field, a button and a message.
type fake struct {
	*shop
	// before is called at the start of each call, and its error is that call's. Sending is called as an action goes out.
	before  func(call string) error
	sending func(what string)
	// after is called once an action has had its effect, and its error is that action's.
	after func() error

	load         ui.Load
	name, said   string
	banner       bool
	dialog       bool
	writes       []ui.Write
	step         int
	beforeWrite  ui.WriteHook
	sweeps, gone bool
}

func (f *fake) begin(call string) error {
	if f.gone {
		return &ui.Lost{Why: "the page is gone"}
	}
	if f.dialog && call != "Answer" && call != "Guard" {
		return &ui.DialogOpen{Kind: "confirm", Text: "Sure?"}
	}
	return f.before(call)
}

func (f *fake) Observe(_ context.Context, q ui.Query) (*ui.Snapshot, error) {
	if err := f.begin("Observe"); err != nil {
		return nil, err
	}
	snap := &ui.Snapshot{URL: f.load.URL, Title: "Shop", Document: f.load.Serial, Values: map[ui.ID]string{}}
	add := func(n ui.Node) {
		n.Described, n.ParentID = true, document
		snap.Nodes = append(snap.Nodes, &n)
	}
	snap.Nodes = []*ui.Node{{ID: document, Role: "document"}}
	add(ui.Node{ID: nameField, Role: "textbox", Name: "Name", Control: true, Field: ui.TextField, Value: f.name})
	add(ui.Node{ID: orderButton, Role: "button", Name: "Order", Control: true})
	if f.said != "" {
		add(ui.Node{ID: message, Role: "paragraph", Passage: f.said})
	}
	if f.banner {
		add(ui.Node{ID: closeButton, Role: "button", Name: "Close", Control: true})
	}
	if slices.Contains(q.Values, nameField) {
		snap.Values[nameField] = f.name
	}
	snap.Link()
	return snap, nil
}

func (f *fake) Wait(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(5 * time.Millisecond):
	}
}

func (f *fake) Read(_ context.Context, n *ui.Node) (any, error) { return n.Value, f.begin("Read") }

func (f *fake) Prepare(_ context.Context, a ui.Action) (ui.Prepared, error) {
	return prepared{f, a}, f.begin("Prepare")
}

type prepared struct {
	*fake
	action ui.Action
}

func (p prepared) Drop(context.Context) {}

func (p prepared) Send(context.Context) (ui.Receipt, error) {
	if err := p.begin("Send"); err != nil {
		return ui.Receipt{}, err
	}
	p.sending(string(p.action.Kind))
	switch id := p.action.Node.ID; {
	case id == nameField && p.action.Kind == ui.Insert:
		if p.name = p.action.Text; p.autosaves && (p.beforeWrite == nil || p.beforeWrite(false) == nil) {
			p.sending("write")
			p.drafts = append(p.drafts, p.name)
			p.wrote("/draft", 200)
		}
	case id == closeButton:
		p.banner = false
	case id == orderButton && p.asks:
		p.dialog = true
	case id == orderButton:
		p.order()
	}
	if err := p.after(); err != nil {
		return ui.Receipt{}, err
	}
	return ui.Receipt{Reached: true}, nil
}

func (f *fake) wrote(path string, status int) {
	f.writes = append(f.writes, ui.Write{Method: "POST", URL: site + path, Status: status, ID: len(f.writes) + 1, Channel: ui.ByFetch, Step: f.step, During: f.step})
}

func (f *fake) order() {
	f.orders, f.said = append(f.orders, f.name), "Thanks"
	f.wrote("/orders", max(f.status, 200))
}

func (f *fake) Navigate(_ context.Context, _ contract.Op, url string) error {
	if err := f.begin("Navigate"); err != nil {
		return err
	}
	f.sending("goto")
	f.load, f.name, f.said, f.banner = ui.Load{Serial: f.load.Serial + 1, URL: url, Status: 200}, "", "", f.shop.banner
	if f.lists && len(f.orders) > 0 {
		f.said = "Thanks"
	}
	return f.after()
}

func (f *fake) Answer(_ context.Context, answer contract.Dialog) error {
	if err := f.begin("Answer"); err != nil {
		return err
	}
	f.sending("answer")
	if f.dialog = false; answer.Accept {
		f.order()
	}
	return f.after()
}

func (f *fake) Sweep(context.Context, bool) (bool, error) {
	if f.sweeps {
		f.sending("sweep")
	}
	return false, f.begin("Sweep")
}

func (f *fake) BeginStep(_ *contract.Dialog, beforeWrite ui.WriteHook) {
	f.step, f.beforeWrite = f.step+1, beforeWrite
}

func (f *fake) Wire(since int) []ui.Write {
	return slices.DeleteFunc(slices.Clone(f.writes), func(w ui.Write) bool { return w.During < since })
}

func (f *fake) Guard(context.Context, func(string) bool, bool) error { return f.begin("Guard") }
func (f *fake) Step() int                                            { return f.step }
func (f *fake) Notes() []string                                      { return nil }
func (f *fake) Load() ui.Load                                        { return f.load }
func (f *fake) StopLoading(context.Context)                          {}
func (f *fake) Tabs(context.Context) ([]ui.Tab, error)               { return nil, f.begin("Tabs") }
func (f *fake) SwitchTab(context.Context, string) error              { return f.begin("SwitchTab") }
func (f *fake) Resize(context.Context, int, int) error               { return f.begin("Resize") }
