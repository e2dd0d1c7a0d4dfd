package ui

import "time"

// A Query says what an observation is for, so that a surface may leave out the
// rest of a large screen. It may always return more.
type Query struct {
	// Names asks for whatever is named or captioned with all the words of one of them.
	Names []string `json:"names,omitempty"`
	// Texts asks for the smallest elements, and the fields, that hold one of them.
	Texts []string `json:"texts,omitempty"`
	// Near allows a surface with very many matches of the first name to return
	// only those around this text, and to set Snapshot.Partial.
	Near  string   `json:"near,omitempty"`
	Roles []string `json:"roles,omitempty"`
	Keys  []string `json:"keys,omitempty"`
	CSS   []string `json:"css,omitempty"`
	IDs   []ID     `json:"ids,omitempty"`
	// Inside asks for every control in these elements.
	Inside []ID `json:"inside,omitempty"`
	// Twisties asks for the switches that fold these items of a tree.
	Twisties []ID `json:"twisties,omitempty"`
	// Values asks only for the state of these fields.
	Values []ID `json:"values,omitempty"`
	// Controls asks for every visible control, heading and alert.
	Controls bool `json:"controls,omitempty"`
	// Pixels asks for what the picture shows too. The loop answers that, not the surface.
	Pixels bool `json:"-"`
	// Details asks for Node.Detail.
	Details bool `json:"details,omitempty"`
	// Items asks for Node.Item of the elements of these sorts, and Attribute for Node.Attribute.
	Items     []Sort `json:"items,omitempty"`
	Attribute string `json:"attribute,omitempty"`
	// Hints asks for Node.Hints, and for what stands in the way of the element Over, or else of the whole page.
	Hints bool `json:"hints,omitempty"`
	Over  ID   `json:"over,omitempty"`
	// Lines asks for Node.Lines.
	Lines bool `json:"lines,omitempty"`
	// Tabs asks for Snapshot.Tabs, which the loop fills in.
	Tabs bool `json:"-"`
	// Gist asks for Signs.Gist.
	Gist bool `json:"gist,omitempty"`
	// Focus asks for the element that has the keyboard.
	Focus bool `json:"focus,omitempty"`
}

// Activity is what a surface is still busy with.
type Activity struct {
	// Loading: a navigation is under way, and the snapshot is empty.
	Loading bool
	// Requests and Timers are what the last action set going. Timers includes
	// the animations that move or reveal a node of this snapshot.
	Requests, Timers bool
	// Other is any other request, short timer or finite animation.
	Other bool
	// Fetching: data is being fetched or streamed. Overdue: a request for some is so old that it may be
	// a long poll. OwnData: one of either kind is the last action's. These matter to a read alone.
	Fetching, Overdue, OwnData bool
	// Idle is for how long nothing is due that could change the screen. It is zero if
	// the screen has changed since the last look, or if the surface cannot tell.
	Idle time.Duration
}

// Own reports whether something that the last action set going is unfinished.
func (a Activity) Own() bool { return a.Loading || a.Requests || a.Timers }

// Any reports whether the screen is not settled.
func (a Activity) Any() bool { return a.Own() || a.Other }

// A Snapshot is the screen at one moment.
type Snapshot struct {
	URL, Title string
	// Document changes when the top document is replaced.
	Document int64
	// Nodes is in document order, frames in their place.
	Nodes []*Node
	// Values holds the state of those of Query.Values that still exist.
	Values  map[ID]string
	Partial bool
	// Item is the one that a loop is at, if it shows. The loop's other items are then left out.
	Item *Node
	// Omitted counts the controls that were too many for Query.Controls.
	Omitted int
	// Unread lists the origins of the visible frames that are out of scope.
	Unread []string
	Tabs   int
	// Errors is the task's, which the loop fills in. It is nil on a surface that does not tell of any.
	Errors *ErrorCount
	// Opaque is set when the window in front tells nothing of its content, or some window only a part.
	Opaque bool
	// Met has the role and name of each dialog, control and cell that the program has shown so far, if the query names it.
	// One that was in a row Repeats.
	Met   []Node
	Busy  Activity
	Signs Signs

	byID map[ID]*Node
}

// Link fills in Parent, Order and End, once Nodes is complete.
func (s *Snapshot) Link() {
	s.byID = make(map[ID]*Node, len(s.Nodes))
	for i, n := range s.Nodes {
		n.Order, n.End, n.Parent = i, i+1, s.byID[n.ParentID]
		s.byID[n.ID] = n
	}
	for i := len(s.Nodes) - 1; i >= 0; i-- {
		if n := s.Nodes[i]; n.Parent != nil {
			n.Parent.End = max(n.Parent.End, n.End)
		}
	}
}

// Node returns the node with that id, or nil.
func (s *Snapshot) Node(id ID) *Node { return s.byID[id] }
