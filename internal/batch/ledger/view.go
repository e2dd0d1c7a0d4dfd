package ledger

import (
	"cmp"
	"slices"
	"strings"
)

// A Column is one of the table's.
type Column struct {
	// Name is its heading, folded, and like no other.
	Name string
	// Sent is set if the contract takes an input from it, and Key if it says which row is which.
	Sent, Secret, Key bool
}

// A shape names the columns that a source's hashes stand for, sorted, and those of them that are sent or secret.
type shape struct {
	Columns []string `json:"columns"`
	Used    []string `json:"used"`
	Secret  []string `json:"secret,omitempty"`
}

func shapeOf(columns []Column) (s shape) {
	for _, c := range slices.SortedFunc(slices.Values(columns), func(a, b Column) int { return strings.Compare(a.Name, b.Name) }) {
		if s.Columns = append(s.Columns, c.Name); c.Sent {
			s.Used = append(s.Used, c.Name)
		}
		if c.Secret {
			s.Secret = append(s.Secret, c.Name)
		}
	}
	return s
}

// A view is the run's rows, hashed as the rows of some shape were. A place counts that shape's columns.
type view struct {
	shape
	grid
	// at has the table's column for each place, or -1.
	at []int
	// all lists the places that the table has a column for, sent those of them that were sent, and key those of --key, if it has them all.
	all, sent, key []int
	// nested is set if one of the two sends all that the other does, and same if both do.
	nested, same bool
}

// newView finds each of the shape's columns in the table: by its name, or else by its values.
func (l *Ledger) newView(past shape, partial bool, columns []Column) (*view, error) {
	v := &view{shape: past}
	at, secret := make([]int, len(past.Columns)), make([]bool, len(past.Columns))
	for place, name := range past.Columns {
		at[place], secret[place] = slices.IndexFunc(columns, func(c Column) bool { return c.Name == name }), slices.Contains(past.Secret, name)
	}
	hash := func(place int, cell string) uint64 { return l.hasher.cell(past.Columns[place], cell, secret[place]) }
	var known sieve
	var err error
	if partial || (slices.Contains(at, -1) && len(columns) > len(slices.DeleteFunc(slices.Clone(at), func(column int) bool { return column < 0 }))) {
		if known, err = l.knownHashes(past, func(place int) bool { return partial || at[place] < 0 }); err == nil {
			err = l.findRenamed(at, len(columns), func(place int, cell string) bool { return cell != "" && known.has(hash(place, cell)) })
		}
	}
	if err != nil {
		return nil, err
	}
	v.at = at
	v.relate(at, partial, columns)
	hashes := make([]uint64, len(at))
	err = l.contents(func(row content) {
		for place, column := range at {
			if column >= 0 {
				hashes[place] = hash(place, row.Cells[column])
			}
			for _, spelling := range row.Spellings[column] {
				if partial && !known.has(hashes[place]) && known.has(hash(place, spelling)) {
					hashes[place] = hash(place, spelling)
				}
			}
		}
		v.add(hashes)
	})
	return v, cmp.Or(err, l.fault(v.file.Err()))
}

// A sieve is sorted hashes. Each is of a value in one column.
type sieve []uint64

func (s sieve) has(hash uint64) bool {
	_, found := slices.BinarySearch(s, hash)
	return found
}

// knownHashes are those that rows of a shape have had at the wanted places.
func (l *Ledger) knownHashes(past shape, wanted func(place int) bool) (all sieve, err error) {
	err = each(l, only[hashList], func(hashes hashList) {
		for place, hash := range hashes {
			if wanted(place) {
				all = append(all, hash)
			}
		}
	}, `SELECT hashes FROM sightings WHERE source IN (SELECT id FROM sources WHERE shape = ?)`, asJSON{past})
	slices.Sort(all)
	return all, err
}

// findRenamed gives each place that has no column the spare one that has most of its values.
func (l *Ledger) findRenamed(at []int, width int, had func(place int, cell string) bool) error {
	type guess struct{ place, column, hits int }
	var guesses []guess
	for place := range at {
		for column := range width {
			if at[place] < 0 && !slices.Contains(at, column) {
				guesses = append(guesses, guess{place: place, column: column})
			}
		}
	}
	if len(guesses) == 0 {
		return nil
	}
	err := l.contents(func(row content) {
		for i, g := range guesses {
			if had(g.place, row.Cells[g.column]) {
				guesses[i].hits++
			}
		}
	})
	slices.SortStableFunc(guesses, func(a, b guess) int { return b.hits - a.hits })
	for _, g := range guesses {
		if g.hits > 0 && at[g.place] < 0 && !slices.Contains(at, g.column) {
			at[g.place] = g.column
		}
	}
	return err
}

// relate works out how the columns that were sent stand to those that are.
func (v *view) relate(at []int, partial bool, columns []Column) {
	keys, lacksNone := 0, true
	v.same = true
	for column, c := range columns {
		place := slices.Index(at, column)
		if c.Key {
			keys++
		}
		if place < 0 {
			if c.Sent && (!partial || !c.Secret) { // format 1 kept no hash of a secret
				lacksNone, v.same = false, false
			}
			continue
		}
		used := slices.Contains(v.Used, v.Columns[place])
		if v.all, v.same = append(v.all, place), v.same && used == c.Sent; used {
			v.sent = append(v.sent, place)
		}
		if c.Key {
			v.key = append(v.key, place)
		}
	}
	if len(v.key) < keys {
		v.key = nil
	}
	v.same, v.nested = v.same && len(v.sent) == len(v.Used), lacksNone || len(v.sent) == len(v.Used)
}
