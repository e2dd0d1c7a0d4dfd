package contract

import (
	"runtime"
	"testing"
)

func TestParseKey(t *testing.T) {
	mac := runtime.GOOS == "darwin"
	for text, want := range map[string]Key{
		"Enter":           {Name: "Enter"},
		"return":          {Name: "Enter"},
		"ESC":             {Name: "Escape"},
		"Page Down":       {Name: "PageDown"},
		"down":            {Name: "ArrowDown"},
		"f12":             {Name: "F12"},
		"Space":           {Name: " "},
		" ":               {Name: " "},
		"A":               {Name: "A"},
		"é":               {Name: "é"},
		"+":               {Name: "+"},
		"Control+A":       {Name: "a", Control: true},
		"ctrl + KeyA":     {Name: "a", Control: true},
		"Ctrl-Alt-Del":    {Name: "Delete", Control: true, Alt: true},
		"Control++":       {Name: "+", Control: true},
		"Control+-":       {Name: "-", Control: true},
		"Shift+Tab":       {Name: "Tab", Shift: true},
		"Cmd+Shift+z":     {Name: "Z", Meta: true, Shift: true},
		"ControlOrMeta+s": {Name: "s", Meta: mac, Control: !mac},
	} {
		if got, err := ParseKey(text); got != want || err != nil {
			t.Errorf("%q gives %+v, %v; want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "Control", "Control+", "F13", "hello", "a+b", "Hyper+a", "Tab Tab", "\x00"} {
		if got, err := ParseKey(text); err == nil {
			t.Errorf("%q gives %+v, want an error", text, got)
		}
	}
}

func TestParseViewport(t *testing.T) {
	for _, text := range []string{"390x844", "390 X 844", "390×844"} {
		if w, h, err := ParseViewport(text); w != 390 || h != 844 || err != nil {
			t.Errorf("%q gives %d, %d, %v", text, w, h, err)
		}
	}
	for _, text := range []string{"", "390", "0x844", "-1x2", "390x99999", "1x2x3"} {
		if _, _, err := ParseViewport(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
