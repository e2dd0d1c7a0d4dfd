package match

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Refs names each visible node by a hash of its role, name and context. A ref
// therefore still holds when the page is loaded again, and never follows a
// node that has come to stand for something else.
func Refs(snap *ui.Snapshot) map[*ui.Node]string {
	refs := map[*ui.Node]string{}
	count := map[string]int{}
	last := map[string]*ui.Node{}
	for _, n := range snap.Nodes {
		if !n.Visible() {
			continue
		}
		identity := n.Role + "\n" + n.Title() + "\n" + n.Context
		// Which wrappers of a text were observed depends on the query, so they share one ref.
		if outer := last[identity]; outer == nil || !outer.Contains(n) {
			count[identity]++
			last[identity] = n
		}
		refs[n] = RefOf(fmt.Sprint(identity, count[identity]))
	}
	return refs
}

// The roles that errand gives to what ARIA has none for.
const (
	fileRole      = "file"
	clickableRole = "clickable"
	textRole      = "text"
)

// RoleOf is a node's role, or what stands for one.
func RoleOf(n *ui.Node) string {
	switch {
	case n.Field == ui.FileField:
		return fileRole
	case n.Role != "" && (n.Control || !n.Reacts):
		return n.Role
	case n.Reacts || n.Control:
		return clickableRole
	}
	return textRole
}

// RefOf is the ref of any text.
func RefOf(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	// A letter and digits read as few tokens, and never as a number.
	return fmt.Sprintf("%c%05d", 'a'+sum[0]%26, (int(sum[1])<<16|int(sum[2])<<8|int(sum[3]))%100000)
}

// Proposals lists targets that might single the node out, the most readable first.
func Proposals(n *ui.Node) (targets []contract.Target) {
	role := n.Role
	if !n.Control && n.Field == "" && !isHeading(n) && role != "table" {
		role = ""
	}
	if name := n.Title(); name != "" && len(name) <= 80 {
		targets = append(targets, contract.Target{Text: name}, contract.Target{Role: role, Name: name})
		if n.Context != "" && len(n.Context) <= 80 {
			targets = append(targets, contract.Target{Name: name, Within: &contract.Target{Text: n.Context}},
				contract.Target{Role: role, Name: name, Within: &contract.Target{Text: n.Context}})
		}
	}
	for _, key := range n.Keys {
		targets = append(targets, contract.Target{ID: key})
	}
	return targets
}

// Unique returns a target that finds this node alone. The snapshot must answer
// the queries of its Proposals.
func Unique(snap *ui.Snapshot, n *ui.Node, use Use, ref string) contract.Target {
	proposals := Proposals(n)
	for _, t := range proposals {
		if found := Find(snap, Spec{Target: t, Use: use}).Nodes; len(found) == 1 && (found[0] == n || (use == Clicking && !n.Control && n.Contains(found[0]) && !found[0].Control)) {
			return t
		}
	}
	if len(proposals) > 1 && proposals[0].Text != "" {
		t := proposals[1]
		if t.Nth = slices.Index(Find(snap, Spec{Target: t, Use: use}).Nodes, n) + 1; t.Nth > 0 && NthInFront(snap, Spec{Target: t, Use: use}) == nil {
			return t
		}
	}
	return contract.Target{Ref: ref}
}

// Likeness is how much a name resembles the wanted words, from 0 to 1, for ordering suggestions.
func Likeness(name, wanted string) float64 {
	pairs := func(text string) (all []string) {
		runes := []rune(" " + Fold(text) + " ")
		for i := range len(runes) - 1 {
			all = append(all, string(runes[i:i+2]))
		}
		return all
	}
	a, b := pairs(name), pairs(wanted)
	joined, shared := strings.Join(a, "\n"), 0
	for _, pair := range b {
		if strings.Contains(joined, pair) {
			shared++
		}
	}
	return min(1, 2*float64(shared)/float64(len(a)+len(b)))
}
