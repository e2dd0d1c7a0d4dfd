package roster

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/progress"
)

// How says how a view was come by, which bounds what it can show.
type How int

// The ways.
const (
	Again    How = iota // it may show any item
	Turned              // it is a page that has not been seen, in the last one's place
	Extended            // it is the last view, scrolled or grown into what has not been seen
)

// A Finding is which item each sight of a view is.
type Finding struct {
	// Items has nil for one that is new.
	Items []*Item

	roster   *Roster
	sights   []Sight
	how      How
	claimed  map[*Item]bool
	wasShown map[*Item]int
	unstable []string
	// otherPage is set if the view has, unchanged, an item that the last did not.
	otherPage bool
}

// New counts the sights that are no known item, and those of them that are wanted.
func (f *Finding) New() (all, wanted int) {
	for i, item := range f.Items {
		if item == nil {
			if all++; f.sights[i].Wanted {
				wanted++
			}
		}
	}
	return all, wanted
}

// Identify changes nothing. Wrote says that the loop has changed something, so that items may have moved between pages.
func (r *Roster) Identify(sights []Sight, how How, wrote bool) *Finding {
	f := &Finding{
		Items: make([]*Item, len(sights)), roster: r, sights: sights, how: how,
		claimed: map[*Item]bool{}, wasShown: map[*Item]int{}, unstable: slices.Clip(r.Slots.Unstable),
	}
	for i, item := range r.view {
		f.wasShown[item] = i + 1
	}
	f.inPlace()
	// From the surest evidence to the least, each over the whole view.
	f.apply(func(i int) *Item { return f.unchanged(i, true, wrote) })
	f.apply(func(i int) *Item { return f.unchanged(i, false, wrote) })
	f.otherPage = how == Again && slices.ContainsFunc(f.Items, func(item *Item) bool { return item != nil && f.wasShown[item] == 0 })
	f.apply(func(i int) *Item { return f.byWords(i, true) })
	f.apply(func(i int) *Item { return f.byWords(i, false) })
	f.byNames()
	f.apply(f.byKeys)
	f.apply(f.amongNamesakes)
	f.apply(f.byTyped)
	return f
}

func (f *Finding) apply(rule func(i int) *Item) {
	for i := range f.sights {
		if f.Items[i] == nil {
			f.claim(i, rule(i))
		}
	}
}

// stayed reports whether an item that no step has touched was in the last view, and this one may be of the same page.
func (f *Finding) stayed(item *Item) bool {
	return f.wasShown[item] > 0 && !item.Unseen && !f.otherPage
}

func (f *Finding) claim(i int, item *Item) {
	if item != nil {
		f.Items[i], f.claimed[item] = item, true
	}
}

// free reports whether the view could show an item in another form than the one that is known.
func (f *Finding) free(item *Item) bool {
	return item != nil && !f.claimed[item] && (f.how == Again || item.Unseen || (f.how == Extended && f.wasShown[item] > 0))
}

// isKey reports whether no two items have had one value in a slot, and it has not been seen to change by itself.
func (f *Finding) isKey(slot string) bool {
	return !f.roster.shared[slot] && !slices.Contains(f.unstable, slot)
}

// inPlace knows the item that was just acted on by everything round it being as it was.
func (f *Finding) inPlace() {
	r := f.roster
	at := f.wasShown[r.acted] - 1
	if r.acted == nil || f.how != Again || at < 0 || len(f.sights) != len(r.view) {
		return
	}
	for i, item := range r.view {
		if i != at && (item == nil || r.words(item.Traits) != r.words(f.sights[i].Traits)) {
			return
		}
	}
	sight := f.sights[at]
	agree, differ, _ := f.weigh(sight, r.acted)
	// One that is still in its own place has not come into this one, though both may now say "Removed".
	elsewhere := func(other *Item) bool { return other != nil && (other == r.acted || f.wasShown[other] == 0) }
	known := slices.ContainsFunc(r.byWords[r.words(sight.Traits)], elsewhere) || slices.ContainsFunc(sight.Traits, func(t progress.Trait) bool {
		other := r.byTrait[t]
		return other != r.acted && elsewhere(other) && f.isKey(t.Slot)
	})
	// The last place is also where the next item comes when one leaves.
	last := at == len(r.view)-1 && (!r.stays || known)
	if !last && (!known || differ == 0) && (agree > 0 || differ < leadLink+leadText) {
		f.claim(at, r.acted)
	}
}

