package cope

import (
	"cmp"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// Obstacle returns the layer that a look found in the way, or nil.
func Obstacle(snap *ui.Snapshot) *ui.Node {
	return sole(only(snap.Nodes, func(n *ui.Node) bool { return n.Hints.Obstacle != "" }))
}

// WayOut reports whether a layer is only a tour, a promotion or a banner, and returns its neutral way out. Without one, that is Escape.
// A warning, a question about the work, terms, and a layer whose fields have been entered are the caller's to answer.
func WayOut(snap *ui.Snapshot, layer *ui.Node, entered []ui.ID) (way *ui.Node, dismissible bool) {
	text := layer.Name + " " + layer.Hints.Obstacle
	controls := only(outline.Controls(snap), func(n *ui.Node) bool { return layer.Contains(n) && usable(n) })
	named := func(test func(string) bool) *ui.Node {
		if at := slices.IndexFunc(controls, func(n *ui.Node) bool { return n.Field == "" && !n.Submits && test(name(n)) }); at >= 0 {
			return controls[at]
		}
		return nil
	}
	asks := func(n *ui.Node) bool {
		return slices.Contains(entered, n.ID) || (n.Field != "" && n.Field != ui.ToggleField && n.Type != "email")
	}
	if layer.Role == "alertdialog" || lexicon.Caution.In(text) || slices.ContainsFunc(controls, asks) {
		return nil, false
	}
	if lexicon.Cookies.In(text) {
		// To refuse agrees to nothing. Merely closing it may count as consent.
		way = named(lexicon.Refusing.In)
		return way, way != nil
	}
	if lexicon.Terms.In(text) || slices.ContainsFunc(controls, decides) || (!lexicon.Announcing.In(text) && named(lexicon.Declining.Is) == nil) {
		return nil, false
	}
	later := named(func(name string) bool {
		return lexicon.Later.Begins(name) && lexicon.Only(name, lexicon.Later, lexicon.ScreenPart)
	})
	if later != nil {
		return later, true
	}
	return named(func(name string) bool {
		return name == "×" || name == "✕" || name == "x" || name == "X" || (lexicon.Closing.Begins(name) && lexicon.Only(name, lexicon.Closing, lexicon.ScreenPart))
	}), true
}

// OnlyReveals reports whether a control that a repair or a model has named may be clicked unasked. The look must have hints.
// It never sets or sends anything, nor answers a warning, a question about the work or terms.
func OnlyReveals(snap *ui.Snapshot, n *ui.Node) bool {
	n = cmp.Or(n.Closest(func(up *ui.Node) bool { return up.Control }), n)
	if layer := cmp.Or(Obstacle(snap), n.Closest(func(up *ui.Node) bool { return up.Role == "alertdialog" })); layer != nil && (layer.Contains(n) || n.Layer > 0) {
		text := layer.Name + " " + layer.Hints.Obstacle
		if layer.Role == "alertdialog" || lexicon.Caution.In(text) || lexicon.Terms.In(text) || (lexicon.Cookies.In(text) && !lexicon.Refusing.In(name(n))) {
			return false
		}
	}
	return (!n.Submits || n.Hints.Opens != "") && n.LabelFor == 0 && n.Field != ui.ToggleField && n.Role != "option" && len(policy.EffectsOf(n)) == 0 && !decides(n)
}

// decides reports whether a control would do something to the work. A promotion's own offers do not.
func decides(n *ui.Node) bool {
	return slices.ContainsFunc(policy.EffectsOf(n), func(e contract.Effect) bool { return e != contract.Pay }) || (n.Field == "" && lexicon.Deciding.Begins(name(n)))
}

// IsPopup reports whether a layer is a menu or a list that an earlier step has left open.
func IsPopup(snap *ui.Snapshot, layer *ui.Node) bool {
	return layer.Layer == 2 || (layer.Layer == 0 && slices.ContainsFunc(snap.Nodes[layer.Order:layer.End], func(n *ui.Node) bool { return n.Layer == 2 }))
}

// Blank returns something in view on which a click does nothing but close a popup: a plain heading, or else a text field that is filled in.
func Blank(snap *ui.Snapshot, popup *ui.Node) *ui.Node {
	live := func(n *ui.Node) bool { return n.Control || n.Reacts }
	open := only(snap.Nodes, func(n *ui.Node) bool { return usable(n) && n.InView && n.Hints.Cover == 0 && !popup.Contains(n) })
	headings := only(open, func(n *ui.Node) bool {
		return n.Role == "heading" && n.Closest(live) == nil && !slices.ContainsFunc(snap.Nodes[n.Order:n.End], live)
	})
	fields := only(open, func(n *ui.Node) bool {
		return n.Field == ui.TextField && n.Role == "textbox" && n.Value != "" && !n.ReadOnly
	})
	return cmp.Or(append(headings, fields...)...)
}
