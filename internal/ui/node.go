// Package ui is the vocabulary between the engine and a surface: what is on
// the screen, and what can be done to it.
//
// A [Surface] answers a [Query] with a [Snapshot], a tree of [Node]s, and
// carries out an [Action]. It reports facts; it never decides which node a
// caller meant.
package ui

// An ID names one element for as long as it lives. Zero is no element.
type ID int64

// A Box is a rectangle in the window, in CSS pixels: x, y, width, height.
type Box [4]float64

// A FieldKind says how a field takes its value.
type FieldKind string

// The kinds of field.
const (
	TextField   FieldKind = "text"   // typed into; its value can be read
	RichField   FieldKind = "rich"   // formatted text
	EditorField FieldKind = "editor" // a code editor, which shows only part of its value
	SetField    FieldKind = "set"    // a date, time, colour or range, which is set whole
	StepField   FieldKind = "step"   // a slider or spinner that moves by keys
	SelectField FieldKind = "select" // a native list, with its Options
	ToggleField FieldKind = "toggle" // a checkbox, radio button or switch
	FileField   FieldKind = "file"   // takes files
	PickerField FieldKind = "picker" // opens a list of its own making
	GroupField  FieldKind = "group"  // shows its choices: a radio group or a list box
	// SegmentedField is a date or a time with a box for each unit, its Segments. Its value is in ISO form.
	SegmentedField FieldKind = "segmented"
)