// unchanged finds an item that is just as it was; with inItsPlace, only where it was.
func (f *Finding) unchanged(i int, inItsPlace, wrote bool) *Item {
	sight := f.sights[i]
	for _, item := range f.roster.byWords[f.roster.words(sight.Traits)] {
		if f.claimed[item] || !slices.Equal(item.Traits, sight.Traits) || (inItsPlace && f.wasShown[item] != i+1) {
			continue
		}
		// On a page that has not been seen, one that has nothing of its own to show is a twin.
		if wrote || (f.free(item) && !item.Unseen) || f.how == Again || slices.ContainsFunc(sight.Traits, f.identifies) {
			return item
		}
	}
	return nil
}

func (f *Finding) identifies(t progress.Trait) bool {
	header, isText := strings.CutPrefix(t.Slot, TextSlot)
	return f.isKey(t.Slot) && (!isText || Names(header, t.Value))
}

// byWords finds the one item that says the same, whose links and ids then turn out not to last.
func (f *Finding) byWords(i int, shown bool) (found *Item) {
	r, sight := f.roster, f.sights[i]
	words := r.words(sight.Traits)
	for _, item := range r.byWords[words] {
		if !f.free(item) || (shown && !f.stayed(item)) {
			continue
		}
		if found != nil {
			return nil
		}
		found = item
	}
	if found == nil || f.overruled(sight, found, shown) || (f.how != Again && !shown && r.apart(found, &Item{Traits: sight.Traits})) {
		return nil
	}
	for j, other := range f.sights {
		if j != i && f.Items[j] == nil && r.words(other.Traits) == words {
			return nil
		}
	}
	if found.Unseen && r.apart(found, &Item{Traits: sight.Traits}) && f.steady(found, sight) {
		return nil // the next of several namesakes has come into view
	}
	f.distrust(found, sight)
	return found
}

// overruled reports whether a sight's keys speak for another item than its words. Against one that
// was just in view they do not, since they may count places; unless they only choose among namesakes.
func (f *Finding) overruled(sight Sight, found *Item, shown bool) bool {
	keyed := f.bestByKeys(sight)
	switch {
	case keyed == nil || keyed == found:
		return false
	case !shown || (!keyed.Unseen && f.roster.words(keyed.Traits) == f.roster.words(sight.Traits)):
		return true
	}
	return keyed.Unseen && f.wasShown[keyed] == 0 && len(f.sights) == 1
}

// byNames finds items that no step has touched by their names or numbers, whatever else of them has changed by itself.
// One alone, from another page, may be a namesake.
func (f *Finding) byNames() {
	named := map[int]*Item{}
	for i, sight := range f.sights {
		for _, t := range sight.Traits {
			if item := f.roster.byTrait[t]; f.Items[i] == nil && f.free(item) && !item.Unseen && f.leads(item).text == t.Slot {
				named[i] = item
			}
		}
	}
	f.apply(func(i int) *Item {
		item := named[i]
		if !f.free(item) || (len(named) < 2 && !f.stayed(item)) {
			return nil
		}
		f.distrust(item, f.sights[i])
		return item
	})
}

// steady reports whether a link or an id tells a sight from an item, and has held for the others in the view.
func (f *Finding) steady(item *Item, sight Sight) bool {
	lead := f.leads(item)
	for _, slot := range []string{lead.link, lead.mark} {
		was, _ := valueOf(item.Traits, slot)
		if now, has := valueOf(sight.Traits, slot); has && now != was && len(f.claimed) > 0 && !strings.HasPrefix(now, "~") {
			return true
		}
	}
	return false
}

// distrust takes note of the slots in which one item has changed, though it says the same.
func (f *Finding) distrust(item *Item, sight Sight) {
	for _, t := range sight.Traits {
		if was, had := valueOf(item.Traits, t.Slot); had && was != t.Value && !f.roster.isText(t.Slot) && !slices.Contains(f.unstable, t.Slot) {
			f.unstable = append(f.unstable, t.Slot)
		}
	}
}

// What a key counts for. A record's own number outweighs its link, that its id in the markup, and that its name.
const (
	leadCode, leadLink, leadMark, leadText, ordinal, minor = 6, 5, 4, 3, 2, 1
	// mostMinor is all that changes in the other keys can count for.
	mostMinor = 2
)

