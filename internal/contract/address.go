package contract

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// ExpandAddress is [Expand] for a URL. A text that begins it is taken as an address, and any other as text.
func ExpandAddress(address string, lookup Lookup) (string, error) {
	x := expander{lookup: lookup}
	if address = x.replace(address, escapeURL); x.err != nil {
		return "", x.err
	}
	return address, nil
}

func (x *expander) address(text string) string { return x.nonBlank(text, x.replace(text, escapeURL)) }

var (
	inAuthority = regexp.MustCompile(`^(\w+:)?//[^/]*$`)
	beforeHost  = regexp.MustCompile(`^[^/?#]*@`)
)

// escapeURL keeps a value from ending the part of an address that it stands in. In a path it may have several segments.
func escapeURL(before, value, after string) string {
	whole := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	_, fragment, inFragment := strings.Cut(before, "#")
	segments := strings.Split(value, "/")
	switch {
	case strings.TrimSpace(before) == "":
		return value
	case strings.Contains(fragment, "?"), !inFragment && strings.Contains(before, "?"), slices.Contains(segments, ".."):
		return whole(value)
	case inAuthority.MatchString(before) && beforeHost.MatchString(after):
		return whole(value)
	case inAuthority.MatchString(before):
		return strings.NewReplacer("%", "%25", "&", "%26", "#", "%23", "?", "%3F", "@", "%40", `\`, "%5C").Replace(value)
	}
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), "&", "%26")
	}
	return strings.Join(segments, "/")
}
