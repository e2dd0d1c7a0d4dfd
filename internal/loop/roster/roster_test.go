package roster

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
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
		sights = append(sights, SightOf(item, unmasked))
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
			if at := slices.IndexFunc(found.Items, Ready); at >= 0 {
				r.Begin(found.Items[at], nil)
				r.Mark(found.Items[at], progress.ItemDone)
				w.do(shown[at])
				times[shown[at].id]++
				if n = -1; w.random.IntN(5) == 0 {
					r = readBack(r)
				}
			}
		}
		once := len(times) == total && r.Len() == total && (r.Unsettled() || len(r.Reconsider()) == 0)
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

func unmasked(text string) string { return text }

func sightsOf(texts ...string) (sights []Sight) {
	for _, text := range texts {
		sights = append(sights, SightOf(&ui.Item{Text: text}, unmasked))
	}
	return sights
}

func TestListsOfBareTexts(t *testing.T) {
	for _, tt := range []struct {
		name, before, typed, after string
		wantReady, wantDoubtful    string
	}{
		{"marked in its place", "Milk,Eggs,Tea", "", "Milk (bought),Eggs,Tea", "Eggs,Tea", ""},
		{"another name in its place", "Milk,Eggs,Tea", "", "Jam,Eggs,Tea", "Eggs,Tea", "Jam"},
		{"moved", "Milk,Eggs,Tea", "", "Eggs,Tea,Milk", "Eggs,Tea", ""},
		{"moved, and older", "Milk 2 seconds ago,Eggs 3 hours ago", "", "Eggs 4 hours ago,Milk 5 seconds ago", "Eggs 4 hours ago", ""},
		{"renamed to what was typed, and moved", "Milk,Eggs,Tea", "Oat drink", "Eggs,Tea,Oat drink", "Eggs,Tea", ""},
		{"gone, and another has a word that was typed", "Milk,Eggs,Tea", "2", "Eggs,Tea,Jam for 2", "Eggs,Tea", "Jam for 2"},
		{"renamed and moved, or gone", "Milk,Eggs,Tea", "", "Eggs,Tea,Jam", "Eggs,Tea", "Jam"},
		{"gone, and one with a like name has come", "Plan,Desk", "", "Desk,Plan B", "Desk", "Plan B"},
		{"still there, and one with a like name has come", "Plan,Desk", "", "Plan,Desk,Plan B", "Desk", "Plan B"},
		{"still there, and another has come", "Plan,Desk", "", "Plan,Desk,Sofa", "Desk,Sofa", ""},
		{"gone, and the next number has come", "Order 7 Ann,Order 8 Bob", "", "Order 8 Bob,Order 9 Cyd", "Order 8 Bob,Order 9 Cyd", ""},
		{"copied", "Milk,Eggs,Tea", "", "Milk,Copy of Milk,Eggs,Tea", "Eggs,Tea", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := New(progress.Slots{}, nil)
			r.Admit(r.Identify(sightsOf(strings.Split(tt.before, ",")...), Turned, false), true)
			r.Begin(r.Item(1), []string{tt.typed})
			r.Mark(r.Item(1), progress.ItemDone)
			r.Admit(r.Identify(sightsOf(strings.Split(tt.after, ",")...), Again, true), true)
			r.Reconsider()
			texts := map[bool][]string{}
			for _, item := range r.AllDue() {
				texts[Ready(item)] = append(texts[Ready(item)], item.Text)
			}
			if ready, doubtful := strings.Join(texts[true], ","), strings.Join(texts[false], ","); ready != tt.wantReady || doubtful != tt.wantDoubtful {
				t.Errorf("%q are ready and %q doubtful, want %q and %q", ready, doubtful, tt.wantReady, tt.wantDoubtful)
			}
		})
	}
}

func TestLinksThatAreMadeOfNames(t *testing.T) {
	for link, wantReady := range map[string]bool{"/items/oat-drink": false, "/items/17-oat-drink": true} {
		linked := func(name, link string) Sight {
			return SightOf(&ui.Item{Pieces: []ui.Fact{{Name: "a", Text: name}}, Links: []string{link}}, unmasked)
		}
		r, tea := New(progress.Slots{}, nil), linked("Tea", "/items/16-tea")
		r.Admit(r.Identify([]Sight{linked("Milk", "/items/15-milk"), tea}, Turned, false), true)
		r.Begin(r.Item(1), nil)
		r.Mark(r.Item(1), progress.ItemDone)
		if r.Admit(r.Identify([]Sight{tea, linked("Oat drink", link)}, Again, true), true); Ready(r.Item(3)) != wantReady {
			t.Errorf("%s: ready is not %v", link, wantReady)
		}
	}
}

func TestQueueThatShowsOneAtATime(t *testing.T) {
	rent := func(link string) []Sight {
		return []Sight{SightOf(&ui.Item{Text: "Rent", Links: []string{link}}, unmasked)}
	}
	for link, wantDoubted := range map[string]int{"/pay/8": 1, "/paid/7": 0} {
		r := New(progress.Slots{}, nil)
		r.Admit(r.Identify(rent("/pay/7"), Turned, false), true)
		r.Begin(r.Item(1), nil)
		r.Mark(r.Item(1), progress.ItemDone)
		if r.Admit(r.Identify(rent(link), Again, true), true); len(r.Reconsider()) != wantDoubted {
			t.Errorf("%s: not %d in doubt", link, wantDoubted)
		}
	}
}

func TestNamesakeOfOneThatHasLeft(t *testing.T) {
	r := New(progress.Slots{}, nil)
	r.Admit(r.Identify(sightsOf("Ink", "Pen"), Turned, false), true)
	for n, after := range [][]string{{"Pen", "Ink"}, {"Ink"}} {
		r.Begin(r.Item(n+1), nil)
		r.Mark(r.Item(n+1), progress.ItemDone)
		r.Admit(r.Identify(sightsOf(after...), Again, true), true)
	}
	if doubted := r.Reconsider(); len(doubted) != 1 || doubted[0].Text != "Ink" {
		t.Errorf("in doubt are %v", doubted)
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
