package result

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// pathWord needs no escaping in a selector.
var pathWord = regexp.MustCompile(`[A-Za-z]{3,}`)

const mostPathWords = 6

// lostPath is the path of an address that a stop is about because the server does not know it.
func (t Task) lostPath(s *stop.Stop) string {
	if s.Reason != api.NavigationFailed {
		return ""
	}
	load := t.Driver.Load()
	address, err := url.Parse(load.URL)
	if err != nil || load.Status != http.StatusNotFound {
		return ""
	}
	return address.Path
}

// askLinks asks for the links that share a word with a path, those in closed menus too.
func askLinks(q *ui.Query, path string) {
	for _, word := range pathWord.FindAllString(path, mostPathWords) {
		q.CSS = append(q.CSS, fmt.Sprintf(`a[href*=%q i]`, word))
	}
}

// addLikeLinks tells of the page's links whose addresses are most like one that was not found.
func (t Task) addLikeLinks(d *Digest, snap *ui.Snapshot, path string) {
	if path == "" {
		return
	}
	links := slices.DeleteFunc(slices.Clone(snap.Nodes), func(n *ui.Node) bool {
		address, err := url.Parse(n.Href)
		return len(n.Selectors) == 0 || err != nil || address.Path == path || policy.Origin(n.Href) != policy.Origin(snap.URL)
	})
	slices.SortStableFunc(links, func(a, b *ui.Node) int {
		return cmp.Compare(match.Likeness(pathOf(b.Href), path), match.Likeness(pathOf(a.Href), path))
	})
	for _, n := range links {
		if line := t.Driver.Writer().Name(n) + " to " + t.clip(pathOf(n.Href), 80); !slices.Contains(d.nearest, line) {
			d.nearest = append(d.nearest, line)
		}
	}
}
