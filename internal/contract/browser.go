package contract

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/errand-gui/errand/internal/suggest"
)

// ColorSchemes are what `color_scheme` may be.
var ColorSchemes = []string{"light", "dark"}

// A Device is a phone or a tablet, held upright.
type Device struct {
	Width, Height int
	// Scale is how many pixels of its screen make one of a page's.
	Scale     float64
	UserAgent string
}

const (
	safari  = " AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)" + safari
	iPad    = "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X)" + safari
	android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
)

var devices = map[string]Device{
	"phone": {390, 844, 3, iPhone}, "tablet": {820, 1180, 2, iPad}, "Android": {412, 915, 2.625, android},
	"iPhone": {390, 844, 3, iPhone}, "iPhone SE": {375, 667, 2, iPhone},
	"iPhone 12": {390, 844, 3, iPhone}, "iPhone 13": {390, 844, 3, iPhone}, "iPhone 14": {390, 844, 3, iPhone},
	"iPhone 15": {393, 852, 3, iPhone}, "iPhone 16": {393, 852, 3, iPhone},
	"iPhone 14 Pro": {393, 852, 3, iPhone}, "iPhone 15 Pro": {393, 852, 3, iPhone}, "iPhone 15 Pro Max": {430, 932, 3, iPhone},
	"iPad": {820, 1180, 2, iPad}, "iPad Mini": {768, 1024, 2, iPad}, "iPad Pro": {1024, 1366, 2, iPad},
	"Pixel 5": {393, 851, 2.75, android}, "Pixel 7": {412, 915, 2.625, android}, "Pixel 8": {412, 915, 2.625, android},
	"Galaxy S24": {360, 780, 3, android},
}

// DeviceNames lists what `device` may be.
func DeviceNames() []string { return slices.Sorted(maps.Keys(devices)) }

// FindDevice ignores case and spacing. "mobile" is a phone.
func FindDevice(name string) (Device, bool) {
	name = strings.Replace(suggest.Squash(name), "mobile", "phone", 1)
	for known, device := range devices {
		if suggest.Squash(known) == name {
			return device, true
		}
	}
	return Device{}, false
}

// Emulates reports whether the contract asks for a browser that differs from the usual one in more than its size.
func (b Browser) Emulates() bool {
	return b.Locale != "" || b.Timezone != "" || b.ColorScheme != "" || b.Device != "" || len(b.Headers) > 0 || b.Trust != ""
}

var browsersOwnHeaders = strings.Fields("host content-length transfer-encoding connection keep-alive upgrade te trailer cookie2 set-cookie")

// CheckHeader says why a header cannot be sent. The message never has the value, which may be a secret.
func CheckHeader(name, value string) error {
	switch lower := strings.ToLower(name); {
	case !httpguts.ValidHeaderFieldName(name):
		return errors.New("a header's name has only letters, digits and dashes, as in `X-Preview: on`")
	case lower == "cookie":
		return fmt.Errorf("the browser sets %s itself; sign in with steps, and keep that with `session`", name)
	case slices.Contains(browsersOwnHeaders, lower) || strings.HasPrefix(lower, "proxy-"):
		return fmt.Errorf("the browser sets %s itself; remove it", name)
	case !httpguts.ValidHeaderFieldValue(value):
		return fmt.Errorf("the value of the header %s has a line break or another control character; take that out", name)
	}
	return nil
}

// OnlyErrors reports whether conditions ask for nothing but the number of errors, and so cannot show that anything was done.
func OnlyErrors(conditions []Condition) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool { c.Errors = nil; return c.String() != "" })
}
