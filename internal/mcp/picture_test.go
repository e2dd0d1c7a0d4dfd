package mcp

import (
	"bytes"
	"encoding/json"
	"image/jpeg"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

func TestScreenshotsAreSmallAndMasked(t *testing.T) {
	// The page is green, and what is typed shows in red.
	site := testkit.NewSite(t, map[string]string{"/": `<body style="background: #0f0"><label>Key <input oninput="echo.textContent = value"></label>
		<p><b id=echo style="font-size: 40px; background: #f00; color: #f00"></b>`})
	h := newUser(t).connect()
	pictured := func(tool string, arguments args) string {
		t.Helper()
		arguments["screenshot"] = true
		h.send(tool, arguments)
		answer := h.receive()
		if len(answer.Content) != 2 {
			t.Fatalf("%s gave %+v, want a text and an image", tool, answer)
		}
		picture, err := jpeg.Decode(bytes.NewReader(answer.Content[1].Data))
		if err != nil {
			t.Fatalf("%s gave %+v: %v", tool, answer, err)
		}
		size := picture.Bounds().Size()
		if r, g, _, _ := picture.At(400, 400).RGBA(); size.X != longestSide || g < 0xc000 || r > 0x5000 {
			t.Errorf("%s: the picture of %v does not show the page", tool, size)
		}
		for i := range size.X * size.Y {
			if r, g, _, _ := picture.At(i%size.X, i/size.X).RGBA(); r > 0xc000 && g < 0x5000 {
				t.Fatalf("%s: the picture shows the secret", tool)
			}
		}
		return answer.Content[0].Text
	}
	var stop api.Result
	h.must(json.Unmarshal([]byte(pictured("run_task", args{"contract": `{goal: Enter the key, start: "` + site.URL + `", session: own, inputs: {pw: {env: ERRAND_INPUT_PW}},
		steps: [{fill: Key, value: "{{pw}}"}, {click: {name: Zebra}, timeout: 200ms}], success: [{text: Never}]}`})), &stop))
	h.wantIn(pictured("diagnose_task", args{"task_id": stop.TaskID}), "timeline")
	h.wantIn(pictured("observe", args{"task_id": stop.TaskID}), "Key")
	h.wantIn(pictured("observe", args{"session": "own"}), "Key")
}
