package contract

import (
	"strconv"
	"strings"
)

// A Place is where a task works. One of URL, Launch and Window is set.
type Place struct {
	URL string `json:"url,omitempty"`
	// Launch is a program and its arguments.
	Launch []string `json:"launch,omitempty"`
	// Window is text in the title of a window that is open, and Process the id of its process, if that is given.
	Window  string `json:"window,omitempty"`
	Process int    `json:"process,omitempty"`
}

// OnDesktop reports whether the place is a program's window.
func (p *Place) OnDesktop() bool { return p != nil && p.URL == "" }

// String returns the place as a caller could write it.
func (p Place) String() string {
	var keys pairs
	keys.add("url", optional(p.URL))
	keys.add("launch", flowList(p.Launch))
	keys.add("window", optional(p.Window))
	if p.Process != 0 {
		keys.add("process", strconv.Itoa(p.Process))
	}
	return keys.flow()
}

// Expand returns a copy of the place with every {{name}} replaced.
// The error is a [*MissingInput].
func (p Place) Expand(lookup Lookup) (Place, error) {
	x := expander{lookup: lookup}
	p = x.place(p)
	return p, x.err
}

func (x *expander) place(p Place) Place {
	p.URL, p.Window = x.address(p.URL), x.words(p.Window)
	if len(p.Launch) > 0 {
		p.Launch = append([]string{x.words(p.Launch[0])}, mapped(p.Launch[1:], x.text)...)
	}
	return p
}

// Places lists the contract's desktop start, and where its steps switch to.
func (c *Contract) Places() (places []Place) {
	if c.Desktop != nil {
		places = append(places, *c.Desktop)
	}
	for _, s := range c.Steps {
		if s.Place != nil {
			places = append(places, *s.Place)
		}
	}
	return places
}

// ProgramURL is what stands for the address of a program's windows: app://name.
func ProgramURL(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	return "app://" + strings.TrimSuffix(strings.ToLower(name), ".exe")
}

var placeShape = shape{
	what: "a map such as {url: https://example.com}, {launch: [program, argument]} or {window: title}",
	keys: []string{"url", "launch", "window", "process"},
	hints: synonyms(map[string]string{
		"launch": "program app application command exec run open", "window": "title", "process": "pid process_id",
		"the arguments follow the program, as in `launch: [gedit, notes.txt]`": "args arguments argv",
	}),
}

func (r *reader) place(v value) *Place {
	p, given := &Place{}, 0
	fields, clean := r.fields(v, placeShape)
	for _, f := range fields {
		given++
		switch f.key {
		case "url":
			p.URL = r.url(f, UseStart, false)
		case "launch":
			p.Launch = r.command(f)
		case "window":
			p.Window, _ = r.template(f, "text in the window's title")
		case "process":
			if p.Process, given = r.number(f, 1), given-1; !v.has("window") {
				r.fail(f, "`process` narrows `window`; add that, or remove it")
			}
		}
	}
	if clean && given != 1 {
		r.fail(v, "give exactly one of `url`, `launch` and `window`")
	}
	return p
}

func (r *reader) command(v value) (argv []string) {
	if v.kind == scalarNode && strings.ContainsAny(strings.TrimSpace(placeholder.ReplaceAllString(v.text, "x")), " \t\n") {
		r.fail(v, "`launch` takes a list, never a shell line; write it as [program, argument, …]")
		return nil
	}
	for i, item := range v.list() {
		var text string
		if i == 0 {
			text, _ = r.template(item, "a program's name or path")
			r.note(item, UseProgram, text)
		} else {
			text, _ = r.text(item)
			r.checkNames(item, text)
		}
		argv = append(argv, text)
	}
	if argv == nil {
		r.fail(v, "the list is empty; name a program, as in [gedit, notes.txt]")
	}
	return argv
}

// start reads a URL, or a place.
func (r *reader) start(c *Contract, v value) {
	if v.kind != mapNode {
		c.Start = r.url(v, UseStart, c.Session != "")
	} else if p := r.place(v); p.OnDesktop() {
		c.Desktop = p
	} else {
		c.Start = p.URL
	}
}

func placeSchema() object {
	o := closed(object{
		"url":     about("A page to work on.", ref("url")),
		"launch":  about("A program to start, and its arguments.", oneOrList(ref("text"), 1)),
		"window":  about("Text in the title of a window that is open.", ref("words")),
		"process": about("The id of that window's process.", integer(1)),
	})
	o["dependentRequired"] = object{"process": []string{"window"}}
	return with(o, "oneOf", eachRequired("url", "launch", "window"))
}