// The leads are an item's first key of each kind.
type leads struct {
	link, mark, text string
	coded            bool
}

func (f *Finding) leads(item *Item) (l leads) {
	for _, t := range item.Traits {
		switch {
		case !f.isKey(t.Slot) || t.Value == "":
		case strings.HasPrefix(t.Slot, linkSlot) && l.link == "":
			l.link = t.Slot
		case strings.HasPrefix(t.Slot, markSlot) && l.mark == "":
			l.mark = t.Slot
		case f.roster.isText(t.Slot) && !l.coded && (l.text == "" || f.identifies(t)):
			l.text, l.coded = t.Slot, f.identifies(t)
		}
	}
	return l
}

// weigh sums the keys in which a sight and an item agree, and those in which they differ. Firm means that more than a name agrees.
func (f *Finding) weigh(sight Sight, item *Item) (agree, differ int, firm bool) {
	lead, lesser := f.leads(item), 0
	linked := slices.ContainsFunc(sight.Traits, func(t progress.Trait) bool { return t.Slot == lead.link && slices.Contains(item.Traits, t) })
	// Of one item alone it is not known which parts are its own, so its links and ids count only if they all agree.
	alone := f.roster.Len() == 1 && slices.ContainsFunc(item.Traits, func(t progress.Trait) bool {
		return !strings.HasPrefix(t.Slot, TextSlot) && !slices.Contains(sight.Traits, t)
	})
	for _, t := range item.Traits {
		now, has := valueOf(sight.Traits, t.Slot)
		if !has || !f.isKey(t.Slot) || t.Value == "" || (alone && !strings.HasPrefix(t.Slot, TextSlot)) {
			continue
		}
		weight := minor
		switch {
		case t.Slot == lead.text && lead.coded:
			weight = leadCode
		case t.Slot == lead.text:
			weight = leadText
		case t.Slot == lead.link:
			weight = leadLink
		case t.Slot == lead.mark:
			weight = leadMark
		case slices.Contains(f.roster.Slots.Ordinal, t.Slot):
			weight = ordinal
		}
		switch {
		case now == t.Value:
			agree, firm = agree+weight, firm || weight > leadText
		case weight == minor || (weight == leadMark && linked):
			lesser++
		default:
			differ += weight
		}
	}
	// A link or an id that agrees is not outweighed by what the steps may have changed.
	if firm {
		lesser = min(lesser, 1)
	}
	return agree, differ + min(lesser, mostMinor), firm
}

// byKeys finds the item that the sight's keys speak for, more than against.
func (f *Finding) byKeys(i int) *Item { return f.bestByKeys(f.sights[i]) }

func (f *Finding) bestByKeys(sight Sight) (best *Item) {
	margin := -1
	for _, t := range sight.Traits {
		if item := f.roster.byTrait[t]; f.free(item) && f.isKey(t.Slot) {
			if agree, differ, _ := f.weigh(sight, item); agree >= leadText && agree-differ > margin {
				best, margin = item, agree-differ
			}
		}
	}
	return best
}

// amongNamesakes gives a sight one of several items that say the same, once their links and ids are known not to last.
func (f *Finding) amongNamesakes(i int) *Item {
	sight := f.sights[i]
	for _, item := range f.roster.byWords[f.roster.words(sight.Traits)] {
		if f.free(item) && f.stayed(item) {
			f.distrust(item, sight)
			return item
		}
	}
	return nil
}

// byTyped finds an item that has moved, by the name that its steps have given it.
func (f *Finding) byTyped(i int) *Item {
	for _, item := range slices.Backward(latest(f.roster.unseen)) {
		if f.free(item) && f.renamed(item, f.sights[i]) && !f.toldApart(item, f.sights[i]) {
			return item
		}
	}
	return nil
}

// renamed reports whether a sight's name is, for the most part, what an item's steps have entered.
func (f *Finding) renamed(item *Item, sight Sight) bool {
	slot := f.leads(item).text
	was, _ := valueOf(item.Traits, slot)
	now, _ := valueOf(sight.Traits, slot)
	return slices.ContainsFunc(item.Typed, func(text string) bool {
		return lexicon.Has(now, text) && !lexicon.Has(was, text) && 2*len(text) >= len(now)
	})
}
