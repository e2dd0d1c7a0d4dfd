package parse

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no list of zones

	"golang.org/x/text/language"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/source"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/suggest"
)

var browserShape = source.Shape{
	What: "a map such as {locale: de-DE, device: phone} or {attach: true}",
	Keys: []string{"attach", "tab", "viewport", "locale", "timezone", "color_scheme", "device", "headers", "trust"},
	Hints: suggest.Synonyms(map[string]string{
		"locale": "language lang", "timezone": "tz timezone_id timezoneid", "color_scheme": "theme", "device": "mobile",
		"headers": "extra_headers extra_http_headers extrahttpheaders", "trust": "ca cert certificate",
		"a self-signed certificate on loopback is accepted; for another host, name its certificate's file in `trust`": "insecure ignore_https_errors ignorehttpserrors",
	}),
}

func readBrowser(r *source.Reader, v source.Value) (b contract.Browser) {
	fields, _ := r.Fields(v, browserShape)
	for _, f := range fields {
		switch f.Key {
		case "attach":
			b.Attach = r.Boolean(f)
		case "tab":
			b.Tab, _ = r.Fixed(f, "a tab's id")
		case "viewport":
			var ok bool
			if b.Viewport, ok = r.Fixed(f, "a size such as 1280x720"); ok {
				if _, _, err := contract.ParseViewport(b.Viewport); err != nil {
					r.Fail(f, "%v", err)
				}
			}
		case "locale":
			b.Locale = readLocale(r, f)
		case "timezone":
			b.Timezone = readTimezone(r, f)
		case "color_scheme":
			b.ColorScheme = source.OneOf(r, f, "appearance", contract.ColorSchemes, nil)
		case "device":
			b.Device = readDevice(r, f)
		case "headers":
			b.Headers = readHeaders(r, f)
		case "trust":
			b.Trust, _ = r.Template(f, "the path of a certificate's file")
		}
	}
	switch {
	case b.Tab != "" && !b.Attach:
		r.Fail(v, "`tab` names one of the user's own; add `attach: true`")
	case b.Viewport != "" && b.Attach:
		r.Fail(v, "the user's own window keeps its size; remove `viewport`, or use a `viewport` step")
	case b.Device != "" && b.Attach:
		r.Fail(v, "the user's own window keeps its size; remove `device` or `attach`")
	}
	return b
}

func readLocale(r *source.Reader, v source.Value) string {
	text, ok := r.Fixed(v, "a language such as de-DE")
	tag, err := language.Raw.Parse(text)
	if ok && err != nil {
		r.Fail(v, "unknown language %s; write its tag, such as de or de-DE", r.Show(text))
	}
	return tag.String()
}

func readTimezone(r *source.Reader, v source.Value) string {
	text, ok := r.Fixed(v, "a time zone such as Asia/Tokyo")
	if _, err := time.LoadLocation(text); ok && (err != nil || text == "Local") {
		r.Fail(v, "unknown time zone %s; write its IANA name, such as Asia/Tokyo or UTC", r.Show(text))
	}
	return text
}

func readDevice(r *source.Reader, v source.Value) string {
	text, ok := r.Fixed(v, "a device such as phone, tablet or Pixel 7")
	if _, known := contract.FindDevice(text); ok && !known {
		r.Fail(v, "unknown device %s; the nearest are %s, and `viewport` beside it gives any size", r.Show(text), suggest.Choices(suggest.Few(text, contract.DeviceNames())))
	}
	return text
}

func readHeaders(r *source.Reader, v source.Value) (headers map[string]string) {
	if v.Kind != source.MapNode || len(v.Entries) == 0 {
		r.Fail(v, "expected names and their values, as in `headers: {X-Preview: on}`")
		return nil
	}
	headers = map[string]string{}
	given := map[string]bool{}
	for _, e := range v.Entries {
		// Without a space after the colon, the value reads as a part of the name.
		name, _, _ := strings.Cut(e.Key, ":")
		at := v.Child(source.Entry{Key: r.Clip(name), Line: e.Line, Value: e.Value})
		if given[strings.ToLower(e.Key)] {
			r.Fail(at, "the header is given twice; remove one")
		}
		given[strings.ToLower(e.Key)], headers[e.Key] = true, *readWhole(r, at)
		if err := contract.CheckHeader(e.Key, headers[e.Key]); err != nil {
			r.Fail(at, "%v", err)
		}
	}
	return headers
}

var (
	credentialsHeader = regexp.MustCompile(`(?i)(authorization|auth|-key|bypass)$`)
	// A page may show a token without the word before it.
	credentialsScheme = regexp.MustCompile(`(?i)^\s*((bearer|basic|token) +)?`)
)

// shortestCredentials keeps a switch such as `X-Auth: on` from being masked wherever that word is.
const shortestCredentials = 6

// hideCredentials makes a secret of each header that is called as credentials are. One that is spelt out becomes an input.
func hideCredentials(r *source.Reader, c *contract.Contract) {
	headers := c.Browser.Headers
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !lexicon.NamesSecret(name) && !credentialsHeader.MatchString(name) {
			continue
		}
		scheme, uses := credentialsScheme.FindString(headers[name]), contract.Placeholder.FindAllStringSubmatch(headers[name], -1)
		for _, use := range uses {
			makeSecret(r, c, use[1])
		}
		if secret := headers[name][len(scheme):]; uses == nil && len(secret) >= shortestCredentials {
			input := contract.InputName(name, func(taken string) bool { return r.Inputs[taken] || r.Reads[taken] })
			declare(r, c, input, contract.Input{Value: secret, Secret: true, Purpose: "the header " + name})
			headers[name] = scheme + "{{" + input + "}}"
		}
	}
}

func browserSchema() object {
	return closed(object{
		"attach":       flag("Work in the user's own running browser."),
		"tab":          about("There, use the tab with this id, if there is one.", ref("words")),
		"viewport":     about("The size of a private context, as in 1280x720.", argumentSchema(contract.Viewport)),
		"locale":       about("The browser's language, as in de-DE.", ref("words")),
		"timezone":     about("Its time zone, as in Asia/Tokyo.", ref("words")),
		"color_scheme": about("The appearance that it prefers.", object{"enum": contract.ColorSchemes}),
		"device":       about("The phone or tablet that it passes for.", with(ref("words"), "examples", contract.DeviceNames())),
		"headers":      about("Sent with each request to an origin in scope.", object{"type": "object", "minProperties": 1, "additionalProperties": ref("text")}),
		"trust":        about("A file of certificates to accept, or of their authority's.", ref("path")),
	})
}
