package truth

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/ui"
)

var (
	pageFormats = wordList(".html .htm .xhtml")
	// An office program opens a page that is named as one of its own files, and applications make use of that.
	officeFormats = wordList(".xls .doc")
	binaryFormats = wordList(".pdf .zip .gz .tgz .7z .xlsx .docx .pptx .ods .odt .png .jpg .jpeg .gif .webp .mp3 .mp4")
	tableFormats  = wordList(".csv .tsv")
	pageStart     = regexp.MustCompile(`(?is)^(\x{FEFF}|\s|<!--.*?-->|<\?xml.*?>)*<(!doctype html|html|head|body|title|meta|form|h1|script)\b`)
)

// WrongDownload says why a file is not what was asked for, or is empty. Head is its first bytes, and path where it is to go.
func WrongDownload(file ui.Download, path string, head []byte) string {
	format := strings.ToLower(filepath.Ext(path))
	page, text := pageStart.Match(head), strings.HasPrefix(http.DetectContentType(head), "text/")
	switch {
	case file.Status >= http.StatusBadRequest:
		return fmt.Sprintf("the page made it of an answer with HTTP %d", file.Status)
	case page && isSignInPage(string(head)):
		return "it is a sign-in page"
	case page && format != "" && !slices.Contains(pageFormats, format) && !mayBePage(format, file.Name, head):
		return "it is a web page, and no " + format + " file"
	case page && errorWords.MatchString(plain(titleOf(head))) && !slices.Contains(officeFormats, format) && len(head) < 10*longestErrorFile:
		return "it is an error page"
	case len(head) == 0 && slices.Contains(binaryFormats, format):
		return "it is empty"
	case !text:
		return ""
	}
	var value any
	isJSON := json.Unmarshal(head, &value) == nil
	if fields, ok := value.(map[string]any); ok {
		if r := refusalIn(fields, deepestRefusal); r.text != "" && (format != ".json" || len(head) <= longestErrorFile) {
			return "it holds only the error " + quoted(r.text)
		}
	}
	line := bytes.TrimSpace(head)
	complains := len(line) <= longestErrorFile && !bytes.ContainsAny(line, "\n,;\t") && errorWords.MatchString(plain(string(line)))
	if complains && !isJSON && (slices.Contains(binaryFormats, format) || slices.Contains(tableFormats, format)) {
		return "it holds only the words " + quoted(string(line))
	}
	return ""
}

// mayBePage reports whether a file of that format may rightly hold HTML.
func mayBePage(format, suggested string, head []byte) bool {
	if slices.Contains(officeFormats, format) {
		return format == ".doc" || bytes.Contains(bytes.ToLower(head), []byte("<table"))
	}
	// Such as a template, or a page that is saved as text.
	return !slices.Contains(binaryFormats, format) && !slices.Contains(tableFormats, format) && format != ".json" && strings.EqualFold(filepath.Ext(suggested), format)
}

var pageTitle = regexp.MustCompile(`(?is)<(?:title|h1)[^>]*>(.*?)<`)

func titleOf(page []byte) string {
	if found := pageTitle.FindSubmatch(page); found != nil {
		return string(found[1])
	}
	return ""
}
