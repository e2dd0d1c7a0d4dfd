package ui

import "slices"

// A Sort is the elements with one of these roles or selectors. Without either, it is all that a query finds.
type Sort struct {
	Roles []string `json:"roles,omitempty"`
	CSS   []string `json:"css,omitempty"`
}

// An Item is what a loop needs to know of an element that may be one of a list's.
type Item struct {
	// Text is what it shows, less its buttons.
	Text string `json:"text"`
	// Cells are its texts by column. What is not a row has Pieces, by their place in it.
	Cells  []Fact `json:"cells"`
	Pieces []Fact `json:"pieces"`
	// Links are its addresses, and Marks the ids in its attributes.
	Links []string `json:"links"`
	Marks []Fact   `json:"marks"`
	// Kind is equal for the items of one list.
	Kind string `json:"kind"`
	// Frame is set for a row that only frames the data: a header, a footer, or one across all columns.
	Frame bool `json:"frame"`
	// Pager is set for a part of one, and Off for what is drawn as disabled.
	Pager bool `json:"pager"`
	Off   bool `json:"off"`
	// Current is set for what is marked as the page that is shown, and Folded for an item whose group has a closed one beside it.
	Current bool `json:"current"`
	Folded  bool `json:"folded"`
	// Entries, of the page's body alone, is a selector for the entries of its largest list that has no roles.
	Entries string `json:"entries"`
	// Fetches, likewise, counts the document's requests for data, or is -1 once the browser has stopped counting.
	Fetches int `json:"fetches"`
	// Offset is how far what holds it is scrolled, and Below means that it could go further.
	Offset int  `json:"offset"`
	Below  bool `json:"below"`
	// Windowed is set in a list that draws only what is in view, and Lagging until it has drawn that.
	Windowed bool `json:"windowed"`
	Lagging  bool `json:"lagging"`
}

// A Fact is a text, and what it is called.
type Fact struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Drop takes nodes out of the snapshot, with all that they hold.
func (s *Snapshot) Drop(nodes []*Node) {
	dropped := make([]bool, len(s.Nodes))
	for _, n := range nodes {
		for i := n.Order; i < n.End; i++ {
			dropped[i] = true
		}
	}
	s.Nodes = slices.DeleteFunc(s.Nodes, func(n *Node) bool { return dropped[n.Order] })
	s.Link()
}

// Part returns a copy with nothing but a node, what it holds, what holds it, and some more nodes in it.
func (s *Snapshot) Part(n *Node, more ...*Node) *Snapshot {
	part := &Snapshot{URL: s.URL, Title: s.Title, Document: s.Document, Tabs: s.Tabs}
	for up := n.Parent; up != nil; up = up.Parent {
		part.Nodes = append(part.Nodes, &Node{ID: up.ID, ParentID: up.ParentID, Role: up.Role})
	}
	slices.Reverse(part.Nodes)
	for _, in := range slices.Concat(s.Nodes[n.Order:n.End], more) {
		part.Nodes = append(part.Nodes, new(*in))
	}
	part.Link()
	return part
}
