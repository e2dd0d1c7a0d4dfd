package chrome

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A recorder watches a person at work.
type recorder struct {
	session *Session
	witness *witness // set during a recording
}

// A witness is what a session has noted for a recording. It is guarded by browser.mu.
type witness struct {
	gestures []ui.Gesture
	tabs     []*tab
	// prompt is the kind of the dialog that is open.
	prompt string
}

// Watch implements ui.Witness. It lasts until the context ends.
func (rec *recorder) Watch(ctx context.Context) error {
	s := rec.session
	w := &witness{}
	s.locked(func() {
		w.tabs = slices.Clone(s.tabs)
		rec.witness, s.person, s.download = w, true, downloadState{awaited: true}
		rec.watchDocuments()
	})
	context.AfterFunc(ctx, func() {
		s.locked(func() {
			if rec.witness == w {
				rec.witness, s.download = nil, downloadState{}
			}
		})
	})
	return nil
}

func (rec *recorder) watchDocuments() {
	for _, t := range rec.session.tabs {
		for _, f := range t.framesInScope() {
			if f.doc != nil {
				f.doc.send("watchPerson", nil)
			}
		}
	}
}

// Gestures implements ui.Witness.
func (rec *recorder) Gestures() (gestures []ui.Gesture) {
	rec.session.locked(func() {
		if w := rec.witness; w != nil {
			rec.witnessChanges()
			gestures, w.gestures = w.gestures, nil
		}
	})
	return gestures
}

// Lines implements ui.Witness.
func (rec *recorder) Lines(ctx context.Context) (ui.Lines, error) {
	s := rec.session
	docs := map[string]*document{}
	var err error
	s.locked(func() {
		if err = s.trouble(); err != nil {
			return
		}
		rec.watchDocuments() // rewriting a document drops its listeners
		for _, f := range s.current.framesInScope() {
			if f.doc != nil {
				docs[f.doc.frameName()] = f.doc
			}
		}
	})
	lines := ui.Lines{}
	for name, doc := range docs {
		var found []string
		if err := doc.call(ctx, "lines", nil, &found); err != nil && name == "" {
			return nil, notSent(err)
		}
		lines[name] = found
	}
	return lines, err
}

func (d *document) frameName() string {
	if d.frame.id == d.tab.id {
		return ""
	}
	return d.frame.id
}

func (w *witness) note(t *tab, g ui.Gesture) {
	g.At, g.Tab = time.Now(), t.id
	w.gestures = append(w.gestures, g)
}

// witnessChanges notes what no event of a tab tells: tabs that came and went, and a download.
func (rec *recorder) witnessChanges() {
	s := rec.session
	w := rec.witness
	if s.download.file != nil && s.current != nil {
		w.note(s.current, ui.Gesture{Kind: ui.Downloaded})
		s.download = downloadState{awaited: true}
	}
	for _, t := range w.tabs {
		if !slices.Contains(s.tabs, t) {
			w.note(t, ui.Gesture{Kind: ui.Closed})
		}
	}
	for _, t := range s.tabs {
		if !slices.Contains(w.tabs, t) && t.opener != nil {
			w.note(t, ui.Gesture{Kind: ui.Opened})
		}
	}
	w.tabs = append(w.tabs[:0], s.tabs...)
}

// witnessEvent sees each event of a tab before the session does.
func (t *tab) witnessEvent(wire, method string, params json.RawMessage) {
	s := t.session
	w := s.witness
	if w == nil {
		return
	}
	s.witnessChanges()
	switch method {
	case "Runtime.bindingCalled":
		t.witnessReport(wire, params)
	case "Runtime.executionContextCreated":
		go s.locked(s.watchDocuments) // once the session has the new document
	case "Page.javascriptDialogOpening":
		w.prompt = decode[dialog](params).Type
	case "Page.javascriptDialogClosed":
		closed := decode[struct {
			Result    bool
			UserInput string
		}](params)
		answer := &contract.Dialog{Accept: closed.Result}
		if w.prompt == "prompt" && closed.Result {
			answer.Text = &closed.UserInput
		}
		if w.prompt != "alert" {
			w.note(t, ui.Gesture{Kind: ui.Answered, Answer: answer})
		}
	case "Page.frameStartedNavigating":
		event, top := decode[pageEvent](params), t.main()
		op := map[string]contract.Op{
			"differentDocument": contract.Goto, "reload": contract.Reload, "reloadBypassingCache": contract.Reload,
			"historyDifferentDocument": contract.Back, "historySameDocument": contract.Back,
		}[event.NavigationType]
		if event.FrameID == t.id && op != "" && top.asked.IsZero() && top.loader == "" && !t.blank && strings.HasPrefix(event.URL, "http") {
			s.current = t
			w.note(t, ui.Gesture{Kind: ui.Went, Op: op, URL: event.URL})
		}
	case "Network.requestWillBeSent":
		event := decode[networkEvent](params)
		_, polling := event.cause()
		if writing(event.Request.Method) && !polling && slices.Contains([]string{"Document", "XHR", "Fetch"}, event.Type) {
			w.note(t, ui.Gesture{Kind: ui.Wrote, URL: event.Request.URL})
		}
	}
}

func (t *tab) witnessReport(wire string, params json.RawMessage) {
	called := decode[struct {
		Payload            string
		ExecutionContextID int64
	}](params)
	told := decode[struct {
		Gesture *ui.Gesture
		Screen  *view
	}](json.RawMessage(called.Payload))
	frames := t.framesInScope()
	at := slices.IndexFunc(frames, func(f *frame) bool {
		return f.doc != nil && f.doc.wire == wire && f.doc.context == called.ExecutionContextID
	})
	if told.Gesture == nil || at < 0 {
		return
	}
	g, doc := *told.Gesture, frames[at].doc
	if g.Frame = doc.frameName(); told.Screen != nil {
		g.Screen = &ui.Snapshot{URL: told.Screen.URL, Title: told.Screen.Title, Document: doc.serial, Nodes: told.Screen.Nodes}
		for _, n := range g.Screen.Nodes {
			n.Address = told.Screen.URL
		}
		if top := t.main(); g.Frame != "" && top.doc != nil {
			g.Screen.URL, g.Screen.Document = top.url, top.doc.serial
		}
		g.Screen.Link()
		t.session.current = t
	}
	t.session.witness.note(t, g)
}
