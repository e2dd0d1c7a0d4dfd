package roster

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// What a slot's name begins with.
const (
	TextSlot = "text "
	linkSlot = "link "
	markSlot = "mark "
)

var (
	digits = regexp.MustCompile(`\d+`)
	// code is a value such as A-17, #204 or an e-mail address. A bare number may as well be an amount.
	code = regexp.MustCompile(`^(#\d+|\p{Lu}{1,5}[-_/]?\d[\d/-]*|[^\s@]+@[^\s@]+)$`)
	// counted is a small number, alone or after a word, as in row-3.
	counted = regexp.MustCompile(`^\D*\d{1,4}\D*$`)
	// age is a time that changes by itself, and clock any time.
	age   = regexp.MustCompile(`(?i)\b(\d+|an?|a few) ?\pL+ ago\b|\bjust now\b`)
	clock = regexp.MustCompile(`\d:\d\d|\d{4}-\d\d-\d\d`)
	// passing names a parameter that says nothing of which record is meant.
	passing = regexp.MustCompile(`(?i)token|nonce|csrf|^(page|paged|offset|sort|return.*|redirect.*|next|back|from|utm_.*|_|t|ts)$`)
)

// Ageless is a text without its "3 minutes ago".
func Ageless(text string) string {
	if !strings.Contains(text, " ago") && !strings.Contains(text, " now") {
		return text
	}
	return age.ReplaceAllString(text, "")
}

// bare is a text's letters and digits, as a slug keeps them.
func bare(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !lexicon.InWord(r) }), "")
}

// SightOf lists what may tell an item from the others, the likeliest first. Mask takes the secrets out of a text.
func SightOf(item *ui.Item, mask func(string) string) Sight {
	var traits []progress.Trait
	var names, echoes []string
	for _, text := range slices.Concat(item.Cells, item.Pieces) {
		if name := bare(text.Text); len(name) > 2 && strings.ContainsFunc(name, unicode.IsLetter) && !Names(text.Name, text.Text) {
			names = append(names, name)
		}
	}
	// An address or an attribute may hold a token that the journal must not.
	add := func(slot, value string) {
		if plain := bare(value); slices.ContainsFunc(names, func(name string) bool { return strings.Contains(plain, name) }) {
			echoes = append(echoes, slot)
		}
		if !counted.MatchString(value) || mask(value) != value || len(value) > 24 {
			value = fmt.Sprintf("~%.8x", sha256.Sum256([]byte(value)))
		}
		traits = append(traits, progress.Trait{Slot: slot, Value: value})
	}
	for i, link := range item.Links {
		at, err := url.Parse(link)
		if err != nil {
			continue
		}
		slot, path := linkSlot+strconv.Itoa(i+1), at.Path+"#"+at.Fragment
		// /star/17 may become /unstar/17.
		if numbers := digits.FindAllString(path, -1); numbers != nil {
			add(slot+" numbers", strings.Join(numbers, "/"))
		}
		query := at.Query()
		for _, name := range slices.Sorted(maps.Keys(query)) {
			if value := query.Get(name); value == "" {
				add(slot+" ?", name)
			} else if !passing.MatchString(name) {
				add(slot+" ?"+mask(name), value)
			}
		}
		add(slot, at.Host+path)
	}
	for _, mark := range item.Marks {
		add(markSlot+mask(mark.Name), mark.Text)
	}
	for _, text := range slices.Concat(item.Cells, item.Pieces) {
		traits = append(traits, progress.Trait{Slot: TextSlot + mask(text.Name), Value: mask(text.Text)})
	}
	if len(item.Cells)+len(item.Pieces) == 0 {
		traits = append(traits, progress.Trait{Slot: TextSlot, Value: mask(item.Text)})
	}
	// Two columns may have one header.
	for i, t := range traits {
		if _, taken := valueOf(traits[:i], t.Slot); taken {
			traits[i].Slot += " " + strconv.Itoa(i)
		}
	}
	return Sight{Text: mask(item.Text), Traits: traits, Wanted: true, Echoes: echoes}
}

func valueOf(traits []progress.Trait, slot string) (string, bool) {
	for _, t := range traits {
		if t.Slot == slot {
			return t.Value, true
		}
	}
	return "", false
}

// Names reports whether a cell is a record's number or code, by its header or its form.
func Names(header, value string) bool {
	return value != "" && (code.MatchString(value) || lexicon.Identifier.Ends(header))
}

// slotsOf finds the slots that count up in a list's first view. No record has the id 0.
func slotsOf(sights []Sight) (slots progress.Slots) {
	if len(sights) < 2 {
		return slots
	}
	for _, t := range sights[0].Traits {
		first, err := strconv.Atoi(digits.FindString(t.Value))
		counts := err == nil && first <= 1 && (!strings.HasPrefix(t.Slot, TextSlot) || strings.Trim(t.Value, "#.") == strconv.Itoa(first))
		for i := 0; counts && i < len(sights); i++ {
			value, _ := valueOf(sights[i].Traits, t.Slot)
			counts = value == strings.Replace(t.Value, strconv.Itoa(first), strconv.Itoa(first+i), 1)
		}
		if counts && strings.HasPrefix(t.Slot, TextSlot) {
			slots.Ordinal = append(slots.Ordinal, t.Slot)
		}
		if counts && first == 0 {
			slots.Unstable = append(slots.Unstable, t.Slot)
		}
	}
	return slots
}
