package script

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// A gesture is input that names no element.
type gesture struct {
	// Kind is click, double_click, move, drag, scroll, keypress or type.
	Kind string
	// Path is empty for a scroll of the window.
	Path   []chrome.Point
	Button string
	Keys   []string
	Text   string
	By     chrome.Point
}

func (c actions) gesture(ctx context.Context, g gesture) (any, error) {
	switch g.Kind {
	case "type":
		return nil, c.typeText(ctx, g.Text, nil)
	case "keypress":
		key, err := contract.ParseKey(strings.Join(g.Keys, "+"))
		if err != nil {
			return nil, err
		}
		return nil, c.sendKeys(ctx, ui.Action{Kind: ui.Press, Key: key})
	}
	kind, known := map[string]ui.Kind{"click": ui.Click, "double_click": ui.DoubleClick, "move": ui.Hover, "drag": ui.Drag, "scroll": ui.Scroll}[g.Kind]
	manner, err := mannerOf(g.Button, g.Keys)
	if kind == ui.Scroll && len(g.Path) == 0 && err == nil {
		var window struct{ Width, Height float64 }
		err = c.tab.Call(ctx, "size", nil, &window)
		g.Path = []chrome.Point{{X: window.Width / 2, Y: window.Height / 2}}
	}
	switch {
	case err != nil:
		return nil, err
	case !known:
		return nil, fmt.Errorf("%q is not a gesture", g.Kind)
	case len(g.Path) == 0 || (kind == ui.Drag && len(g.Path) < 2):
		return nil, errors.New("a drag's path needs two points or more")
	}
	// Neither end may be in a frame that the cap rules out.
	under, err := c.under(ctx, g.Path[0], hitWish{})
	if err == nil && kind == ui.Drag {
		if _, beyond := c.under(ctx, g.Path[len(g.Path)-1], hitWish{}); errors.As(beyond, new(*ui.OutOfScope)) {
			err = beyond
		}
	}
	if err != nil {
		return nil, err
	}
	manner.Path, manner.Wheel = g.Path, g.By
	return nil, c.send(ctx, ui.Action{Kind: kind}, manner, under.Node)
}

// sendKeys sends keys to whatever has the focus.
func (c actions) sendKeys(ctx context.Context, a ui.Action) error {
	for frame := ""; ; {
		var focused ui.Node
		if err := c.tab.CallIn(ctx, frame, "focusedNode", nil, &focused); err != nil {
			return err
		}
		if frame = focused.Frame; frame == "" {
			return c.send(ctx, a, chrome.Manner{}, &focused)
		}
	}
}

type hitWish struct {
	chrome.Point
	// All asks for elements that are not interactive too.
	All     bool
	details bool
}

// A hit is what lies under a point, in the innermost frame.
type hit struct {
	Node          *ui.Node
	Inset         *ui.Box
	FrameSelector string
	Elements      []struct {
		ID                                                    ui.ID
		TagName, Preview, Role, AriaName, VisibleText, TestID string
		Selectors                                             []string
		Box                                                   rectangle
	}

	frames []string
	origin chrome.Point // of that frame, in the window
}

type rectangle struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

func (c *call) under(ctx context.Context, at chrome.Point, wish hitWish) (h hit, err error) {
	for frame := ""; ; frame = h.Node.Frame {
		h = hit{frames: h.frames, origin: h.origin}
		err = c.tab.CallIn(ctx, frame, "elementsAt", map[string]any{"x": at.X - h.origin.X, "y": at.Y - h.origin.Y, "all": wish.All, "details": wish.details}, &h)
		switch {
		case err != nil || (h.Node != nil && (h.Inset == nil || h.Node.Frame == "")):
			return h, err
		case h.Node == nil && frame != "": // on the frame's border or scroll bar
			h.Node = &ui.Node{}
			return h, nil
		case h.Node == nil:
			return h, fmt.Errorf("the point %g, %g is outside the viewport; scroll first", at.X, at.Y)
		}
		h.frames, h.origin = append(h.frames, h.FrameSelector), chrome.Point{X: h.origin.X + h.Inset[0], Y: h.origin.Y + h.Inset[1]}
	}
}

// elements describes what lies under a point, the innermost first.
func (c readings) elements(ctx context.Context, wish hitWish) (any, error) {
	wish.details = true
	h, err := c.under(ctx, wish.Point, wish)
	list := []map[string]any{}
	for _, e := range h.Elements {
		e.Box.X, e.Box.Y = e.Box.X+h.origin.X, e.Box.Y+h.origin.Y
		selector := map[string]any{"candidates": e.Selectors}
		info := map[string]any{"tagName": e.TagName, "preview": e.Preview, "selector": selector, "boundingBox": e.Box}
		if len(e.Selectors) > 0 {
			selector["primary"] = e.Selectors[0]
		}
		if listed := c.tab.Listed(); len(h.frames) > 0 {
			selector["frameSelectors"] = h.frames
		} else {
			*listed = append(*listed, e.ID)
			info["nodeId"] = strconv.Itoa(len(*listed))
		}
		for key, text := range map[string]string{"role": e.Role, "ariaName": e.AriaName, "visibleText": e.VisibleText, "testId": e.TestID} {
			if text != "" {
				info[key] = text
			}
		}
		list = append(list, info)
	}
	return list, err
}

// longestText is where get_visible_dom cuts an element's text.
const longestText = 120

// controls is get_visible_dom.
func (c readings) controls(ctx context.Context, _ none) (any, error) {
	var page struct {
		URL   string           `json:"url"`
		Title string           `json:"title"`
		Nodes []map[string]any `json:"nodes"`
	}
	if err := c.tab.Call(ctx, "visibleControls", nil, &page); err != nil {
		return nil, err
	}
	listed := c.tab.Listed()
	*listed = nil
	for _, node := range page.Nodes {
		id, _ := node["element"].(float64)
		text, _ := node["text"].(string)
		*listed = append(*listed, ui.ID(id))
		node["element"], node["node_id"], node["text"] = nil, strconv.Itoa(len(*listed)), outline.Clip(c.Secrets.Mask(text), longestText)
		for key, value := range node {
			if value == nil || value == "" {
				delete(node, key)
			}
		}
	}
	return page, nil
}
