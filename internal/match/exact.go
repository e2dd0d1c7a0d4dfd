package match

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// NameOf is the one name that an exact target compares with. A caption is a guess, so it is none.
func NameOf(n *ui.Node) string {
	if n.Name == "" && len(n.Labels) > 0 {
		return n.Labels[0]
	}
	return n.Name
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// Identical reports whether two texts differ in nothing but their spacing, which a screen does not keep.
func Identical(a, b string) bool { return squeezed(a) == squeezed(b) }

// Untie is BreakTies for a target. An exact one keeps its ties, with those that can be used first.
func Untie(nodes []*ui.Node, s Spec, filled *ui.Node) []*ui.Node {
	switch t := s.Target; {
	case !t.Exact && s.Use == Anything && wordsIn(t) == "":
		return BreakTies(outermost(nodes), s.Use, filled)
	case !t.Exact:
		return BreakTies(nodes, s.Use, filled)
	case len(nodes) > 1 && t.Otherwise != "" && t.Name == "":
		return nil // its keys only narrow the choice by meaning
	}
	front := slices.DeleteFunc(slices.Clone(nodes), func(n *ui.Node) bool { return n.Behind })
	return append(front, slices.DeleteFunc(slices.Clone(nodes), func(n *ui.Node) bool { return !n.Behind })...)
}

// place judges the keys that compare an address or a title to the letter, and the tabs.
func (j judge) place(c contract.Condition) (string, bool) {
	if c.Tabs != nil {
		if j.snap.Tabs != *c.Tabs {
			return fmt.Sprintf("there are %d", j.snap.Tabs), false
		}
		j.cite("tabs")
	}
	if c.Exact && ((c.URL != nil && j.snap.URL != *c.URL) || (c.Title != nil && !Identical(j.snap.Title, *c.Title))) {
		return "", false
	}
	if c.URLPath == nil && c.URLUnder == nil && c.URLQuery == nil {
		return "", true
	}
	address, err := url.Parse(j.snap.URL)
	if err != nil {
		return "", false
	}
	j.cite("url", j.snap.URL)
	paths := []string{address.EscapedPath()}
	if !strings.Contains(strings.ToLower(paths[0]), "%2f") { // decoded, that would pass for a separator
		paths = append(paths, address.Path)
	}
	below := func(path string) bool {
		rest, ok := strings.CutPrefix(path, strings.TrimSuffix(*c.URLUnder, "/")+"/")
		return ok && rest != ""
	}
	if (c.URLPath != nil && !slices.Contains(paths, *c.URLPath)) || (c.URLUnder != nil && !slices.ContainsFunc(paths, below)) {
		return "", false
	}
	for name, wanted := range c.URLQuery {
		values := address.Query()[name]
		if len(values) != 1 {
			return "", false
		}
		// Some sites encode a search twice.
		if again, err := url.PathUnescape(values[0]); values[0] != wanted && (err != nil || again != wanted) {
			return "", false
		}
	}
	return "", true
}

// wholeText judges an exact `text`.
func (j judge) wholeText(c contract.Condition) (string, bool) {
	found := j.find(*c.In, Anything)
	if len(found) != 1 {
		return fmt.Sprintf("%s matches %d elements", c.In, len(found)), false
	}
	n, detail := found[0], found[0].Detail
	if detail == nil {
		detail = &ui.Detail{Text: NameOf(n)}
	}
	if !Identical(detail.Text, *c.Text) {
		return fmt.Sprintf("it says %q", squeezed(detail.Text)), false
	}
	j.cite(n.ID, detail.Stamp)
	// An element is often empty only until it is filled.
	j.verdict.Negative = j.verdict.Negative || squeezed(*c.Text) == ""
	return "", true
}
