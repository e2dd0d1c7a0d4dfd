package parse

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
)

type argument int

const (
	targetArg argument = iota
	trueArg
	urlArg
	textArg
	keyArg
	scrollArg
	conditionArg
	pathArg
	sizeArg
	placeArg
)

// An opSpec is what the parser and the schema know of an operation.
type opSpec struct {
	arg   argument
	needs string   // the key that it cannot do without
	like  string   // an example of that key
	takes []string // its optional keys, besides commonKeys
	about string
}

var opSpecs = map[contract.Op]opSpec{
	contract.Goto:        {arg: urlArg, about: "Load a URL, absolute or relative to the current page."},
	contract.NewTab:      {arg: urlArg, about: "Open a URL in a new tab."},
	contract.Back:        {arg: trueArg, about: "Go back in the tab's history."},
	contract.Forward:     {arg: trueArg, about: "Go forward in the tab's history."},
	contract.Reload:      {arg: trueArg, about: "Load the page again."},
	contract.CloseTab:    {arg: trueArg, about: "Close the current tab."},
	contract.SwitchTab:   {arg: textArg, about: "Switch to the tab with this text in its title or URL."},
	contract.Click:       {about: "Click a control."},
	contract.DoubleClick: {about: "Double-click a control."},
	contract.RightClick:  {about: "Right-click a control."},
	contract.Hover:       {about: "Move the pointer onto a control."},
	contract.Fill:        {needs: "value", like: `value: Hello`, takes: []string{"append"}, about: "Set a field to `value`."},
	contract.Type:        {needs: "value", like: `value: Hello`, about: "Type `value` into a field, key by key."},
	contract.Select:      {needs: "value", like: "value: France", about: "Choose the options labelled `value`."},
	contract.Check:       {about: "Turn a checkbox, switch or radio button on."},
	contract.Uncheck:     {about: "Turn a checkbox or switch off."},
	contract.Press:       {arg: keyArg, takes: []string{"in"}, about: "Press a key, such as Enter or Control+A."},
	contract.Scroll:      {arg: scrollArg, takes: []string{"in", "by"}, about: "Scroll up, down, to the top or bottom, or until a target is in view."},
	contract.Drag:        {needs: "to", like: "to: Done", about: "Drag an element onto `to`."},
	contract.Upload:      {needs: "value", like: "value: files/photo.png", about: "Give the files in `value` to a file input, or to what opens the file chooser."},
	contract.Download:    {needs: "to", like: "to: downloads/", about: "Click a control and save the file that it offers at `to`."},
	contract.Read:        {needs: "as", like: "as: total", takes: []string{"all", "attribute", "pattern", "next", "max", "to"}, about: "Read a field, text, list or table into the output `as`."},
	contract.Wait:        {arg: conditionArg, about: "Wait until a condition holds."},
	contract.Screenshot:  {arg: pathArg, takes: []string{"full_page"}, about: "Save a picture of the page at this path."},
	contract.Export:      {arg: pathArg, about: "Save the page at this path, which ends in .pdf, .md or .html."},
	contract.Logs:        {arg: pathArg, about: "Save the page's logs at this path."},
	contract.Viewport:    {arg: sizeArg, about: "Resize the page, as in 1280x720."},
	contract.Achieve:     {arg: textArg, needs: "expect", like: "expect: {text: Saved}", about: "Reach a sub-goal, given in words, in goal mode."},
	contract.SwitchTo:    {arg: placeArg, about: "Go on in a page, in a program to launch, or in a window that is open."},
	contract.CloseWindow: {arg: trueArg, about: "Ask the program to close its frontmost window."},
}

var (
	commonKeys  = []string{"id", "if", "expect", "effect", "dialog", "timeout", "intent", "allow"}
	specialKeys = []string{"value", "append", "in", "to", "as", "all", "attribute", "pattern", "next", "max", "by", "full_page"}
	directions  = []string{"up", "down", "top", "bottom"}
)

func (s opSpec) allows(key string) bool {
	return key == s.needs || slices.Contains(s.takes, key) || slices.Contains(commonKeys, key)
}

func opKeys() []string {
	keys := make([]string, len(contract.Ops))
	for i, op := range contract.Ops {
		keys[i] = string(op)
	}
	return keys
}
