// Package roster knows a list's items by what they are, and not by their place.
//
// It is pure. A loop shows it each view of the list with [Roster.Identify], and has it
// remember that with [Roster.Admit]. Where the evidence is short, an item
// is doubtful, and the caller decides: one error would do it twice, and the other leave it out.
package roster

import (
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/progress"
)

// An Item is one that the roster knows.
type Item = progress.Item

// A Sight is one item as a view shows it.
type Sight struct {
	Text   string
	Traits []progress.Trait
	// Wanted means that the loop's `where` holds in it.
	Wanted bool
	// Echoes are the slots of links and ids that are made from its text, and so would change with that.
	Echoes []string
}

// A Roster is the items of one list.
type Roster struct {
	Slots progress.Slots
	// Whole means that the list has been seen to its end, and Deletes that the loop's steps say that they delete.
	// Clears means that they press a control such as Archive, which takes an item off a list, and gives it no other name.
	Whole, Deletes, Clears bool

	items []*Item
	// byWords has the items by all that they say, and byTrait by each trait whose slot is not shared.
	byWords map[string][]*Item
	byTrait map[progress.Trait]*Item
	// shared has the slots in which two items have had one value.
	shared map[string]bool
	// unseen lists those that have not been seen since their steps began.
	unseen []*Item
	// view is the last that was admitted, and acted the item that has been begun since.
	view  []*Item
	acted *Item
	// stays is set once an item has been seen to keep its place.
	stays bool
	// left counts the items that are due, none of which is among the first settled.
	left, settled int
}

// New returns a roster of the items that a journal has, each as it was last recorded.
func New(slots progress.Slots, recorded []Item) *Roster {
	r := &Roster{Slots: slots, byWords: map[string][]*Item{}, byTrait: map[progress.Trait]*Item{}, shared: map[string]bool{}}
	for _, each := range recorded {
		if each.N > len(r.items) {
			r.items = append(r.items, &Item{})
		}
		r.put(r.items[each.N-1], each)
	}
	return r
}

// Due reports whether an item is still to be done.
func Due(item *Item) bool { return item != nil && item.Wanted && item.State == "" }

// put gives an item its new form, and keeps the indexes up to date.
func (r *Roster) put(item *Item, now Item) {
	if Due(item) {
		r.left--
	}
	if Due(&now) {
		r.left, r.settled = r.left+1, min(r.settled, now.N-1)
	}
	if now.Unseen && !item.Unseen {
		r.unseen = append(r.unseen, item)
	} else if item.Unseen && !now.Unseen {
		r.unseen = without(r.unseen, item)
	}
	if item.N == 0 || !slices.Equal(item.Traits, now.Traits) {
		was, is := r.words(item.Traits), r.words(now.Traits)
		r.byWords[was] = without(r.byWords[was], item)
		r.byWords[is] = append(r.byWords[is], item)
		for _, t := range item.Traits {
			if r.byTrait[t] == item {
				delete(r.byTrait, t)
			}
		}
		for _, t := range now.Traits {
			if r.shared[t.Slot] = r.shared[t.Slot] || r.byTrait[t] != nil; !r.shared[t.Slot] {
				r.byTrait[t] = item
			}
		}
	}
	*item = now
}

func without(items []*Item, item *Item) []*Item {
	return slices.DeleteFunc(items, func(each *Item) bool { return each == item })
}

// words is all that an item says, less what may only count its place.
func (r *Roster) words(traits []progress.Trait) string {
	var b strings.Builder
	for _, t := range traits {
		if r.isText(t.Slot) {
			b.WriteString(Ageless(t.Value) + "\x00")
		}
	}
	return b.String()
}

func (r *Roster) isText(slot string) bool {
	return strings.HasPrefix(slot, TextSlot) && !slices.Contains(r.Slots.Ordinal, slot)
}

// Len is how many items it knows.
func (r *Roster) Len() int { return len(r.items) }

// Left is how many items are due.
func (r *Roster) Left() int { return r.left }

// Item returns the one with that N.
func (r *Roster) Item(n int) *Item { return r.items[n-1] }