// An Option is one entry of a native list, or a suggestion of a text field.
type Option struct {
	Label    string `json:"label"`
	Group    string `json:"group"`
	Value    string `json:"value"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
}

// A Node is one element. One that is only there as an ancestor has no more
// than its place, role and shape.
type Node struct {
	ID       ID     `json:"id"`
	ParentID ID     `json:"parent"`
	Parent   *Node  `json:"-"`
	Order    int    `json:"-"` // its index in Snapshot.Nodes
	End      int    `json:"-"` // the index after its last descendant
	Role     string `json:"role"`
	Level    int    `json:"level"`   // of a heading
	Row      int    `json:"row"`     // its number in a grid, which the pieces of a row with pinned columns share
	Shape    string `json:"shape"`   // equal for siblings that are built alike
	Repeats  bool   `json:"repeats"` // a sibling has its shape
	Size     int    `json:"size"`    // how many characters it holds
	Frame    string `json:"frame"`   // the surface's name for the frame that it shows
	Address  string `json:"-"`       // of the document that it is in
	Language string `json:"-"`       // that the document says it is in, such as de-CH
	Foreign  bool   `json:"-"`       // that frame is out of scope, and was not read
	Box      Box    `json:"box"`

	// Lines is all that a document says, on its topmost node. A surface may be unable to give it.
	Lines []Line `json:"lines"`

	// Seen is set for a node that was made out in the pixels. Its ID is below zero.
	Seen bool `json:"-"`

	// Described is set when the fields below are filled in.
	Described bool     `json:"described"`
	Name      string   `json:"name"`      // its accessible name
	Labels    []string `json:"labels"`    // its label, placeholder, tooltip and text
	Piece     string   `json:"piece"`     // the one of Labels that is less than it shows, if any
	Captions  []string `json:"captions"`  // the words beside or above a field with no label
	Icon      string   `json:"icon"`      // what a control without a name depicts
	Context   string   `json:"context"`   // the words of its row, card or section
	Typed     bool     `json:"typed"`     // those words are a field's value
	Keys      []string `json:"keys"`      // DOM id, test ids, automation id
	Selectors []string `json:"selectors"` // those of Query.CSS that it matches
	Href      string   `json:"href"`
	LabelFor  ID       `json:"labelFor"`
	Form      ID       `json:"form"`
	Submits   bool     `json:"submits"`
	Owns      []ID     `json:"owns"` // the lists that it says it controls

	// Passage is its visible text, when it is the smallest holder of one of Query.Texts.
	Passage string `json:"passage"`
	// Alert is the text of an alert or a status message, with Query.Controls.
	Alert string `json:"alert"`
	// Toast is set for a passage in the kind of place where messages come and go.
	Toast bool `json:"toast"`
	// Stamp changes when the passage is written anew, even with the same words.
	Stamp string `json:"stamp"`
	// Stamps, if set, takes its place: one for each of Query.Texts that the node is the smallest holder of.
	Stamps map[string]string `json:"stamps"`
	// Hints are set with Query.Hints.
	Hints Hints `json:"hints,omitzero"`
	// Detail is set with Query.Details.
	Detail *Detail `json:"detail"`
	// Item is set with Query.Items, and Attribute with Query.Attribute if it has that.
	Item      *Item   `json:"item,omitempty"`
	Attribute *string `json:"attribute,omitempty"`

	Control  bool   `json:"control"`  // by its kind or role
	Reacts   bool   `json:"reacts"`   // by a listener or a pointer cursor
	Fragment bool   `json:"fragment"` // only a piece of a line of text
	Layout   bool   `json:"layout"`   // a table without headers that holds another
	Fields   int    `json:"fields"`   // how many fields it holds
	Hidden   bool   `json:"hidden"`
	Disabled bool   `json:"disabled"`
	Behind   bool   `json:"behind"` // a modal is in front of it
	Layer    int    `json:"layer"`  // 1 in a dialog, 2 in an open menu or list
	InView   bool   `json:"inView"` // on screen without scrolling
	Focused  bool   `json:"focused"`
	Invalid  string `json:"invalid"` // why the page calls its value wrong

	Field    FieldKind `json:"field"`
	Value    string    `json:"value"`
	Shown    string    `json:"shown"`   // what a custom list shows as chosen
	Checked  string    `json:"checked"` // true, false, mixed, or empty
	Selected bool      `json:"selected"`
	Expanded bool      `json:"expanded"`
	Branches bool      `json:"branches"` // it opens a further level of a menu, a tree or a cascade
	Suggests bool      `json:"suggests"` // it says that it has a list
	Multiple bool      `json:"multiple"`
	ReadOnly bool      `json:"readOnly"`
	Password bool      `json:"password"`
	Upright  bool      `json:"upright"` // a vertical slider
	// Type is what a field says that it is for, such as email, postal-code or folder.
	Type    string   `json:"type"`
	OneLine bool     `json:"oneLine"`
	Proxied bool     `json:"proxied"` // out of sight, and used through its label
	Options []Option `json:"options"`
	// Keyless is set for a text field that asks for no keyboard, as the page has its own way to fill it.
	Keyless bool `json:"keyless"`
	// Popup is the list or the calendar that it has open, while it has the focus.
	Popup ID `json:"popup"`
	// Formula is what a spreadsheet's cell works its Value out by. It ends in an ellipsis if only its beginning is known.
	Formula string `json:"-"`
	// Unwalked is set for a sheet, a range or a long document, of whose text a look has only a part or none.
	Unwalked bool `json:"-"`
	// Unlisted is set for a long list, of whose rows a look has only some, and Drawn for a pane whose content is only pixels.
	Unlisted bool `json:"-"`
	Drawn    bool `json:"-"`
	// DialCode is the country's code that a phone field keeps beside its text.
	DialCode string `json:"dialCode"`
	// Segments has year, month, day, hour, minute, second and period, as far as there is a box for them.
	Segments map[string]ID `json:"segments"`

	// Print and RowPrint are hashes of its own words and of its row's. An
	// action is held back if they changed since the node was chosen.
	Print    int64 `json:"print"`
	RowPrint int64 `json:"rowPrint"`
}

// A Line is a paragraph, a heading or a table's row, as it shows.
type Line struct {
	Text string `json:"text"`
	// At is when any of it was last put in or shown, in Unix milliseconds.
	At int64 `json:"at"`
	// Prose means that it is more than the names of controls, and Aside that it is in the navigation, the header or the footer.
	Prose bool `json:"prose"`
	Aside bool `json:"aside"`
	// Layer and Behind are as for a node.
	Layer  int  `json:"layer"`
	Behind bool `json:"behind"`
}

// A Detail is what only a read, a comparison or an exact condition needs to know of a node.
type Detail struct {
	// Text is all that it shows, and Stamp changes when that is written anew.
	Text  string `json:"text"`
	Stamp string `json:"stamp"`
	// Caption is the words that it begins with, if they stand for a value. Value is the text of
	// that value, and Holder the element that shows nothing else, if there is one.
	Caption string `json:"caption"`
	Value   string `json:"value"`
	// Marked is set when markup or a colon says that they are a caption. Values is the column under a header.
	Marked bool     `json:"marked"`
	Values []string `json:"values"`
	Holder ID       `json:"holder"`
	// Windowed is set in a list that draws only what is in view.
	Windowed bool `json:"windowed"`
	// Numbers holds scroll_top, scroll_left and files, as far as it has them.
	Numbers map[string]float64 `json:"numbers"`
}

// Contains reports whether other is n or lies inside it.
func (n *Node) Contains(other *Node) bool {
	return n.Order <= other.Order && other.Order < n.End
}

// Closest returns n or its nearest ancestor that passes the test, or nil.
func (n *Node) Closest(test func(*Node) bool) *Node {
	for ; n != nil; n = n.Parent {
		if test(n) {
			return n
		}
	}
	return nil
}

// Visible reports whether a person could see the node, after scrolling.
func (n *Node) Visible() bool { return n.Described && !n.Hidden }

// Editable reports whether text can be typed into the node.
func (n *Node) Editable() bool {
	return n.Field == TextField || n.Field == RichField || n.Field == EditorField
}

// Title is what a person would call the node; it may be empty.
func (n *Node) Title() string {
	switch {
	case len(n.Captions) > 0 && n.Name == "":
		return n.Captions[0]
	case n.Name != "":
		return n.Name
	case len(n.Labels) > 0 && n.Role != "table" && n.Role != "grid":
		return n.Labels[0]
	}
	return ""
}

// State is what the node holds, in the form of Snapshot.Values.
func (n *Node) State() string {
	if n.Field == ToggleField {
		return n.Checked
	}
	if n.Value == "" && n.Field == TextField && n.Role == "combobox" {
		return n.Shown
	}
	return n.Value
}

// Searches reports whether the node is a search box.
func (n *Node) Searches() bool {
	return n.Closest(func(up *Node) bool { return up.Role == "searchbox" || up.Role == "search" || up.Type == "search" }) != nil
}
