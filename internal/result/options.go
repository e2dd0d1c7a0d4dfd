package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// ranked lists a native list's options by their index: those that are tied, or else all that can be chosen, the likest first.
func ranked(offer *stop.Options) (among []int) {
	if len(offer.Tied) > 1 {
		return offer.Tied
	}
	likeness := map[int]float64{}
	for i, option := range offer.List.Options {
		if option.Disabled || option.Label == "" {
			continue
		}
		var initials strings.Builder
		for _, word := range lexicon.Split(option.Label) {
			initials.WriteRune([]rune(word.Text)[0])
		}
		among = append(among, i)
		for _, text := range []string{option.Label, option.Value, initials.String()} {
			likeness[i] = max(likeness[i], match.Likeness(text, offer.Wanted))
		}
	}
	slices.SortStableFunc(among, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
	return among
}

// addOptions offers the likest options of a native list, and names the others, since the right one may look nothing like the value.
func (t Task) addOptions(d *Digest, offer *stop.Options) {
	options := offer.List.Options
	for i, at := range ranked(offer) {
		option, text := options[at], options[at].Label
		if d.options = append(d.options, t.clip(text, 60)); i >= mostTied {
			continue
		}
		if slices.ContainsFunc(options, func(other ui.Option) bool { return other.Label == text && other.Value != option.Value }) {
			text = option.Value
		}
		d.candidates = append(d.candidates, api.Candidate{
			Ref: match.RefOf(option.Label + "\n" + option.Value), Role: "option", Name: t.clip(option.Label, 80),
			Context: t.clip(cmp.Or(option.Group, offer.List.Title()), 60), Target: contract.Target{Text: t.Plan.Secrets.Mask(text)},
		})
	}
	d.slot = offer.Slot
}

// addEntries is addOptions' list for one that the page draws, and that is open.
func (t Task) addEntries(d *Digest, snap *ui.Snapshot, sought *stop.Sought) {
	if sought.Use != match.Choosing || len(sought.Rivals) > 0 {
		return
	}
	for _, n := range nearest(snap, sought) {
		if label := t.clip(n.Title(), 60); label != "" && !n.Disabled && !n.Behind {
			d.options = append(d.options, label)
		}
	}
}

// lacking returns the first of a step's values that a native list has no option for. A list with hardly any may be yet to be filled.
func lacking(list *ui.Node, values []string) string {
	if list.Field != ui.SelectField || len(list.Options) < 2 {
		return ""
	}
	for _, value := range values {
		if fits, _ := match.Options(list, value); len(fits) == 0 {
			return value
		}
	}
	return ""
}
