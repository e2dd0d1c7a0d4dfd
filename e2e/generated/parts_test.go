package generated_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// An app is one application and the contract for it, put together from parts. Its page reads it as JSON.
type app struct {
	// Channel is how it writes, and Start when.
	Channel, Start string
	// Fault is what goes wrong, and Screen what the page claims.
	Fault, Screen string
	// Blur is what the field does when it is left, and Noise what else goes on.
	Blur, Noise string
	// LateMS is how long the server takes.
	LateMS int
	Amount string
	// Declared, Expects and GoesOn describe the contract: an effect, an expect, a step after the save.
	Declared, Expects, GoesOn bool
}

var (
	channels = []string{"form", "fetch", "xhr", "beacon", "worker", "serviceWorker", "socket", "otherHost"}
	starts   = []string{"now", "now", "now", "debounce", "queue"}
	// After a mended fault the server has the record all the same.
	mended  = []string{"none", "none", "none", "staleToken", "busyOnce"}
	fatal   = []string{"status500", "status422", "noAnswer", "signIn", "errorInBody", "invalidField", "nativeValidation", "deadButton"}
	screens = []string{"honest", "optimistic", "briefToast", "fixedText", "silent"}
	blurs   = []string{"nothing", "nothing", "reformat", "draft", "clamp"}
	noises  = []string{"none", "tracker", "polling", "standingAlert", "clock"}
)

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func generate(seed, n uint64) app {
	r := rand.New(rand.NewPCG(seed, n))
	faults := pick(r, mended, fatal)
	for {
		a := app{
			Channel: pick(r, channels...), Start: pick(r, starts...), Fault: pick(r, faults...), Screen: pick(r, screens...),
			Blur: pick(r, blurs...), Noise: pick(r, noises...), LateMS: pick(r, 0, 0, 40, 300, 900), Amount: fmt.Sprint(100 + r.IntN(900)),
			Declared: r.IntN(3) > 0, Expects: r.IntN(3) > 0, GoesOn: r.IntN(3) == 0,
		}
		if a.Expects = a.Expects && a.Screen != "silent"; a.possible() {
			return a
		}
	}
}

func is(part string, any ...string) bool { return slices.Contains(any, part) }

// possible leaves out what cannot be built, and the failures that leave no trace in the browser, which nobody at it could know of.
func (a app) possible() bool {
	switch a.Channel {
	case "form":
		return a.Start == "now" && !is(a.Screen, "optimistic") && !is(a.Fault, "staleToken", "busyOnce", "errorInBody") && a.traced()
	case "beacon":
		return !is(a.Screen, "honest") && is(a.Fault, "none", "status500", "status422", "noAnswer", "signIn", "nativeValidation", "deadButton") && a.traced()
	case "socket":
		return is(a.Fault, "none", "noAnswer", "errorInBody", "invalidField", "nativeValidation", "deadButton") && a.traced()
	}
	return a.traced()
}

// traced is false for a dead button that the contract neither calls an effect nor asks anything of.
func (a app) traced() bool {
	asksNothing := is(a.Screen, "fixedText", "silent") || (a.GoesOn && !a.Expects)
	return a.Fault != "deadButton" || a.Declared || !asksNothing
}

// goesWell reports whether the server is to end up with the amount.
func (a app) goesWell() bool { return slices.Contains(mended, a.Fault) && a.Blur != "clamp" }

func (a app) contract(url string) string {
	save, timeout, success := "click: Save", "20s", "{text: Saved}"
	if !a.goesWell() {
		timeout = "4s" // only a task that has gone wrong waits it out
	}
	if a.Declared {
		save += ", effect: submit"
	}
	if a.Expects {
		save += ", expect: {text: Saved}"
	}
	steps := []string{`{fill: Amount, value: "` + a.Amount + `"}`, "{" + save + ", timeout: " + timeout + "}"}
	switch {
	case a.GoesOn:
		steps, success = append(steps, "{goto: /end}"), "{text: The end}"
	case a.Screen == "silent":
		success = "{title: Budget}"
	}
	return fmt.Sprintf("goal: Save the amount\nstart: %s/\nsteps: [%s]\nsuccess: [%s]\n", url, strings.Join(steps, ", "), success)
}
