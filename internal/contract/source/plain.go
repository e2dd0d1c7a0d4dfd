package source

// A Plain is a value of a YAML or JSON file that is no contract. With neither List nor Map set, it is a scalar.
type Plain struct {
	Line int
	// Key is set for the entries of a Map.
	Key, Text string
	List, Map []Plain
	// Null is set when nothing was written, or null.
	Null bool
}

// ReadPlain reads another of errand's files by the rules of a contract: the same encodings, limits and forgiving YAML.
func ReadPlain(data []byte) (Plain, error) {
	root, err := ReadTree(data)
	if err != nil {
		return Plain{}, err
	}
	return root.plain(), nil
}

func (n *Node) plain() Plain {
	p := Plain{Line: n.Line, Text: n.Text, Null: n.Kind == EmptyNode || n.IsNull()}
	switch n.Kind {
	case ListNode:
		p.List = []Plain{}
	case MapNode:
		p.Map = []Plain{}
	}
	for _, item := range n.Items {
		p.List = append(p.List, item.plain())
	}
	for _, e := range n.Entries {
		value := e.Value.plain()
		value.Key, value.Line = e.Key, e.Line
		p.Map = append(p.Map, value)
	}
	return p
}
