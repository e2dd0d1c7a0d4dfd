package widget

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/ui"
)

// setSlider moves a slider by its keys, learning from the first how far one takes it.
func setSlider(ctx context.Context, f *field) error {
	text := f.step.Values[0]
	wanted, notNumber := strconv.ParseFloat(strings.TrimSpace(text), 64)
	strides := map[bool]float64{} // by whether it is a page key
	for turn := 0; ; turn++ {
		var now float64
		paging, presses := false, 1
		found, _, err := f.Act(ctx, func() (drive.Found, ui.Action, error) {
			found, err := f.find(ctx, f.search)
			if err != nil {
				return found, ui.Action{}, err
			}
			n := found.Node
			now, _ = strconv.ParseFloat(n.Value, 64)
			gap := math.Abs(wanted - now)
			if notNumber == nil && gap < 1e-9 {
				return found, ui.Action{}, drive.ErrAlready
			}
			stride, known := strides[false]
			if notNumber != nil || turn > 8 || (known && (stride == 0 || gap < stride/2)) {
				return found, ui.Action{}, f.rejected(n, n.Value)
			}
			if page, tried := strides[true]; known && gap > 50*stride && (!tried || (page > stride && page < gap)) {
				paging, stride = true, page
			}
			if stride > 0 {
				presses = min(max(1, int(gap/stride+1e-6)), longestTyped)
			}
			return found, ui.Action{Kind: ui.Press, Key: contract.Key{Name: sliderKey(n, paging, wanted > now)}, Repeat: presses}, nil
		})
		if already(err) {
			f.Passed("the slider is at %s", text)
			f.remember(found.Node)
			return nil
		} else if err != nil {
			return err
		}
		n, err := f.reread(ctx, f.search, found)
		if err != nil || n == nil {
			return cmp.Or(err, f.rejected(found.Node, ""))
		}
		after, _ := strconv.ParseFloat(n.Value, 64)
		if _, known := strides[paging]; !known || after == now {
			strides[paging] = math.Abs(after-now) / float64(presses)
		}
	}
}

func sliderKey(n *ui.Node, paging, up bool) string {
	keys := [2]string{"ArrowDown", "ArrowUp"}
	if paging {
		keys = [2]string{"PageDown", "PageUp"}
	} else if n.Role == "slider" && !n.Upright {
		keys = [2]string{"ArrowLeft", "ArrowRight"}
	}
	if up {
		return keys[1]
	}
	return keys[0]
}
