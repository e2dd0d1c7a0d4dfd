package ui

// A Fold is a kind of thing that holds controls until it is opened.
type Fold string

// The kinds of fold.
const (
	Menu    Fold = "menu"
	Section Fold = "section"
	Tabbed  Fold = "tab"
	View    Fold = "view" // one of a page's modes
)

// Hints are what a person would notice when a control is not simply there. A surface gives those that it can.
type Hints struct {
	// Opener is what shows this hidden node: by a click, or with Hover by the pointer alone. Words are the node's own text.
	Opener ID     `json:"opener"`
	Hover  bool   `json:"hover"`
	Words  string `json:"words"`
	// Opens is what a click on this control would open.
	Opens Fold `json:"opens"`
	// Obstacle is the text of the layer that is in the way, on that layer's node. Cover is the layer over this control.
	Obstacle string `json:"obstacle"`
	Cover    ID     `json:"cover"`
	// Wordless means that it shows no words.
	Wordless bool `json:"wordless"`
	// InBar is set for one of a few controls that are drawn as one bar.
	InBar bool `json:"inBar"`
	// Headed is set for a table with column headers.
	Headed bool `json:"headed"`
	// Beside is the name of the one button that goes with this field.
	Beside string `json:"beside"`
	// Sends is equal for buttons that add the same to their form.
	Sends string `json:"sends"`
}
