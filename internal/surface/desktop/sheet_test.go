package desktop

import (
	"fmt"
	"image"
	"testing"
)

func TestEveryColumnHasItsName(t *testing.T) {
	for column := range 1 << 14 {
		address := fmt.Sprint(columnName(column), column+1)
		if area, ok := areaOf(address); !ok || area != image.Rect(column, column, column+1, column+1) {
			t.Fatalf("%s is %v", address, area)
		}
	}
	if area, _ := areaOf("$C$9:A2"); area != image.Rect(0, 1, 3, 9) || columnName(1<<14-1) != "XFD" {
		t.Errorf("a range from its far corner is %v", area)
	}
}

func FuzzAreaOf(f *testing.F) {
	for _, seed := range []string{"A1", "A0", "A1:", "ZZZ9999999:A1", "A1:B2:C3", "Save"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if area, ok := areaOf(address); ok && (area.Empty() || area.Min.X < 0 || area.Min.Y < 0) {
			t.Errorf("%q is %v", address, area)
		}
	})
}
