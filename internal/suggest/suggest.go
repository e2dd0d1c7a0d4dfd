// Package suggest finds the word that was probably meant, for messages.
package suggest

import (
	"cmp"
	"slices"
	"strings"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Squash removes the differences between doubleClick, double-click and double_click.
func Squash(word string) string { return separators.Replace(strings.ToLower(word)) }

// Nearest returns the word that was probably meant, or "".
func Nearest[T ~string](word string, among []T) T {
	var best T
	if len(word) > 100 {
		return best
	}
	got := []rune(Squash(word))
	least := 2
	if len(got) > 5 {
		least = 3
	} else if len(got) < 3 {
		least = 1
	}
	for _, candidate := range among {
		want := []rune(Squash(string(candidate)))
		if len(want) >= len(got)+least || len(got) >= len(want)+least {
			continue
		}
		if d := distance(got, want); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// Few returns the three words that are most like one for which Nearest has no answer.
func Few(word string, among []string) []string {
	got := []rune(Squash(word[:min(len(word), 100)]))
	unlike := map[string]float64{}
	for _, candidate := range among {
		want := []rune(Squash(candidate))
		unlike[candidate] = float64(distance(got, want)) / float64(max(len(got), len(want), 1))
		if len(want) > 3 && strings.Contains(string(got), string(want)) {
			unlike[candidate]--
		}
	}
	sorted := slices.SortedStableFunc(slices.Values(among), func(a, b string) int { return cmp.Compare(unlike[a], unlike[b]) })
	return sorted[:min(3, len(sorted))]
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Choices lists words as "a, b or c".
func Choices[T ~string](words []T) string {
	var b strings.Builder
	for i, word := range words {
		if i > 0 && i == len(words)-1 {
			b.WriteString(" or ")
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(string(word))
	}
	return b.String()
}

// Synonyms turns {"ours": "theirs1 theirs2"} into a map from theirs to ours.
func Synonyms(groups map[string]string) map[string]string {
	m := map[string]string{}
	for ours, theirs := range groups {
		for word := range strings.FieldsSeq(theirs) {
			m[word] = ours
		}
	}
	return m
}
