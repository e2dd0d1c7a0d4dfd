package install

import "strings"

// lineEnding returns the ending of text's first line.
func lineEnding(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// styled gives block, written with \n, the line endings of text.
func styled(block, text string) string {
	return strings.ReplaceAll(block, "\n", lineEnding(text))
}

// appendBlock adds block to text, after a blank line.
func appendBlock(text, block string, at *placement) string {
	switch {
	case text == "":
		at.Newlines = 0
	case strings.HasSuffix(text, "\n"):
		at.Newlines = 1
	default:
		at.Newlines = 2
	}
	return text + styled(strings.Repeat("\n", at.Newlines)+block, text)
}

// closeGap joins the text that stood before and after a block, without the
// line breaks, of the kind nl, that [appendBlock] put before it.
func closeGap(before, after, nl string, at placement) string {
	if at.Newlines == 2 && after == "" && strings.HasSuffix(before, nl+nl) {
		return strings.TrimSuffix(before, nl+nl)
	}
	if at.Newlines > 0 && strings.HasSuffix(before, "\n"+nl) {
		before = strings.TrimSuffix(before, nl)
	}
	return before + after
}
