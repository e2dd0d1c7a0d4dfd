package parse

import (
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/suggest"
)

var placeShape = source.Shape{
	What: "a map such as {url: https://example.com}, {launch: [program, argument]} or {window: title}",
	Keys: []string{"url", "launch", "window", "process"},
	Hints: suggest.Synonyms(map[string]string{
		"launch": "program app application command exec run open", "window": "title", "process": "pid process_id",
		"the arguments follow the program, as in `launch: [gedit, notes.txt]`": "args arguments argv",
	}),
}

func readPlace(r *source.Reader, v source.Value) *contract.Place {
	p, given := &contract.Place{}, 0
	fields, clean := r.Fields(v, placeShape)
	for _, f := range fields {
		given++
		switch f.Key {
		case "url":
			p.URL = r.URL(f, contract.UseStart, false)
		case "launch":
			p.Launch = readCommand(r, f)
		case "window":
			p.Window, _ = r.Template(f, "text in the window's title")
		case "process":
			if p.Process, given = r.Number(f, 1), given-1; !v.Has("window") {
				r.Fail(f, "`process` narrows `window`; add that, or remove it")
			}
		}
	}
	if clean && given != 1 {
		r.Fail(v, "give exactly one of `url`, `launch` and `window`")
	}
	return p
}

func readCommand(r *source.Reader, v source.Value) (argv []string) {
	if v.Kind == source.ScalarNode && strings.ContainsAny(strings.TrimSpace(contract.Placeholder.ReplaceAllString(v.Text, "x")), " \t\n") {
		r.Fail(v, "`launch` takes a list, never a shell line; write it as [program, argument, …]")
		return nil
	}
	for i, item := range v.List() {
		var text string
		if i == 0 {
			text, _ = r.Template(item, "a program's name or path")
			r.Note(item, contract.UseProgram, text)
		} else {
			text, _ = r.Text(item)
			r.CheckNames(item, text)
		}
		argv = append(argv, text)
	}
	if argv == nil {
		r.Fail(v, "the list is empty; name a program, as in [gedit, notes.txt]")
	}
	return argv
}

// readStart reads a URL, or a place.
func readStart(r *source.Reader, c *contract.Contract, v source.Value) {
	if v.Kind != source.MapNode {
		c.Start = r.URL(v, contract.UseStart, c.Session != "" || isIncluded(r))
	} else if p := readPlace(r, v); p.OnDesktop() {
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
