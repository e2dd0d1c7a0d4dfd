package contract

import (
	"slices"
	"time"
)

// Ops lists the operations.
var Ops = []Op{
	Goto, NewTab, Back, Forward, Reload, CloseTab, SwitchTab, Click, DoubleClick, RightClick, Hover,
	Fill, Type, Select, Check, Uncheck, Press, Scroll, Drag, Upload, Download, Read, Wait,
	Screenshot, Export, Logs, Viewport, Achieve, SwitchTo, CloseWindow,
}

// Effects lists the effects.
var Effects = []Effect{None, Local, Submit, Send, Publish, Pay, Delete, Overwrite, Account}

// Limit is the step's time for finding its control, and again for its expect.
func (s Step) Limit() time.Duration {
	if s.Timeout > 0 {
		return s.Timeout
	}
	return DefaultTimeout
}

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

var opSpecs = map[Op]opSpec{
	Goto:        {arg: urlArg, about: "Load a URL, absolute or relative to the current page."},
	NewTab:      {arg: urlArg, about: "Open a URL in a new tab."},
	Back:        {arg: trueArg, about: "Go back in the tab's history."},
	Forward:     {arg: trueArg, about: "Go forward in the tab's history."},
	Reload:      {arg: trueArg, about: "Load the page again."},
	CloseTab:    {arg: trueArg, about: "Close the current tab."},
	SwitchTab:   {arg: textArg, about: "Switch to the tab with this text in its title or URL."},
	Click:       {about: "Click a control."},
	DoubleClick: {about: "Double-click a control."},
	RightClick:  {about: "Right-click a control."},
	Hover:       {about: "Move the pointer onto a control."},
	Fill:        {needs: "value", like: `value: Hello`, takes: []string{"append"}, about: "Set a field to `value`."},
	Type:        {needs: "value", like: `value: Hello`, about: "Type `value` into a field, key by key."},
	Select:      {needs: "value", like: "value: France", about: "Choose the options labelled `value`."},
	Check:       {about: "Turn a checkbox, switch or radio button on."},
	Uncheck:     {about: "Turn a checkbox or switch off."},
	Press:       {arg: keyArg, takes: []string{"in"}, about: "Press a key, such as Enter or Control+A."},
	Scroll:      {arg: scrollArg, takes: []string{"in", "by"}, about: "Scroll up, down, to the top or bottom, or until a target is in view."},
	Drag:        {needs: "to", like: "to: Done", about: "Drag an element onto `to`."},
	Upload:      {needs: "value", like: "value: files/photo.png", about: "Give the files in `value` to a file input, or to what opens the file chooser."},
	Download:    {needs: "to", like: "to: downloads/", about: "Click a control and save the file that it offers at `to`."},
	Read:        {needs: "as", like: "as: total", takes: []string{"all"}, about: "Read a field, text, list or table into the output `as`."},
	Wait:        {arg: conditionArg, about: "Wait until a condition holds."},
	Screenshot:  {arg: pathArg, about: "Save a picture of the page at this path."},
	Export:      {arg: pathArg, about: "Save the page at this path, which ends in .pdf, .md or .html."},
	Logs:        {arg: pathArg, about: "Save the page's logs at this path."},
	Viewport:    {arg: sizeArg, about: "Resize the page, as in 1280x720."},
	Achieve:     {arg: textArg, needs: "expect", like: "expect: {text: Saved}", about: "Reach a sub-goal, given in words, in goal mode."},
	SwitchTo:    {arg: placeArg, about: "Go on in a page, in a program to launch, or in a window that is open."},
	CloseWindow: {arg: trueArg, about: "Ask the program to close its frontmost window."},
}

var (
	commonKeys  = []string{"id", "if", "expect", "effect", "dialog", "timeout", "intent", "allow"}
	specialKeys = []string{"value", "append", "in", "to", "as", "all", "by"}
	directions  = []string{"up", "down", "top", "bottom"}
)

func isOp(key string) bool {
	_, ok := opSpecs[Op(key)]
	return ok
}

func (s opSpec) allows(key string) bool {
	return key == s.needs || slices.Contains(s.takes, key) || slices.Contains(commonKeys, key)
}

func opKeys() []string {
	keys := make([]string, len(Ops))
	for i, op := range Ops {
		keys[i] = string(op)
	}
	return keys
}
