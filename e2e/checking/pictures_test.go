package checking_test

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

// colours decodes a picture, and counts its red and its green pixels.
func colours(t *testing.T, data []byte) (size image.Point, red, green int) {
	t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	size = picture.Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			switch r, g, b, _ := picture.At(x, y).RGBA(); {
			case r > 0xc000 && g < 0x5000 && b < 0x5000:
				red++
			case g > 0xc000 && r < 0x5000 && b < 0x5000:
				green++
			}
		}
	}
	return size, red, green
}

func TestPictures(t *testing.T) {
	story := stories(t)
	// The secret is red wherever it shows, and the page's end is green.
	const shown = `<b style="background: #f00; color: #f00">` + secret + `</b>`
	tall := pages{"/": `<meta name=viewport content="width=device-width, initial-scale=1"><body style="margin: 0">` + shown + `
		<div style="height: 100vh; width: 700px"></div><div style="height: 400px"></div><button>Middle</button><p>` + shown + `<div style="height: 900px"></div><p>` + shown + `
		<div style="position: fixed; bottom: 0; right: 30px">` + shown + `</div><div style="position: fixed; top: 40%">` + shown + `</div>
		<div style="height: 20px; background: #0f0"></div>`}
	for name, browser := range map[string]string{"a window": "{viewport: 800x600}", "a phone": "{device: iPhone SE}"} {
		story("the whole page has no secret, in "+name, tall, func(t *testing.T, w world) {
			w.run("", `inputs: {pass: {env: PASS}}
scope: {write: [.]}
steps: [{click: Middle}, {screenshot: part.png}, {screenshot: whole.png, full_page: true}]
success: [{file: whole.png}]
browser: `+browser)
			part, red, _ := colours(t, w.read("part.png"))
			whole, moreRed, green := colours(t, w.read("whole.png"))
			if red+moreRed > 0 || green == 0 || whole.Y <= part.Y {
				t.Errorf("%v with %d red; %v with %d red and %d green", part, red, whole, moreRed, green)
			}
		})
	}

	story("only errand's own picture is replaced unasked", pages{"/": `<script>document.documentElement.style.background = location.hash</script>`}, func(t *testing.T, w world) {
		const shoot = "browser: {viewport: 200x100}\nscope: {write: [.]}\nsteps: [{screenshot: a.png}, {screenshot: a.jpg}]\nsuccess: [{file: a.jpg}]\nstart: "
		w.run("", shoot+`"$URL/#f00"`)
		w.run("", shoot+`"$URL/#0f0"`)
		for _, name := range []string{"a.png", "a.jpg"} {
			if _, red, green := colours(t, w.read(name)); red > 0 || green == 0 {
				t.Errorf("%s was not replaced", name)
			}
		}
		edited := string(w.read("a.png")) + "drawn on"
		w.home.Write(t, "a.png", edited)
		if w.run(api.EffectNotAllowed, shoot+"$URL/"); string(w.read("a.png")) != edited {
			t.Error("a picture that somebody had changed was replaced")
		}
	})
}
