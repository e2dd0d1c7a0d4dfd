package contract

import (
	"slices"
	"time"
)

var (
	Comparisons = []string{"ne", "gt", "ge", "lt", "le"}
	Attributes  = []string{"scroll_top", "scroll_left", "files"}
)

// NeedsGoalMode reports whether a model would have to decide what these steps do.
func NeedsGoalMode(steps []Step) bool {
	return len(steps) == 0 || slices.ContainsFunc(steps, func(s Step) bool { return s.Op == Achieve })
}

// Ops lists the operations.
var Ops = []Op{
	Goto, NewTab, Back, Forward, Reload, CloseTab, SwitchTab, Click, DoubleClick, RightClick, Hover,
	Fill, Type, Select, Check, Uncheck, Press, Scroll, Drag, Upload, Download, Read, Wait,
	Screenshot, Export, Logs, Viewport, Achieve, SwitchTo, CloseWindow,
}

// Effects lists the effects.
var Effects = []Effect{None, Local, Submit, Send, Publish, Pay, Delete, Overwrite, Account}

// Bare reports whether the operation takes no argument.
func (op Op) Bare() bool {
	return slices.Contains([]Op{Back, Forward, Reload, CloseTab, CloseWindow}, op)
}

// Limit is the step's time for finding its control, and again for its expect.
func (s Step) Limit() time.Duration {
	if s.Timeout > 0 {
		return s.Timeout
	}
	return DefaultTimeout
}

func IsOp(key string) bool {
	return slices.Contains(Ops, Op(key))
}
