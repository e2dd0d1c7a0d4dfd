package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

// A locator is a chain for each frame on the way, and one for the element. Only the page script reads a chain.
type locator struct {
	Chains []json.RawMessage
	// NodeID, in place of chains, is an id from get_visible_dom.
	NodeID int
}

func chainTo(id ui.ID) []json.RawMessage {
	return []json.RawMessage{fmt.Appendf(nil, `[{"id":%d}]`, id)}
}

// located is the page's answer. It has a node only if exactly one element fits.
type located struct {
	Count            int
	Rivals           []string
	Node             *ui.Node
	Visible, Enabled bool
	Value            any
	Mistake          string

	frame string
}

// locate looks once. Ask has more arguments for the page script.
func (c *call) locate(ctx context.Context, l locator, ask map[string]any) (found located, err error) {
	if l.NodeID != 0 {
		listed := *c.tab.Listed()
		if l.NodeID < 0 || l.NodeID > len(listed) {
			return found, fmt.Errorf("there is no node_id %d; take one from the latest get_visible_dom()", l.NodeID)
		}
		l.Chains = chainTo(listed[l.NodeID-1])
	}
	frame := ""
	for i, chain := range l.Chains {
		args, last := map[string]any{}, i == len(l.Chains)-1
		if last && ask != nil {
			args = ask
		}
		args["chain"], found = chain, located{frame: frame}
		switch err = c.tab.CallIn(ctx, frame, "locate", args, &found); {
		case err != nil:
			return found, err
		case found.Mistake != "":
			return found, errors.New(found.Mistake)
		case l.NodeID != 0 && found.Count == 0:
			return found, fmt.Errorf("node %d is no longer in the page; call get_visible_dom() again", l.NodeID)
		case last || found.Count == 0:
			return found, nil
		case found.Count > 1:
			return found, found.strict()
		case found.Node.Role != "iframe":
			return found, errors.New("the frameLocator's selector finds an element that is not a frame")
		case found.Node.Frame == "":
			return located{}, nil
		}
		frame = found.Node.Frame
	}
	return found, errors.New("the locator is empty")
}

// strict refuses to choose among several elements.
func (found located) strict() error {
	if found.Count < 2 {
		return nil
	}
	var list strings.Builder
	for i, rival := range found.Rivals {
		fmt.Fprintf(&list, "\n  %d) %s", i+1, rival)
	}
	return fmt.Errorf("strict mode violation: the locator resolved to %d elements; narrow it with filter(), first() or nth():%s", found.Count, &list)
}

// one is locate for a call that needs exactly one element.
func (c *call) one(ctx context.Context, l locator, ask map[string]any) (located, error) {
	found, err := c.locate(ctx, l, ask)
	switch {
	case err != nil:
		return found, err
	case found.Count == 0:
		return found, notYet("no element matches")
	}
	return found, found.strict()
}

type reading struct {
	locator
	// What is count, texts, isVisible, isEnabled, innerText, textContent, attribute or state.
	What string
	// Name is the attribute's, or the state's.
	Name string
}

func (c readings) read(ctx context.Context, r reading) (any, error) {
	ask := map[string]any{"read": r.What, "name": r.Name}
	switch r.What {
	case "innerText", "textContent", "attribute":
		found, err := c.one(ctx, r.locator, ask)
		return map[string]any{"value": found.Value}, err
	case "isEnabled":
		found, err := c.one(ctx, r.locator, nil)
		return found.Enabled, err
	}
	found, err := c.locate(ctx, r.locator, ask)
	switch {
	case err != nil:
		return nil, err
	case r.What == "count":
		return found.Count, nil
	case r.What == "texts":
		return found.Value, nil
	case r.What == "isVisible" || found.Count > 1:
		return found.Visible, found.strict()
	}
	reached, known := map[string]bool{"attached": found.Count == 1, "detached": found.Count == 0, "visible": found.Visible, "hidden": !found.Visible}[r.Name]
	switch {
	case !known:
		return nil, fmt.Errorf("%q is not a state; use attached, detached, visible or hidden", r.Name)
	case found.Count == 0 && !reached:
		return nil, notYet("no element matches")
	case !reached:
		return nil, notYet("the element is not %s", r.Name)
	}
	return nil, nil
}
