package roster

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

type record struct {
	id           int
	name, status string
}

// A world is a list with some of the ways in which lists show their records and move them.
type world struct {
	random  *rand.Rand
	records []*record
	// What a row has beside its name and status.
	link, code, mark, placeID, placeColumn, passingID, clock bool
	// What doing a record does to it.
	removes, shuffles, renames bool
	perPage, ticks             int
}

func newWorld(seed uint64) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	chance := func(in int) bool { return random.IntN(in) == 0 }
	w := &world{
		random: random, perPage: 2 + random.IntN(6), link: chance(2), code: chance(2), mark: chance(3),
		placeID: chance(3), placeColumn: chance(4), passingID: chance(4), clock: chance(4), removes: chance(2), shuffles: chance(2),
	}
	keyed := w.link || w.code || w.mark
	w.renames = keyed && chance(3)
	namesakes := keyed && !w.passingID && !w.clock && chance(3)
	for i := range 3 + random.IntN(15) {
		r := &record{id: 100 + 3*i, name: fmt.Sprintf("Name%c", 'a'+i), status: "open"}
		if namesakes {
			r.name = fmt.Sprintf("Name%c", 'a'+random.IntN(3))
		}
		w.records = append(w.records, r)
	}
	return w
}

func (w *world) page(n int) (shown []*record, sights []Sight) {
	w.ticks++
	shown = slices.Clone(w.records[min(n*w.perPage, len(w.records)):min((n+1)*w.perPage, len(w.records))])
	for place, r := range shown {
		item := &ui.Item{Text: r.name}
		add := func(on bool, to *[]ui.Fact, name string, value any) {
			if on {
				*to = append(*to, ui.Fact{Name: name, Text: fmt.Sprint(value)})
			}
		}
		add(w.placeColumn, &item.Cells, "#", n*w.perPage+place+1)
		add(true, &item.Cells, "Name", r.name)
		add(w.code, &item.Cells, "Order", fmt.Sprint("B-", r.id))
		add(true, &item.Cells, "Status", r.status)
		add(w.clock, &item.Cells, "Seen", fmt.Sprint(w.ticks+r.id, " seconds ago"))
		add(w.placeID, &item.Marks, "id", fmt.Sprint("row-", place))
		add(w.mark, &item.Marks, "data-id", r.id)
		add(w.passingID, &item.Marks, "data-key", fmt.Sprintf("%x", w.random.Uint64()))
		if w.link {
			item.Links = []string{fmt.Sprintf("https://site.test/%s/%d?token=%d", r.status, r.id, w.ticks)}
		}
		sights = append(sights, Sight{Text: r.name, Traits: TraitsOf(item, func(text string) string { return text }), Wanted: true})
	}
	return shown, sights
}

func (w *world) do(r *record) {
	if r.status = "done"; w.renames {
		r.name = fmt.Sprint("Other", r.id*7)
	}
	if w.removes {
		w.records = slices.DeleteFunc(w.records, func(each *record) bool { return each == r })
	}
	if w.shuffles {
		w.random.Shuffle(len(w.records), func(i, j int) { w.records[i], w.records[j] = w.records[j], w.records[i] })
	}
}

// Whatever the list does, and wherever the journal is read back, each record is done once.
func TestEachRecordOnce(t *testing.T) {
	failures := 0
	for seed := range uint64(500) {
		w := newWorld(seed)
		r, times, total := New(progress.Slots{}, nil), map[int]int{}, len(w.records)
		for n := 0; n*w.perPage < total; n++ {
			_, sights := w.page(n)
			r.Admit(r.Identify(sights, Turned, false), true)
		}
		for n := 0; n*w.perPage < len(w.records) && len(times) <= total && w.ticks < 300; n++ {
			shown, sights := w.page(n)
			found := r.Identify(sights, Again, len(times) > 0)
			r.Admit(found, true)
			if at := slices.IndexFunc(found.Items, Due); at >= 0 {
				r.Begin(found.Items[at], nil)
				r.Mark(found.Items[at], progress.ItemDone)
				w.do(shown[at])
				times[shown[at].id]++
				if n = -1; w.random.IntN(5) == 0 {
					r = readBack(r)
				}
			}
		}
		once := len(times) == total && r.Len() == total
		for _, n := range times {
			once = once && n == 1
		}
		if !once {
			if failures++; failures <= 12 {
				w.records, w.random = nil, nil
				t.Errorf("seed %d: %d items for %d records, done %v, in %+v", seed, r.Len(), total, times, *w)
			}
		}
	}
	if failures > 0 {
		t.Errorf("%d worlds failed", failures)
	}
}

func readBack(r *Roster) *Roster {
	var recorded []Item
	for _, item := range r.items {
		recorded = append(recorded, *item)
	}
	return New(r.Slots, recorded)
}

func sightsOf(texts ...string) (sights []Sight) {
	for _, text := range texts {
		sights = append(sights, Sight{Text: text, Traits: TraitsOf(&ui.Item{Text: text}, func(text string) string { return text }), Wanted: true})
	}
	return sights
}

func TestListsOfBareTexts(t *testing.T) {
	for _, tt := range []struct {
		name         string
		typed, after []string
		wantDue      int
	}{
		{"renamed in its place", nil, []string{"Oat drink", "Eggs", "Tea"}, 2},
		{"renamed to what was typed, and moved", []string{"Oat drink"}, []string{"Eggs", "Tea", "Oat drink"}, 2},
		{"marked, and moved", nil, []string{"Eggs", "Tea", "Milk (bought)"}, 2},
		{"gone, and another has come into view", nil, []string{"Eggs", "Tea", "Jam"}, 3},
		{"copied", nil, []string{"Milk", "Copy of Milk", "Eggs", "Tea"}, 2},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := New(progress.Slots{}, nil)
			r.Admit(r.Identify(sightsOf("Milk", "Eggs", "Tea"), Turned, false), true)
			r.Begin(r.Item(1), tt.typed)
			r.Mark(r.Item(1), progress.ItemDone)
			if r.Admit(r.Identify(sightsOf(tt.after...), Again, true), true); r.Left() != tt.wantDue {
				t.Errorf("%d are due, want %d", r.Left(), tt.wantDue)
			}
		})
	}
}

func TestTwinsOnTwoPages(t *testing.T) {
	r := New(progress.Slots{}, nil)
	r.Admit(r.Identify(sightsOf("Ink", "Pen"), Turned, false), true)
	r.Admit(r.Identify(sightsOf("Cap", "Ink"), Turned, false), true)
	if twins := r.Twins(r.Item(1)); len(twins) != 2 || r.Twins(r.Item(2)) != nil {
		t.Errorf("of %d items, %d are Ink's twins", r.Len(), len(twins))
	}
}
