package record

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

func allLines(seen *look) (lines []string) {
	for _, frame := range slices.Sorted(maps.Keys(seen.lines)) {
		lines = append(lines, seen.lines[frame]...)
	}
	return lines
}

// A change is the difference that one step made.
type change struct {
	*Recorder
	d             *draft
	before, after []string
	// since is the steps from the last effect up to this one.
	since []*draft
}

func (r *Recorder) changeOf(ctx context.Context, d *draft, since []*draft) change {
	c := change{Recorder: r, d: d, before: allLines(d.before), after: allLines(d.after), since: since}
	// A step in a frame may have come before any look at the page around it, whose text is then not new.
	if _, seen := d.before.lines[""]; !seen && d.before.Document == d.after.Document {
		c.before = append(c.before, d.after.lines[""]...)
	}
	if d.shownAfter != nil {
		c.before, c.after = r.drawnLines(ctx, d.shownBefore), r.drawnLines(ctx, d.shownAfter)
	}
	return c
}

func (c change) shown(template string) contract.Condition {
	if c.d.shownAfter != nil {
		return contract.Condition{See: &template}
	}
	return contract.Condition{Text: &template}
}

func (c change) among(lines []string, template string) bool {
	text := c.literal(template)
	return slices.ContainsFunc(lines, func(line string) bool { return match.Contains(line, text) })
}

const longestProof = 100

// fresh returns the steady part of the first text that was not on show before, and passes the test.
func (c change) fresh(texts []string, test func(template string) bool) []contract.Condition {
	for _, text := range texts {
		if template := c.steady(text); template != "" && len(template) <= longestProof && !c.among(c.before, template) && (test == nil || test(template)) {
			return []contract.Condition{c.shown(template)}
		}
	}
	return nil
}

// arrival is what shows that the step led to another page. It uses no wording, which may change.
func (c change) arrival() []contract.Condition {
	if path := c.steadyPath(c.d.after.URL, c.d.before.URL); path != "" {
		return []contract.Condition{{URL: &path}}
	}
	return nil
}

var underWay = regexp.MustCompile(`(?i)(…|\.\.\.)$|^(loading|saving|sending|please wait)\b`)

// proof is what shows that the step did its work, the strongest that there is.
func (c change) proof() []contract.Condition {
	alerts := slices.DeleteFunc(slices.Clone(c.d.alerts), underWay.MatchString)
	slices.Reverse(alerts)
	proof := c.fresh(alerts, nil)
	if proof == nil || !reference.MatchString(proof[0].String()) {
		proof = append(proof, c.echo()...)
	}
	moved := c.arrival()
	if moved == nil && proof != nil {
		moved = c.otherPage() // a form that is refused may repeat what was entered too
	}
	if proof = slices.Concat(proof, c.departure(), moved); proof != nil {
		return proof
	}
	var headings []string
	for _, n := range c.d.after.Nodes {
		if n.Role == "heading" && n.Visible() && c.d.shownAfter == nil {
			headings = append(headings, n.Title())
		}
	}
	for _, next := range []func() []contract.Condition{
		c.newTitle,
		func() []contract.Condition { return c.fresh(headings, nil) },
		func() []contract.Condition {
			return c.fresh(slices.DeleteFunc(slices.Clone(c.after), underWay.MatchString), nil)
		},
		c.again,
		c.closing,
	} {
		if proof = next(); proof != nil {
			break
		}
	}
	return proof
}

// echo is a new line that repeats what was entered.
func (c change) echo() []contract.Condition {
	// The shortest has the least of other data in it.
	lines := slices.SortedStableFunc(slices.Values(c.after), func(a, b string) int { return len(a) - len(b) })
	for _, op := range []contract.Op{contract.Fill, contract.Upload, contract.Select} {
		for _, d := range c.since {
			if d.input == nil || d.step.Op != op {
				continue
			}
			if found := c.fresh(lines, func(template string) bool { return strings.Contains(template, d.input.reference()) }); found != nil {
				return found
			}
		}
	}
	return nil
}

// departure is the row that was acted on, if it has gone from its list.
func (c change) departure() []contract.Condition {
	for _, d := range slices.Backward(c.since) {
		control := d.controls["target"]
		if control == nil || !control.WholeRow || pathOf(d.before.URL) != pathOf(c.d.after.URL) || d.node.Seen {
			continue
		}
		row := *control.Target.Within
		there := func(lines []string) bool {
			return slices.ContainsFunc(lines, func(line string) bool { return match.Same(line, c.literal(row.Text)) })
		}
		if there(allLines(d.before)) && !there(c.after) && !slices.ContainsFunc(c.d.after.Nodes, func(n *ui.Node) bool { return match.Same(n.Name, c.literal(row.Text)) }) {
			return []contract.Condition{{Absent: &row}}
		}
	}
	return nil
}

