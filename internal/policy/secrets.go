package policy

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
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
		switch {
		case i >= longestSpelt && !unicode.IsLetter(r) && !unicode.IsDigit(r):
			b.WriteString(`.{1,12}?`)
		case r == ' ':
			b.WriteString(anySpace(secret))
		default:
			b.WriteString(spellings(r))
		}
	}
	return regexp.MustCompile(b.String())
}

const backslash = `(?:\\|%(?:25)*5c)`

// anySpace matches a run of the usual spaces, and of any others that the secret has.
func anySpace(secret string) string {
	forms := []string{`\s|\+|%(?:25)*(?:20|2b|0a|0d|09)|&nbsp;|\x{a0}`, backslash + `+[nrt]`}
	for _, r := range secret {
		if unicode.IsSpace(r) && !strings.ContainsRune(" \n\r\t", r) && !slices.Contains(forms, spellings(r)) {
			forms = append(forms, spellings(r))
		}
	}
	return "(?:" + strings.Join(forms, "|") + ")+"
}

func spellings(r rune) string {
	char := string(r)
	if isPlain(r) {
		return fmt.Sprintf(`(?:%s|%%%02x)`, char, r)
	}
	var percent, escaped string
	for _, c := range []byte(char) {
		percent += fmt.Sprintf(`%%(?:25)*%02x`, c)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		escaped += fmt.Sprintf(`%s+u%04x`, backslash, unit)
	}
	// The first character of an entity, and its last, may themselves be encoded.
	const and, end = `(?:&|%(?:25)*26|\\+u0026)(?:amp(?:;|%3b))*`, `(?:;|%3b)`
	forms := []string{percent, escaped, fmt.Sprintf(`%s(?:#|%%23)(?:0*%d|x0*%x)%s`, and, r, r, end)}
	if name := entities[r]; name != "" {
		forms = append(forms, and+name+end)
	}
	if quoted := strconv.Quote(char); !strconv.IsPrint(r) {
		forms = append(forms, backslash+"+"+quoted[2:len(quoted)-1])
	}
	// A letter may become several, as ß does in capitals, or é when it is decomposed.
	for _, other := range []string{cases.Upper(language.Und).String(char), norm.NFD.String(char)} {
		if other != char {
			forms = append(forms, regexp.QuoteMeta(other))
		}
	}
	// The plain form goes last, as it is how some of the others begin.
	return backslash + "*(?:" + strings.Join(append(forms, regexp.QuoteMeta(char)), "|") + ")"
}

var entities = map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}

// Mask returns the text without secrets.
func (s *Secrets) Mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, pattern := range s.patterns {
		parts := strings.Split(text, Masked)
		if strings.Contains(s.values[i], Masked) {
			parts = []string{text}
		}
		for j := range parts {
			parts[j] = pattern.ReplaceAllLiteralString(parts[j], Masked)
		}
		text = strings.Join(parts, Masked)
	}
	for _, value := range s.values {
		text = maskPieces(text, value)
	}
	return text
}

const (
	// shortestCut is how much of a secret is masked beside a mark that something was left out.
	shortestCut = 4
	// shortestPiece is how much of it is masked anywhere. Less would be found in ordinary words.
	shortestPiece = 8
)

var cutMarks = []string{"…", "...", "**", "••", "●●", "xxx", "XXX"}

// maskPieces masks the beginning or the end of a secret that a page, or errand itself, has cut short.
func maskPieces(text, secret string) string {
	for _, end := range []bool{false, true} {
		piece := func(n int) string {
			if end {
				return secret[len(secret)-n:]
			}
			return secret[:n]
		}
		longest := sort.Search(len(secret), func(n int) bool { return !strings.Contains(text, piece(n)) }) - 1
		for n := longest; n >= shortestCut; n-- {
			part := piece(n)
			switch {
			case !utf8.ValidString(part) || strings.Contains(Masked, part):
			case n >= shortestPiece && 2*n > min(len(secret), 4*shortestPiece) && !isCommonPart(part, secret):
				text = strings.ReplaceAll(text, part, Masked)
			default:
				text = maskBesideMark(text, part, end)
			}
		}
	}
	return text
}

// isCommonPart reports whether a piece is one that a page has for reasons of its own: the domain of
// a mail address, the host of a URL, or the plain word that a password was made from.
func isCommonPart(piece, secret string) bool {
	if _, domain, ok := strings.Cut(secret, "@"); ok && strings.HasSuffix("@"+domain, piece) {
		return true
	}
	word := !strings.ContainsFunc(piece[1:], func(r rune) bool { return !unicode.IsLower(r) }) && len(piece) < 2*shortestPiece
	return word || (strings.HasPrefix(piece, "http") && strings.Count(strings.TrimSuffix(piece, "/"), "/") <= 2)
}

func maskBesideMark(text, piece string, isEnd bool) string {
	for _, mark := range cutMarks {
		for _, gap := range []string{"", " "} {
			if isEnd {
				text = strings.ReplaceAll(text, mark+gap+piece, mark+gap+Masked)
			} else {
				text = strings.ReplaceAll(text, piece+gap+mark, Masked+gap+mark)
			}
		}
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
		forms = append(forms, value, url.QueryEscape(value), url.PathEscape(value), quoted[1:len(quoted)-1],
			// What a script's encodeURIComponent, encodeURI and URLSearchParams make of it.
			percentEncoded(value, "-_.!~*'()"), percentEncoded(value, "-_.!~*'();/?:@&=+$,#"), strings.ReplaceAll(percentEncoded(value, "-_.* "), " ", "+"))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func percentEncoded(text, kept string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if isPlain(rune(c)) || strings.IndexByte(kept, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

func isPlain(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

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