// FirstDue returns the first that was found of the items still to be done, or nil.
func (r *Roster) FirstDue() *Item {
	for r.settled < len(r.items) && r.items[r.settled].State != "" {
		r.settled++
	}
	if at := slices.IndexFunc(r.items[r.settled:], Due); at >= 0 {
		return r.items[r.settled+at]
	}
	return nil
}

// AllDue lists the items that are still to be done.
func (r *Roster) AllDue() []*Item {
	return slices.DeleteFunc(slices.Clone(r.items), func(item *Item) bool { return !Due(item) })
}

// Begin marks an item as under way. Typed is what its steps will enter.
func (r *Roster) Begin(item *Item, typed []string) {
	now := *item
	now.State, now.Unseen, now.Typed = progress.ItemBegun, true, typed
	r.put(item, now)
	r.acted = item
}

// Mark gives an item a state.
func (r *Roster) Mark(item *Item, state progress.ItemState) {
	now := *item
	now.State = state
	r.put(item, now)
}

// News is what a view has changed.
type News struct {
	// Changed lists the items to record anew. Lapsed are those of them that were due, and in which `where` no longer holds.
	Changed, Lapsed []*Item
	// Copies are new, and seem to be what the steps made of a finished one.
	Copies []*Item
	// Shifted means that the item which was done last is not where it was.
	Shifted bool
}

// Admit remembers a view. With open, those that are new become items, which f.Items then has.
func (r *Roster) Admit(f *Finding, open bool) (news News) {
	if r.acted != nil {
		news.Shifted = slices.Index(f.Items, r.acted) != slices.Index(r.view, r.acted) || !slices.Contains(f.Items, r.acted)
		r.stays = r.stays || !news.Shifted
	}
	origins := make([]origin, len(f.sights))
	for i, item := range f.Items {
		if item == nil && open {
			origins[i] = f.originOf(f.sights[i])
		} else if item != nil && item.Unseen {
			item.Likened, item.Altered = f.likeness(i, item)
		}
	}
	if len(r.items) == 0 {
		r.Slots = slotsOf(f.sights)
	} else {
		r.Slots.Unstable = f.unstable
	}
	for i, sight := range f.sights {
		item := f.Items[i]
		if item == nil && !open {
			continue
		}
		var now Item
		if item != nil {
			now = *item
		} else {
			item, now = &Item{}, Item{N: len(r.items) + 1, Doubtful: origins[i] == unsure && !r.Slots.Trusted}
			if sight.Wanted && origins[i] == copied {
				now.State, news.Copies = progress.ItemSkipped, append(news.Copies, item)
			}
			r.items, f.Items[i] = append(r.items, item), item
		}
		if Due(item) && !sight.Wanted {
			now.State, news.Lapsed = progress.ItemSkipped, append(news.Lapsed, item)
		}
		if item.N == 0 || item.Unseen || item.Wanted != sight.Wanted || !slices.Equal(item.Traits, sight.Traits) {
			now.Text, now.Traits, now.Wanted, now.Unseen = sight.Text, sight.Traits, sight.Wanted, false
			r.put(item, now)
			news.Changed = append(news.Changed, item)
		}
	}
	r.view, r.acted = f.Items, nil
	return news
}

// Twins lists an item with those that it cannot be told from, if there are any.
func (r *Roster) Twins(item *Item) (twins []*Item) {
	for _, other := range r.byWords[r.words(item.Traits)] {
		if other == item || ((other.Wanted || other.State != "") && !r.apart(item, other)) {
			twins = append(twins, other)
		}
	}
	if len(twins) < 2 {
		return nil
	}
	return twins
}

// HasNamesake reports whether another item says all that this one does.
func (r *Roster) HasNamesake(item *Item) bool { return len(r.byWords[r.words(item.Traits)]) > 1 }

// apart reports whether something that has not been seen to change tells two items apart.
func (r *Roster) apart(a, b *Item) bool {
	return slices.ContainsFunc(a.Traits, func(t progress.Trait) bool {
		other, has := valueOf(b.Traits, t.Slot)
		return has && other != t.Value && !slices.Contains(r.Slots.Unstable, t.Slot)
	})
}