var titleParts = regexp.MustCompile(`\s+[-–—·|:»]\s+`)

func (c change) newTitle() []contract.Condition {
	for _, part := range titleParts.Split(c.d.after.Title, -1) {
		if template := c.steady(part); template != "" && !match.Contains(c.d.before.Title, c.literal(template)) {
			return []contract.Condition{{Title: &template}}
		}
	}
	return nil
}

// again is a text that was there before, and has been written once more. The loop accepts only new evidence of it.
func (c change) again() []contract.Condition {
	count := func(lines []string, line string) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(other string) bool { return other != line }))
	}
	for _, line := range c.after {
		rewritten := slices.Contains(c.d.alerts, line) && c.d.after.Document != c.d.before.Document
		if template := c.steady(line); template != "" && len(template) <= longestProof && (rewritten || count(c.after, line) > count(c.before, line)) {
			return []contract.Condition{c.shown(template)}
		}
	}
	return c.leaving()
}

// otherPage tells the next page by its title if it can, as an absence has to wait for the page to settle.
func (c change) otherPage() []contract.Condition {
	if pathOf(c.d.before.URL) == pathOf(c.d.after.URL) {
		return nil
	}
	var plain, entered []string
	for _, part := range titleParts.Split(c.d.after.Title, -1) {
		if template := c.steady(part); template == part {
			plain = append(plain, template)
		}
	}
	for _, d := range c.since {
		if d.input != nil && strings.Contains(c.templated(c.d.after.Title), d.input.reference()) {
			entered = append(entered, d.input.reference())
		}
	}
	for _, template := range append(plain, entered...) {
		if template != "" && !match.Contains(c.d.before.Title, c.literal(template)) {
			return []contract.Condition{{Title: &template}}
		}
	}
	return c.leaving()
}

// leaving is what shows that the step's page was left, for one whose next page has data for an address.
func (c change) leaving() []contract.Condition {
	if left := c.steadyPath(c.d.before.URL, c.d.after.URL); left != "" {
		return []contract.Condition{{Not: &contract.Condition{URL: &left}}}
	}
	return nil
}

// closing is all that a dialog leaves to tell by, when it goes without a word.
func (c change) closing() []contract.Condition {
	if target := cmp.Or(c.d.step.Target, c.d.step.In); target != nil && c.d.closes() {
		return []contract.Condition{{Absent: target}}
	}
	return nil
}

// pathOf is an address's path, with the route that follows a #.
func pathOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if route, _, _ := strings.Cut(u.Fragment, "?"); strings.HasPrefix(route, "/") {
		return u.Path + "#" + route
	}
	return u.Path
}

var plainSegment = regexp.MustCompile(`^[\pL_.#-]{1,24}$`)

// steadyPath returns the last stretch of an address's path that no data has a part in, and that the old address lacks.
func (r *draftContract) steadyPath(address, old string) string {
	data := r.data()
	segments, end := strings.Split(pathOf(address), "/"), -1
	for i := len(segments) - 1; i >= 0; i-- {
		slug := strings.Map(slugRune, segments[i])
		steady := plainSegment.MatchString(segments[i]) && !r.private(segments[i]) && !slices.ContainsFunc(data, func(value string) bool {
			return slug != "" && (strings.Contains(slug, value) || strings.Contains(value, slug))
		})
		if steady && end < 0 {
			end = i + 1
		}
		if steady || end < 0 {
			continue
		}
		if stretch := "/" + strings.Join(segments[i+1:end], "/"); !strings.Contains(old, stretch) {
			return stretch
		}
		end = -1
	}
	return ""
}

// data lists what differs from one replay to the next, as it might appear in an address: inputs, and the names of rows.
func (r *draftContract) data() (slugs []string) {
	for _, in := range r.inputs {
		slugs = append(slugs, in.value)
	}
	for _, d := range r.drafts {
		if t := d.step.Target; t != nil && t.Within != nil {
			slugs = append(slugs, t.Within.Text)
		}
	}
	for i, text := range slugs {
		slugs[i] = strings.Map(slugRune, text)
	}
	return slices.DeleteFunc(slugs, func(slug string) bool { return len(slug) < 2 })
}

func slugRune(r rune) rune {
	if strings.ContainsRune(" _.-#@", r) {
		return -1
	}
	return []rune(strings.ToLower(string(r)))[0]
}
