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
