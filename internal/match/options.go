package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/ui"
)

var (
	// These are matched on folded text, whose wide brackets are plain ones.
	lastGloss  = regexp.MustCompile(`\s*(\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|<[^<>]*@[^<>]*>|[·•] ?\d+)$`)
	firstGloss = regexp.MustCompile(`^(\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|[-| ]+ )\s*`)
	quoted     = regexp.MustCompile(`^(.*?)\s*["'«„「](.+)["'»」]\s*(.*)$`)
	// picture is what a drawn icon or avatar leaves in a text: no letters, or initials.
	picture = regexp.MustCompile(`^(\PL*|\p{Lu}{1,2})$`)
)

// optionFit is how well an option's label fits a value. Holding the value's words is no fit: Admin is not Super Admin.
func optionFit(label, value string) Fit {
	if fit := fitOf(label, value, false); fit == Exact || fit == Folded {
		return fit
	}
	if sameLessGloss(label, value) {
		return Glossed
	}
	// A list that takes new values offers `Create "Anchovies"`.
	if parts := quoted.FindStringSubmatch(Fold(label)); parts != nil && Same(parts[2], value) && lexicon.Creation.In(parts[1]+" "+parts[3]) {
		return Words
	}
	return 0
}

func sameLessGloss(label, value string) bool {
	for label = Fold(label); ; {
		if Same(label, value) || Same(firstGloss.ReplaceAllString(label, ""), value) {
			return true
		}
		shorter := lastGloss.ReplaceAllString(label, "")
		if shorter == label {
			return false
		}
		label = shorter
	}
}

// takesAsOption reports whether the rules for options apply to a node.
func (s Spec) takesAsOption(n *ui.Node) bool {
	return s.Use == Choosing || (n.Role == "option" && (s.Use == Clicking || s.Use == Checking))
}

// leads reports whether an option begins with the value, so that the rest can be a gloss. An address
// names one person wherever it stands.
func leads(option *ui.Node, value string) bool {
	begins := func(text string) bool {
		first, rest, _ := strings.Cut(text, " ")
		return startsWith(text, value) || (picture.MatchString(first) && startsWith(rest, value))
	}
	return strings.Contains(value, "@") || begins(option.Name) ||
		slices.ContainsFunc(option.Labels, func(label string) bool { return label != option.Piece && begins(label) })
}

func startsWith(text, start string) bool {
	words, _ := bare(firstGloss.ReplaceAllString(Fold(text), ""))
	first, _ := bare(start)
	return strings.HasPrefix(words, first)
}

// Options returns those of a native list that a value names best, by their index.
func Options(list *ui.Node, value string) ([]int, Fit) {
	labels := make([]string, len(list.Options))
	for i, option := range list.Options {
		labels[i] = option.Label
	}
	fits, fit := Among(labels, value)
	// An option's code is as exact as its label, and tells two of one label apart.
	if code := slices.IndexFunc(list.Options, func(o ui.Option) bool { return o.Value == value }); code >= 0 && (fit == 0 || fit > Folded) {
		return []int{code}, Exact
	}
	if fit == 0 { // Weekly, in a list called Backup, is "Weekly backup"
		if fits, fit = Among(labels, value+" "+strings.TrimRight(list.Title(), " *:")); fit != 0 {
			fit = max(fit, Glossed)
		}
	}
	return fits, fit
}

// Among returns the options that a value names best, by their index among the labels.
func Among(labels []string, value string) (found []int, best Fit) {
	for i, label := range labels {
		switch fit := optionFit(label, value); {
		case fit == 0:
		case fit == best:
			found = append(found, i)
		case better(best, fit) == fit:
			found, best = []int{i}, fit
		}
	}
	return found, best
}
