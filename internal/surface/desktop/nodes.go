package desktop

import (
	"cmp"
	"hash/fnv"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

const rootID ui.ID = 1

var (
	controlRoles = strings.Fields(`button link checkbox radio switch textbox combobox slider spinbutton tab
		menuitem menuitemcheckbox menuitemradio option treeitem`)
	// wordedRoles show their name, or failing that are named by what they hold.
	wordedRoles = strings.Fields(`button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio
		option treeitem cell columnheader rowheader heading listitem tooltip`)
)

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func hash(texts ...string) int64 {
	h := fnv.New64a()
	h.Write([]byte(strings.Join(texts, "\x00")))
	return int64(h.Sum64())
}

func isRow(it *item) bool { return it.Role == "row" || it.Role == "option" || it.Role == "listitem" }

// ownText is what the element itself shows.
func (it *item) ownText() string {
	switch {
	case it.hidden:
	case it.Role == RoleText, slices.Contains(wordedRoles, it.Role), it.Role == "status" && len(it.kids) == 0:
		return squeeze(it.Name)
	case it.Field == ui.RichField, it.inSheet():
		return squeeze(it.Value)
	case it.ReadOnly && it.Field == ui.TextField && !it.Password:
		return squeeze(it.Value) // nobody typed it
	}
	return ""
}

// describe fills in the node of each item.
func (s *reader) describe(v *view) {
	for _, it := range slices.Backward(v.items) {
		parts := []string{it.ownText()}
		for _, kid := range it.kids {
			if kid.text != parts[0] && !kid.Floats {
				parts = append(parts, kid.text)
			}
			it.node.Fields += kid.node.Fields
			if !kid.hidden {
				it.node.Shape += " " + kid.Role
			}
		}
		if it.Field != "" && !it.hidden {
			it.node.Fields++
		}
		it.text = squeeze(strings.Join(parts, " "))
	}
	byKey := map[string]*item{}
	for _, it := range v.items {
		byKey[it.Key] = it
		s.describeOne(v, it)
	}
	for _, it := range v.items {
		if label := byKey[it.LabelledBy]; label != nil && it.LabelledBy != "" && label.Name != "" {
			if it.node.Labels = append(it.node.Labels, squeeze(label.Name)); it.node.Name == "" {
				it.node.Name = squeeze(label.Name)
			}
			if it.node.Control {
				label.node.LabelFor = it.id
			}
		}
		shapes := map[string]int{}
		for _, kid := range it.kids {
			shapes[kid.node.Shape]++
		}
		for _, kid := range it.kids {
			kid.node.Repeats = shapes[kid.node.Shape] > 1
		}
	}
	caption(v)
	for _, it := range v.items {
		it.node.Print = hash(it.Role, it.node.Title())
		s.meet(it)
	}
	s.markDrawn(v)
}

func (s *reader) describeOne(v *view, it *item) {
	k := s.remember(it.Key)
	if k.text != it.text {
		k.stamp, k.text, k.shownAt = k.stamp+1, it.text, time.Now()
	}
	it.node = ui.Node{
		ID: it.id, ParentID: rootID, Role: it.Role, Name: squeeze(it.Name), Described: true, Box: v.boxOf(it.Box),
		Shape: it.Role + it.node.Shape, Fields: it.node.Fields, Size: len(it.text), Stamp: strconv.Itoa(k.stamp),
		Control: slices.Contains(controlRoles, it.Role) || it.Field != "" && it.Field != ui.GroupField,
		Reacts:  it.Role == "cell" || it.Role == "columnheader",
		Hidden:  it.hidden, Disabled: it.Disabled && it.parent != nil, Behind: it.behind, Layer: it.layer,
		InView: !it.onScreen().Empty(), Focused: it.Focused && v.front != nil && (it.layer == 2 || it.window == v.front.window),
		Field: it.Field, Value: it.Value, Checked: it.Checked, Options: it.Options, Selected: it.Selected, Expanded: it.Expanded,
		Multiple: it.Multiple, ReadOnly: it.ReadOnly, Password: it.Password, OneLine: it.Field == ui.TextField && !it.Multiline,
		Unwalked: it.Sheet || (it.Partial && (it.Field == ui.RichField || it.inSheet())),
		Unlisted: it.Partial && it.Field != ui.RichField && !it.inSheet(),
	}
	n := &it.node
	if it.parent != nil {
		n.ParentID = it.parent.id
	}
	switch {
	case it.inSheet():
		n.Formula, s.cells[it.id] = it.Formula, it.Value
	case it.Role == RoleText:
		n.Role, n.Name, n.Labels = "", "", []string{n.Name}
	case it.Role == "heading":
		n.Level = 2
	case n.Name == "" && (slices.Contains(wordedRoles, it.Role) || it.Role == "status"):
		n.Name = it.text
	}
	if it.Role == "status" {
		n.Name, n.Labels = "", []string{it.text}
	}
	for _, hint := range it.Hints {
		if hint = squeeze(hint); hint != "" && hint != n.Name && it.Role != RoleText && it.Role != "" {
			n.Labels = append(n.Labels, hint)
		}
	}
	if it.ID != "" {
		n.Keys = []string{it.ID}
	}
	if it.Invalid {
		n.Invalid = "the program marks it as wrong"
	}
	if it.Role == "alert" || it.Role == "alertdialog" || it.Role == "status" {
		n.Alert = it.text
	}
	n.Toast = it.closest(func(up *item) bool { return up.Role == "alert" || up.Role == "status" }) != nil
	if it.Password && k.secret != nil && (it.Unreadable || utf8.RuneCountInString(it.Value) == utf8.RuneCountInString(*k.secret)) {
		n.Value = *k.secret
	}
	if row := it.parent.closest(isRow); row != nil {
		n.RowPrint = hash(row.text)
		for _, kid := range row.kids {
			if !kid.holds(it) {
				n.Context = cmp.Or(n.Context, kid.text)
			}
		}
	} else if section := it.parent.closest(func(up *item) bool {
		return up.Name != "" && (up.Role == "group" || up.Role == "tabpanel" || up.Role == "dialog")
	}); section != nil {
		n.Context = squeeze(section.Name)
	}
	if form := it.closest(func(up *item) bool { return up.parent == nil && up.layer == 1 }); form != nil {
		n.Form = form.id
	}
}

func (v *view) boxOf(r image.Rectangle) ui.Box {
	if r.Empty() {
		return ui.Box{}
	}
	r = r.Sub(v.frame.Min)
	return ui.Box{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}

// snapshot answers a query. A program's tree is small, so all of it is given.
func (s *reader) snapshot(v *view, q ui.Query) *ui.Snapshot {
	address := contract.ProgramURL(s.Program())
	snap := &ui.Snapshot{URL: address, Document: s.document, Values: map[ui.ID]string{}, Signs: signsOf(v, q.Gist)}
	if v.front != nil {
		snap.Title = v.title()
		snap.Opaque = v.incomplete || slices.Contains(v.blanks, v.front.Element)
	}
	snap.Met = s.metOf(q)
	snap.Nodes = append(make([]*ui.Node, 0, len(v.items)+1), &ui.Node{ID: rootID, Role: "document"})
	if q.Lines {
		snap.Nodes[0].Lines = s.linesOf(v)
	}
	var obstacle *item
	if q.Hints {
		obstacle = v.obstacle(v.byID[q.Over])
	}
	for _, it := range v.items {
		n := it.node
		if n.Address = address; q.Hints {
			n.Hints = it.hints(obstacle)
		}
		if slices.ContainsFunc(q.Texts, it.isPassage) {
			n.Passage = it.text
		}
		snap.Nodes = append(snap.Nodes, &n)
	}
	for _, id := range q.Values {
		if it := v.byID[id]; it != nil {
			snap.Values[id] = it.node.State()
		} else if held, isCell := s.cells[id]; isCell {
			snap.Values[id] = held // it was entered for good
		}
	}
	snap.Link()
	return snap
}

// linesOf lists what the windows say, and since when.
func (s *reader) linesOf(v *view) (lines []ui.Line) {
	for _, it := range v.items {
		text, at := it.ownText(), s.remember(it.Key).shownAt
		if it.parent == nil && it.layer == 1 {
			text, at = squeeze(it.Name), s.seen[it.window.Handle]
		}
		if text != "" {
			control := it.closest(func(up *item) bool {
				return up.node.Control && !up.node.Editable() && up.Role != "option" && up.Role != "treeitem"
			})
			lines = append(lines, ui.Line{Text: text, At: at.UnixMilli(), Prose: control == nil, Layer: it.layer, Behind: it.behind})
		}
	}
	return lines
}

// isPassage reports whether the item is a smallest holder of the text.
func (it *item) isPassage(text string) bool {
	if it.text == "" || !match.Contains(it.text, text) {
		return false
	}
	return !slices.ContainsFunc(it.kids, func(kid *item) bool { return !kid.Floats && match.Contains(kid.text, text) })
}
