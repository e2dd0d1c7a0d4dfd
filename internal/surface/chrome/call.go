package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/pagescript"
	"github.com/errand-gui/errand/internal/ui"
)

// send starts a call to the page script. Its arguments travel as data, never as source.
func (d *document) send(method string, args any) *cdp.Call {
	encoded, _ := json.Marshal(args) // only plain values are passed
	return d.tab.session.conn.Send(d.wire, "Runtime.callFunctionOn", cdp.Params{
		"functionDeclaration": pagescript.Call,
		"executionContextId":  d.context,
		"arguments":           []cdp.Params{{"value": d.serial}, {"value": method}, {"value": string(encoded)}, {"value": d.tab.session.Step()}},
		"awaitPromise":        true,
	})
}

// interrupted is why a reply from the document may never come: the browser
// holds calls back during a navigation, and a dialog stops the page.
func (d *document) interrupted() error {
	s := d.tab.session
	if err := s.trouble(); err != nil {
		return err
	}
	if d.frame.doc != d || d.frame.loader != "" || d.tab.main().loader != "" || s.browser.tabs[d.tab.wire] == nil {
		return errMoved
	}
	return nil
}

func (d *document) receive(ctx context.Context, call *cdp.Call, result any) error {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *exceptionDetails
	}
	err := d.tab.session.await(ctx, call, &reply, d.interrupted)
	var refusal *cdp.Error
	switch {
	case errors.As(err, &refusal):
		return errMoved // the context went away under the call
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		return fmt.Errorf("the page script failed: %s", reply.ExceptionDetails.Exception.Description)
	case result == nil:
		return nil
	}
	return json.Unmarshal([]byte(reply.Result.Value), result)
}

func (d *document) call(ctx context.Context, method string, args, result any) error {
	return d.receive(ctx, d.send(method, args), result)
}

// top returns the current tab's document, or errMoved if it has none just now.
func (s *Session) top() (doc *document, err error) {
	s.locked(func() {
		if err = s.trouble(); err == nil {
			if doc = s.current.main().doc; doc == nil {
				err = errMoved
			}
		}
	})
	return doc, err
}

func (s *Session) callTop(ctx context.Context, method string, args, result any) error {
	doc, err := s.top()
	if err != nil {
		return err
	}
	return doc.call(ctx, method, args, result)
}

// documentOf finds the document that a node is in, if that is still shown and in scope.
func (s *Session) documentOf(n *ui.Node) (doc *document, err error) {
	s.locked(func() {
		if err = s.mayWork(); err != nil {
			return
		}
		err = errMoved
		for _, f := range s.current.framesInScope() {
			if f.doc != nil && f.doc.serial == int64(n.ID)/pagescript.IDSpan && !f.navigating() && !s.loading() {
				doc, err = f.doc, nil
			}
		}
	})
	return doc, err
}

func ignoreMove(err error) error {
	if errors.Is(err, errMoved) {
		return nil
	}
	return err
}

// notSent is for errors that came before any input was sent.
func notSent(err error) error {
	if errors.Is(err, errMoved) {
		return &ui.NotReady{Why: "in a page that is being replaced"}
	}
	return err
}

// hand passes a node, which only the browser can name, to one of the script's functions.
func (d *document) hand(ctx context.Context, backendID int64, function string, argument string) error {
	s := d.tab.session
	var resolved struct{ Object remoteObject }
	call := s.conn.Send(d.wire, "DOM.resolveNode", cdp.Params{"backendNodeId": backendID, "executionContextId": d.context})
	if err := s.await(ctx, call, &resolved, d.interrupted); err != nil {
		return err
	}
	defer s.conn.Send(d.wire, "Runtime.releaseObject", cdp.Params{"objectId": resolved.Object.ObjectID})
	return s.await(ctx, s.conn.Send(d.wire, "Runtime.callFunctionOn", cdp.Params{
		"functionDeclaration": "function(argument) { " + function + "(this, argument); }",
		"objectId":            resolved.Object.ObjectID,
		"arguments":           []cdp.Params{{"value": argument}},
	}), nil, d.interrupted)
}

// refused reports whether the browser turned a command down, as it does when a node has just gone.
func refused(err error) bool {
	var refusal *cdp.Error
	return errors.As(err, &refusal)
}
