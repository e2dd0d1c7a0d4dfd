package contract

import (
	"slices"
	"strconv"
	"strings"
)

// The operations that hold other steps. A contract's steps are one flat list, in which
// such a head is followed by the steps that it holds, and then by an End.
const (
	ForEach Op = "for_each"
	Repeat  Op = "repeat"
	Include Op = "include"
	End     Op = "end"
)

// Heads lists the operations that begin a block.
var Heads = []Op{ForEach, Repeat, Include}

// DefaultMax is how many rounds or pages a step may take, unless it says.
const DefaultMax = 200

// IsHead reports whether the operation begins a block.
func (op Op) IsHead() bool { return slices.Contains(Heads, op) }

// Steers reports whether the operation only decides which step comes next.
func (op Op) Steers() bool { return op == End || op.IsHead() }

// Block returns a head with the steps that it holds, as they stand in a contract.
func Block(head Step, body ...Step) []Step {
	return slices.Concat([]Step{head}, body, []Step{{Op: End}})
}

// Past returns the index after a step, and after all that it holds.
func Past(steps []Step, index int) int {
	depth := 0
	for ; index < len(steps); index++ {
		if steps[index].Op.IsHead() {
			depth++
		} else if steps[index].Op == End {
			depth--
		}
		if depth <= 0 {
			return index + 1
		}
	}
	return index
}

// Body returns the steps that the head at an index holds.
func Body(steps []Step, head int) []Step { return steps[head+1 : max(head+1, Past(steps, head)-1)] }

// Around lists the heads of the blocks that hold a step, from the outside in. An End is in its own block.
func Around(steps []Step, index int) (heads []int) {
	for i, step := range steps[:min(index, len(steps))] {
		if step.Op.IsHead() {
			heads = append(heads, i)
		} else if step.Op == End && len(heads) > 0 {
			heads = heads[:len(heads)-1]
		}
	}
	return heads
}

// Outermost counts the steps that no block holds, and that end before an index.
func Outermost(steps []Step, before int) (count int) {
	for i := 0; i < len(steps); count++ {
		if i = Past(steps, i); i > before {
			break
		}
	}
	return count
}

// LabelOf is a listed step's id, or its number: 3.2 is the second step in step 3. An End goes by its head's.
func LabelOf(steps []Step, index int) any {
	heads := Around(steps, index)
	switch {
	case steps[index].ID != "":
		return steps[index].ID
	case len(heads) == 0:
		return Outermost(steps, index) + 1
	case steps[index].Op == End:
		return LabelOf(steps, heads[len(heads)-1])
	}
	var numbers []string
	first := 0
	for _, at := range append(heads, index) {
		numbers, first = append(numbers, strconv.Itoa(Outermost(steps[first:], at-first)+1)), at+1
	}
	return strings.Join(numbers, ".")
}

// Item is the name by which a loop's steps know its item.
const Item = "item"

// OfItem reports whether a name stands for a loop's item, or for its cell under a column.
func OfItem(name string) (column string, ok bool) {
	if name == Item {
		return "", true
	}
	return strings.CutPrefix(name, Item+".")
}

// ListName returns the name, if a target is nothing but {{name}}.
func (t Target) ListName() string {
	if found := Placeholder.FindStringSubmatch(t.Text); found != nil && found[0] == t.Text && t.isText() {
		return found[1]
	}
	return ""
}

// SafeName makes a page's text into one visible file name. It is empty if nothing of the text will do.
func SafeName(text string) string {
	const longest = 200 // bytes, which leaves room for an ending
	name := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, text)
	if name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), longest)], ""), ". "); windowsDevice.MatchString(name) {
		return "_" + name
	}
	return name
}

// path expands a file's path, in which an item's text is one file name.
func (x *expander) path(text string) string {
	lookup := x.lookup
	defer func() { x.lookup = lookup }()
	x.lookup = func(name string) (string, bool) {
		if lookup == nil {
			return "", false
		}
		value, ok := lookup(name)
		if _, isItem := OfItem(name); isItem {
			if _, looping := lookup(InLoop); looping {
				value = SafeName(value)
			}
		}
		return value, ok
	}
	return x.words(text)
}

// InLoop is a name that a [Lookup] knows just while a loop has an item, and that no text can spell. Elsewhere `item` is a name like any other.
const InLoop = "{item}"
