package roster

import (
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/progress"
)

// mostCompared is how many finished items a new one is compared with.
const mostCompared = 200

func latest(items []*Item) []*Item { return items[max(0, len(items)-mostCompared):] }

// An origin is where a sight that is no known item has come from.
type origin int

const (
	arrived origin = iota
	copied         // the steps have made it of a finished one
	unsure         // it may as well be a finished one, changed
)

var (
	// numbered is a name such as "Invoice 17", as its series and its number.
	numbered = regexp.MustCompile(`^(\D+)(\d+)`)
	// copyMark is what a site adds to a copy's name.
	copyMark = regexp.MustCompile(`(?i)\b(cop(y|ie|ia)|kopie|duplicate|clone)\b|副本|コピー|bản sao`)
)

func (f *Finding) originOf(sight Sight) origin {
	r := f.roster
	switch added := f.addedToName(sight); {
	case copyMark.MatchString(added):
		return copied
	case added != "":
		return unsure
	}
	compared := 0
	mayBe := func(item *Item) bool {
		if item.State == "" || f.claimed[item] || (item.Unseen && (r.Deletes || (r.Clears && !f.keepsName(item, sight)))) {
			return false
		}
		compared++
		return compared <= 2*mostCompared && !f.toldApart(item, sight)
	}
	// Once the whole list is known, what looks new may also be one that has changed by itself.
	if slices.ContainsFunc(latest(r.unseen), mayBe) || (r.Whole && slices.ContainsFunc(r.items, mayBe)) {
		return unsure
	}
	return arrived
}

// keepsName reports whether a sight has an item's name in it, or one that the item's steps may have given it.
func (f *Finding) keepsName(item *Item, sight Sight) bool {
	name, _ := valueOf(item.Traits, f.leads(item).text)
	return name == "" || lexicon.Has(sight.Text, name) || slices.ContainsFunc(item.Typed, func(text string) bool { return text != "" && lexicon.Has(sight.Text, text) })
}

// addedToName is what a sight says beyond the name of the item that was just done, if it has that name and the item is still there.
func (f *Finding) addedToName(sight Sight) string {
	acted := f.roster.acted
	if f.how != Again || !f.claimed[acted] {
		return ""
	}
	for _, t := range acted.Traits {
		if now, _ := valueOf(sight.Traits, t.Slot); f.roster.isText(t.Slot) && f.isKey(t.Slot) && len(t.Value) > 2 && lexicon.Has(now, t.Value) && now != t.Value {
			return strings.Replace(now, t.Value, "", 1)
		}
	}
	return ""
}

// toldApart reports whether a sight and an item differ in something that no step would change: a link, an id or a record's number.
func (f *Finding) toldApart(item *Item, sight Sight) bool {
	r, name := f.roster, f.leads(item).text
	return slices.ContainsFunc(item.Traits, func(t progress.Trait) bool {
		now, _ := valueOf(sight.Traits, t.Slot)
		switch {
		case now == "" || t.Value == "" || now == t.Value || !f.isKey(t.Slot):
			return false
		case !strings.HasPrefix(t.Slot, TextSlot):
			return !slices.Contains(sight.Echoes, t.Slot)
		case t.Slot != name || strings.Contains(now, "@"):
			return false
		}
		was, is := numbered.FindStringSubmatch(t.Value), numbered.FindStringSubmatch(now)
		return f.identifies(t) || (was != nil && is != nil && was[1] == is[1] && was[2] != is[2] && slices.ContainsFunc(latest(r.items), func(other *Item) bool {
			value, _ := valueOf(other.Traits, name)
			return other != item && strings.HasPrefix(value, was[1])
		}))
	})
}

// likeness reports whether an item, first seen after its steps, is known by no more than its words; and if so, which of its keys are not as they were.
func (f *Finding) likeness(i int, item *Item) (likened bool, altered []string) {
	sight, name, moved := f.sights[i], f.leads(item).text, f.wasShown[item] != i+1
	// Where one item shows at a time, no other tells whether links last.
	if len(f.sights) == 1 && len(item.Traits) > 0 && strings.HasPrefix(item.Traits[0].Slot, linkSlot) {
		if now, has := valueOf(sight.Traits, item.Traits[0].Slot); has && now != item.Traits[0].Value && !slices.Contains(f.roster.Slots.Unstable, item.Traits[0].Slot) {
			return true, []string{linkSlot}
		}
	}
	if _, _, firm := f.weigh(sight, item); firm || f.renamed(item, sight) {
		return false, nil
	}
	for _, t := range item.Traits {
		now, _ := valueOf(sight.Traits, t.Slot)
		if Ageless(now) == Ageless(t.Value) || slices.Contains(f.unstable, t.Slot) || clock.MatchString(now) {
			continue
		}
		// In its place, all that can be another item is one with another name, and the same parts.
		if likened = likened || t.Slot == name; moved || (t.Slot == name && len(sight.Traits) == len(item.Traits) && !lexicon.Has(now, t.Value)) {
			altered = append(altered, t.Slot)
		}
	}
	return likened || moved, altered
}

func likened(item *Item) bool { return item.State == progress.ItemDone && item.Likened && item.Wanted }

// Unsettled reports whether Reconsider needs to know which of the finished items the list still has.
func (r *Roster) Unsettled() bool { return len(r.unseen) > 0 && slices.ContainsFunc(r.items, likened) }

// Reconsider is for a list that has been seen whole. What was taken for a finished item may be its namesake, come in its
// stead: if others have left when they were done, or if it has changed and none is sure to have stayed. It makes those due and doubtful, and returns them.
func (r *Roster) Reconsider() (doubted []*Item) {
	changed := func(item *Item) bool {
		return slices.ContainsFunc(item.Altered, func(slot string) bool { return !r.shared[slot] && !slices.Contains(r.Slots.Unstable, slot) })
	}
	gone, stayed := false, false
	for _, item := range r.items {
		if item.State == progress.ItemDone {
			gone, stayed = gone || item.Unseen, stayed || (!item.Unseen && !changed(item))
		}
	}
	for _, item := range r.items {
		if likened(item) && (gone || !stayed) {
			now := *item
			now.State, now.Likened, now.Doubtful = "", false, true
			r.put(item, now)
			doubted = append(doubted, item)
		}
	}
	return doubted
}

// Ready reports whether an item may be begun.
func Ready(item *Item) bool { return Due(item) && !item.Doubtful }
