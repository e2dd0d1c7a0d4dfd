package policy

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

// Masked stands in for a secret.
const Masked = "[secret]"

// Secrets takes secrets out of text. The zero value is ready, and it is safe for concurrent use.
type Secrets struct {
	mu       sync.Mutex
	values   []string
	patterns []*regexp.Regexp
}

// Add makes a value secret from now on.
func (s *Secrets) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value = strings.TrimSpace(value)
	if value == "" || slices.Contains(s.values, value) {
		return
	}
	// The longest goes first, so that one secret inside another leaves nothing of either.
	at, _ := slices.BinarySearchFunc(s.values, value, func(a, b string) int { return len(b) - len(a) })
	s.values = slices.Insert(s.values, at, value)
	s.patterns = slices.Insert(s.patterns, at, patternFor(value))
}

// Include makes another's secrets these too.
func (s *Secrets) Include(other *Secrets) {
	other.mu.Lock()
	values := slices.Clone(other.values)
	other.mu.Unlock()
	for _, value := range values {
		s.Add(value)
	}
}

// longestSpelt bounds the pattern of a very long secret; the rest is matched loosely.
const longestSpelt = 400

// patternFor matches a secret in any mix of encodings, in any case, and with
// the spaces and dashes that a field's mask or a line break may have added.
func patternFor(secret string) *regexp.Regexp {
	runes := []rune(strings.Join(strings.Fields(secret), " "))
	var b strings.Builder
	b.WriteString("(?is)")
	for i, r := range runes {
		if i > 0 && len(runes) >= 8 {
			b.WriteString(`[ \-]?`)
		}
		if i >= longestSpelt && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			b.WriteString(`.{1,12}?`)
		} else {
			b.WriteString(spellings(r))
		}
	}
	return regexp.MustCompile(b.String())
}

func spellings(r rune) string {
	char := string(r)
	switch {
	case r == ' ':
		return `(?:\s|\+|%(?:25)*(?:20|2b|0a|0d|09)|\\[nrt]|&nbsp;|\x{a0})+`
	case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		return fmt.Sprintf(`(?:%s|%%%02x)`, char, r)
	}
	var percent, escaped string
	for _, c := range []byte(char) {
		percent += fmt.Sprintf(`%%(?:25)*%02x`, c)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		escaped += fmt.Sprintf(`\\+u%04x`, unit)
	}
	named := html.EscapeString(char)
	if r == '"' {
		named = "&quot;"
	}
	// The plain form goes last, as it is how some of the others begin.
	return fmt.Sprintf(`(?:%s|%s|&#0*%d;|&#x0*%x;|%s|\\*%s)`, percent, escaped, r, r, regexp.QuoteMeta(named), regexp.QuoteMeta(char))
}

// Mask returns the text without secrets.
func (s *Secrets) Mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, pattern := range s.patterns {
		// A page, or errand itself, may have cut the text short in the middle of one.
		for n := len(s.values[i]) - 1; n >= 4 && strings.Contains(text, "…"); n-- {
			text = strings.ReplaceAll(text, s.values[i][:n]+"…", Masked+"…")
		}
		parts := strings.Split(text, Masked)
		for j := range parts {
			parts[j] = pattern.ReplaceAllLiteralString(parts[j], Masked)
		}
		text = strings.Join(parts, Masked)
	}
	return text
}

// In reports whether the text holds a secret.
func (s *Secrets) In(text string) bool { return s.Mask(text) != text }

// Forms lists each secret as a page might show it.
func (s *Secrets) Forms() (forms []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range s.values {
		quoted := fmt.Sprintf("%q", value)
		forms = append(forms, value, url.QueryEscape(value), url.PathEscape(value), quoted[1:len(quoted)-1])
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// MaskValue masks every string in what a read gave, or in decoded JSON.
func (s *Secrets) MaskValue(value any) any {
	switch v := value.(type) {
	case string:
		return s.Mask(v)
	case []any:
		masked := make([]any, len(v))
		for i, each := range v {
			masked[i] = s.MaskValue(each)
		}
		return masked
	case map[string]any:
		masked := make(map[string]any, len(v))
		for key, each := range v {
			masked[s.Mask(key)] = s.MaskValue(each)
		}
		return masked
	}
	return value
}
