package progress

import (
	"fmt"
	"slices"
	"strings"
)

// A Cursor is a place in a contract, from the outside in, such as steps[3].goal[1]. The empty one is the start.
type Cursor []Level

// A Level is one entry of one list.
type Level struct {
	List  string `json:"list"`
	Index int    `json:"index"`
}

// Listed is the cursor of the contract's step with that index.
func Listed(index int) Cursor { return Cursor{{"steps", index}} }

// Whenever is the cursor of that `whenever` step.
func Whenever(index int) Cursor { return Cursor{{"whenever", index}} }

// Into returns the cursor of an entry of a list that lies under this one.
func (c Cursor) Into(list string, index int) Cursor {
	return append(slices.Clip(c), Level{list, index})
}

// Next is the entry after this one in the same list. After the start comes the first step.
func (c Cursor) Next() Cursor {
	if len(c) == 0 {
		return Listed(0)
	}
	last := c[len(c)-1]
	return c[:len(c)-1].Into(last.List, last.Index+1)
}

// Index is the place in the outermost list.
func (c Cursor) Index() int {
	if len(c) == 0 {
		return 0
	}
	return c[0].Index
}

func (c Cursor) String() string {
	if len(c) == 0 {
		return StartLabel
	}
	var levels []string
	for _, level := range c {
		levels = append(levels, fmt.Sprintf("%s[%d]", level.List, level.Index))
	}
	return strings.Join(levels, ".")
}
