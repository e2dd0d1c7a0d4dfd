package truth

import (
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// The words of messages, in English, German, Spanish, French, Vietnamese, Chinese and Japanese.
var (
	errorWords = phrases(`errors?|failed|failure|could ?n[o']t|can ?n[o']t|can't|unable|invalid|not (valid|saved|sent|allowed|permitted|authori[sz]ed)|`+
		`denied|forbidden|rejected|declined|refused|incorrect|wrong|expired|try again|is required|must|already (exists|taken|in use)|`+
		`fehler|fehlgeschlagen|ungültig|konnte nicht|nicht gespeichert|no se pudo|inválid[oa]|no válid[oa]|falló|erreur|échec|échoué|impossible|invalide|`+
		`lỗi|thất bại|không thể|không hợp lệ`, `错误|錯誤|失败|失敗|无效|无法|エラー|できません|無効`)
	successWords = phrases(`success\pL*|saved|created|updated|added|sent|deleted|removed|submitted|published|done|completed?|thanks?|copied|received|`+
		`gespeichert|erfolgreich|guardad[oa]s?|éxito|enregistrée?s?|succès|thành công|đã lưu`, `成功|已保存|完了|しました`)
	// calmWords undo the error words in them.
	calmWords = phrases(`(no|0|without|zero) (errors?|failures?|failed)|errors?: 0|failed: 0`, `没有错误`)
	// adviceWords are error words that advice uses too. With unkeptWords it is no advice.
	adviceWords = phrases(`must|expired|can ?n[o']t|can't|is required|rejected|declined`, `无法|できません`)
	unkeptWords = phrases(`(can ?n[o']t|can't) (be )?(save|send|sent|submit|store|create|update|delete|process|complete)\pL*|(was|were|been) (rejected|declined)`, `保存`)
	// refusalWords are the good news of a control with refusingWords.
	refusingWords = phrases(`reject|decline|deny|refuse`, `拒绝|却下`)
	refusalWords  = phrases(`rejected|declined|denied|refused`, `已拒绝`)
	// cautionWords make a message a warning about what is yet to be done, however red it is.
	cautionWords = phrases(`be undone|irreversible|permanently|are you sure|rückgängig|deshacer|irréversible|hoàn tác`, `撤销|元に戻`)
)

func phrases(spaced, unspaced string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\PL)(?:` + spaced + `)(?:$|\PL)|` + unspaced)
}

func plain(text string) string { return strings.ReplaceAll(strings.ToLower(text), "’", "'") }

// NewNotices returns those that were not there before. A number that has moved on makes none new.
func NewNotices(before, now []ui.Notice) []ui.Notice {
	return slices.DeleteFunc(slices.Clone(now), func(n ui.Notice) bool {
		return !n.Unsent && slices.ContainsFunc(before, func(old ui.Notice) bool {
			return old.Field == n.Field && withoutDigits(old.Text) == withoutDigits(n.Text) && (old.Bad || !n.Bad)
		})
	})
}

// A Reading is how new notices are to be taken after one step.
type Reading struct {
	// Wanted are the conditions that the caller hopes for, which may ask for an error message.
	Wanted []contract.Condition
	// Values are what was entered. An error's word in them is not the page's.
	Values []string
	// Cleared means that the form has gone through, so its fields may be empty again.
	Cleared bool
	// Wary means that little else speaks for the step, so any alert that is not good news speaks against it.
	Wary bool
	// Assured means that a write was taken and the expect came true, so a warning or a hint may be about what comes next.
	Assured bool
	// Refusing means that a write was taken from a control such as Reject.
	Refusing bool
}

// Complaint describes the first of some new notices that speaks against the step, or is empty.
func (r Reading) Complaint(notices []ui.Notice) string {
	if r.Foreseen(notices) {
		return ""
	}
	for _, n := range notices {
		switch {
		case n.Unsent && !r.Cleared:
			return "the browser did not send the form, as its field " + quoted(n.Field) + " is not valid: " + quoted(n.Text)
		case n.Unsent || (n.Empty && r.Cleared && !n.Alert):
		case n.Field != "":
			return "the page calls the field " + quoted(n.Field) + " invalid: " + quoted(n.Text)
		case r.isError(n) || (r.Wary && n.Alert && !r.isGoodNews(n)):
			return "the page says " + quoted(n.Text)
		}
	}
	return ""
}

func (r Reading) ownWords(n ui.Notice) string {
	text := plain(n.Text)
	for _, value := range r.Values {
		if errorWords.MatchString(plain(value)) {
			text = strings.ReplaceAll(text, plain(value), " ")
		}
	}
	if r.Refusing {
		text = refusalWords.ReplaceAllString(text, " ")
	}
	if r.Assured && n.Mild && !unkeptWords.MatchString(text) {
		text = adviceWords.ReplaceAllString(text, " ")
	}
	return calmWords.ReplaceAllString(text, " ")
}

func (r Reading) isError(n ui.Notice) bool {
	text := r.ownWords(n)
	return !n.Good && !cautionWords.MatchString(text) && (n.Bad || errorWords.MatchString(text))
}

func (r Reading) isGoodNews(n ui.Notice) bool {
	text := plain(n.Text)
	return n.Good || successWords.MatchString(text) || cautionWords.MatchString(text) ||
		slices.ContainsFunc(wantedTexts(r.Wanted), func(wanted string) bool { return strings.HasPrefix(text, wanted) && !slices.Contains(r.Values, wanted) })
}

// Foreseen reports whether the caller asked for one of the error messages, as a test of a wrong password does.
func (r Reading) Foreseen(notices []ui.Notice) bool {
	for _, wanted := range wantedTexts(r.Wanted) {
		for _, n := range notices {
			before, after, found := strings.Cut(plain(n.Text), wanted)
			if !found || (!n.Alert && !r.isError(n)) || slices.ContainsFunc(r.Values, func(value string) bool { return plain(value) == wanted }) {
				continue
			}
			most := float64(len(wanted)) >= namedShare*float64(len(n.Text)) && !errorWords.MatchString(before+" "+after)
			if errorWords.MatchString(wanted) || (r.isError(n) && most && !successWords.MatchString(wanted)) {
				return true
			}
		}
	}
	return false
}

func wantedTexts(conditions []contract.Condition) (texts []string) {
	for _, c := range conditions {
		if c.Text != nil && *c.Text != "" {
			texts = append(texts, plain(*c.Text))
		}
		texts = append(texts, wantedTexts(c.Any)...)
	}
	return texts
}
