package desktop

import (
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/ui"
)

// An Unfolder is an App that reads what closed menus and other tabs hold only when it is asked to.
type Unfolder interface {
	// ReadFolded is Read, with those.
	ReadFolded(ctx context.Context, windows []Window) ([]*Element, error)
}

// announces reports whether a window is a tip of the day or the like. It takes the keyboard, and so is in the way even if it is not modal.
func (it *item) announces() (so bool) {
	so = it.parent == nil && it.window.Dialog && lexicon.Announcing.In(it.window.Title)
	it.Walk(func(e *Element) bool {
		so = so && (e.Hidden || e.Field != ui.TextField || e.ReadOnly)
		return so && !e.Hidden
	})
	return so
}

func (it *item) isTip() bool { return it.announces() && lexicon.Has(it.window.Title, "tip") }

// obstacle is what lies over an item, or over the whole window if there is none.
func (v *view) obstacle(over *item) *item {
	if at := slices.IndexFunc(v.items, isOpenMenu); at >= 0 && over != nil && over.behind {
		return v.items[at]
	}
	if v.front != nil && v.front.Modal && (over == nil || over.behind) {
		return v.front
	}
	return nil
}

// hints says of an item what package cope needs to know.
func (it *item) hints(obstacle *item) (h ui.Hints) {
	switch {
	case it.hidden:
		if opener := it.opener(); opener != nil {
			h.Opener = opener.id
		}
	case it == obstacle && it.isTip():
		h.Obstacle = it.window.Title // a tip may be about anything, errors too
	case it == obstacle:
		h.Obstacle = squeeze(it.Name + " " + it.text)
	case it.Role == "tab" && !it.Selected:
		h.Opens = ui.Tabbed
	case it.Expanded:
	case it.HasMenu && !slices.ContainsFunc(it.kids, func(menu *item) bool { return menu.Role == "menu" && len(menu.kids) > 0 }):
		h.Opens = ui.Menu // one whose entries are known need not be searched
	case it.Folds:
		h.Opens = ui.Section
	}
	return h
}

// opener returns the control on show that leads to a hidden item, or nil.
func (it *item) opener() *item {
	fold := it.closest(func(up *item) bool { return up.parent != nil && !up.parent.hidden })
	switch {
	case fold == nil:
	case fold.Role == "menu" && strings.HasPrefix(fold.parent.Role, "menuitem"), fold.parent.Folds && !fold.parent.Expanded:
		return fold.parent
	case fold.Role == "tabpanel":
		for _, tab := range fold.parent.kids[0].kids {
			if tab.Key == fold.LabelledBy && !tab.hidden {
				return tab
			}
		}
	}
	return nil
}
