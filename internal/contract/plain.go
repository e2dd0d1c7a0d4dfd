package contract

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
	root, err := readTree(data)
	if err != nil {
		return Plain{}, err
	}
	return root.plain(), nil
}

func (n *node) plain() Plain {
	p := Plain{Line: n.line, Text: n.text, Null: n.kind == emptyNode || n.isNull()}
	switch n.kind {
	case listNode:
		p.List = []Plain{}
	case mapNode:
		p.Map = []Plain{}
	}
	for _, item := range n.items {
		p.List = append(p.List, item.plain())
	}
	for _, e := range n.entries {
		value := e.value.plain()
		value.Key, value.Line = e.key, e.line
		p.Map = append(p.Map, value)
	}
	return p
}
