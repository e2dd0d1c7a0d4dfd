package truth

import (
	"regexp"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// Gone stands in a record's Before once its expect has been seen not to hold: whatever shows it next on that page is new.
const Gone = "gone"

// Before is the screen as it was just before a step's first action.
type Before struct {
	ui.Signs
	URL      string
	Document int64
	// Control is the name of what was acted on.
	Control string
	// Success says of each success condition whether it held. It is known only if Signs.Gist is.
	Success []bool
}

// Seen is what the looks since the action have come to.
type Seen struct {
	// Held means that the step's expect has held at some look, Anew that new evidence showed it, and Holds that it did at the last.
	Held, Anew, Holds bool
	// Missing says what was not there at the last look.
	Missing string
	// Changed means that the action has changed the page, and Differs that this has lasted.
	Changed, Differs bool
	// Notices are the new ones.
	Notices []ui.Notice
	// Left means that the document is another, and SignIn that it shows a sign-in form where there was none.
	Left, SignIn bool
}

// SeeExpect takes in the verdict on the step's expect at one look. Evidence is hashes of what makes it hold.
func (s *Step) SeeExpect(verdict match.Verdict, evidence []string) {
	seen := &s.Seen
	seen.Holds = verdict.Holds && (s.Settled || !verdict.Negative)
	switch {
	case !verdict.Holds:
		seen.Missing = verdict.Why
	case !seen.Holds:
		seen.Missing = "the page did not settle"
	default:
		seen.Held, seen.Missing = true, "its expect already held before, and nothing new shows it"
		fresh := func(hash string) bool { return hash != ui.Ambient && !slices.Contains(s.Attempt.Before, hash) }
		seen.Anew = seen.Anew || !s.heldBefore() || (!s.blind() && slices.ContainsFunc(evidence, fresh))
	}
}

// SeeSigns takes in the rest of one look. Success is as in Before, or nil.
func (s *Step) SeeSigns(snap *ui.Snapshot, success []bool) {
	seen, before, now := &s.Seen, s.Before, snap.Signs
	if before.Document == 0 {
		seen.Changed = true // there is nothing to compare with
		return
	}
	seen.Left = snap.Document != before.Document
	seen.SignIn = seen.Left && now.SignIn && !before.SignIn
	// What a page says while it tries is overtaken by how the try ends.
	if s.Account.Waiting != "" && s.Account.Retried {
		seen.Notices = nil
	}
	fresh := NewNotices(before.Notices, now.Notices)
	seen.Notices = append(seen.Notices, NewNotices(seen.Notices, fresh)...)
	seen.Notices = seen.Notices[max(0, len(seen.Notices)-mostNotices):]
	seen.Differs = seen.Left || len(fresh) > 0 || s.differs(now)
	for i, holds := range success {
		seen.Differs = seen.Differs || (holds && i < len(before.Success) && !before.Success[i])
	}
	seen.Changed = seen.Changed || seen.Differs
}

// differs reports whether the screen shows something else than before, and not just because a clock has moved on.
func (s *Step) differs(now ui.Signs) bool {
	before, by := s.Before.Gist, now.Changes
	switch {
	case before == ui.Gist{} || now.Gist == ui.Gist{}:
		return !by.Known || by.Own || by.Restyled
	case before == now.Gist:
		return false
	}
	return by.Own || !by.Background || s.Account.Queued || (by.Restyled && before.Words != now.Gist.Words)
}

func (s *Step) heldBefore() bool {
	return s.Attempt != nil && len(s.Attempt.Before) > 0 && (s.Attempt.Before[0] != Gone || s.blind())
}

// expected reports whether the step's expect has been seen. For an effect or a write, old evidence proves nothing.
func (s *Step) expected() bool {
	switch a := s.Attempt; {
	case len(s.Spec.Expect) == 0 || s.Seen.Anew:
		return true
	case s.blind():
		return false
	case !s.strict() && (a == nil || a.Reached):
		return s.Seen.Held
	}
	return s.Seen.Holds && s.Account.Carried
}

// freshlyExpected reports whether the expect came true, having been false before.
func (s *Step) freshlyExpected() bool {
	return !contract.OnlyErrors(s.Spec.Expect) && s.Seen.Anew && !s.heldBefore()
}

func (s *Step) reading() Reading {
	r := Reading{Wanted: slices.Concat(s.Spec.Expect, s.Success), Values: s.Deed.Values, Cleared: s.Account.Taken != nil || s.freshlyExpected()}
	// A form that is drawn again may be its own refusal.
	heldAlready := s.Seen.Left && contract.OnlyErrors(s.Spec.Expect) && len(s.Before.Success) > 0 && !slices.Contains(s.Before.Success, false)
	r.Wary = s.Account.Doubt != "" || s.heldBefore() || heldAlready
	taken := s.Account.Taken != nil && s.Account.Doubt == "" && s.Account.Failure == ""
	r.Assured, r.Refusing = taken && s.freshlyExpected(), taken && refusingWords.MatchString(plain(s.Before.Control))
	return r
}

// foreseen reports whether the step met the very refusal that the caller expects of it.
func (s *Step) foreseen() bool {
	return s.reading().Foreseen(s.Seen.Notices) || (s.freshlyExpected() && slices.ContainsFunc(wantedTexts(s.Spec.Expect), errorWords.MatchString))
}

var signingControl = regexp.MustCompile(`(?i)\b(sign|log) ?(in|on|out|off|up)\b|regist|password`)

// onScreen describes what the screen says against the step, or is empty.
func (s *Step) onScreen() string {
	notices, a := s.Seen.Notices, s.Account
	if s.Deed.Edit && !s.Effect.BeyondLocal() {
		// A form that is half filled in is rightly called invalid.
		notices = slices.DeleteFunc(slices.Clone(notices), func(n ui.Notice) bool { return !n.Alert || n.Empty })
	}
	complaint := s.reading().Complaint(notices)
	takenBack := (s.Seen.Held && !s.Seen.Holds) || (contract.OnlyErrors(s.Spec.Expect) && s.Deed.Meant && a.Taken == nil && (!s.Effect.BeyondLocal() || !s.Seen.Differs))
	signing := s.NextFills || signingControl.MatchString(s.Before.Control) || signs(s.Before.URL) || (a.Form != nil && signs(a.Form.URL))
	switch {
	case s.foreseen():
		return ""
	case a.Doubt != "" && complaint != "":
		return "its request " + a.Doubt + ", and " + complaint
	case a.Doubt != "" && takenBack:
		return "its request " + a.Doubt + ", and the page does not show the change"
	case s.Seen.SignIn && !signing && !s.freshlyExpected() && (a.Form != nil || a.Taken == nil):
		return "it led to a sign-in form"
	}
	return complaint
}

var (
	changingWords = phrases(`save|add|create|update|apply|confirm|order|book|approve|reject|assign|archive|upload|import|rename|reply|comment|`+
		`speichern|hinzufügen|erstellen|bestätigen|guardar|añadir|crear|confirmar|enregistrer|ajouter|créer|confirmer|lưu|thêm|tạo`, `保存|添加|创建|确认|追加|作成|登録`)
	searchingWords = phrases(`search|find|filter|go|suchen|buscar|rechercher|tìm`, `搜索|検索`)
)

// Means reports whether an action looks meant to change something, although its step declares no effect. The control may be nil.
func Means(action ui.Action, control *ui.Node) bool {
	if action.Kind == ui.Press {
		return action.Key.Name == "Enter" && (control == nil || !isForSearching(control))
	}
	if control == nil || (action.Kind != ui.Click && action.Kind != ui.DoubleClick) || control.Href != "" || control.Field != "" {
		return false
	}
	name := plain(control.Title())
	return !searchingWords.MatchString(name) && (control.Submits || changingWords.MatchString(name) || len(policy.Signalled(name)) > 0)
}

// isForSearching does not go by a word in the midst of a name: "How did you find us?" is a form's field.
func isForSearching(field *ui.Node) bool {
	return field.Role == "searchbox" || lexicon.Searching.Begins(field.Title()) || lexicon.Searching.Ends(field.Title())
}

// NeedsChange reports whether a step has nothing but a write or a change on the page to show that it did something.
func NeedsChange(spec contract.Step, effect contract.Effect) bool {
	return effect.BeyondLocal() && contract.OnlyErrors(spec.Expect) && !spec.Op.SetsField() && !spec.Op.Yields() && spec.Op != contract.Upload
}

var closingWords = phrases(`close|ok|done|back|dismiss|schließen|cerrar|fermer|đóng`, `关闭|閉じる`)

// MovesOn reports whether an action only goes elsewhere, looks around or closes something. The control may be nil.
func MovesOn(op contract.Op, control *ui.Node) bool {
	if op == contract.Click && control != nil {
		name := plain(control.Title())
		return control.Href != "" || closingWords.FindString(name) == name && name != ""
	}
	return op.Navigates() || op == contract.CloseTab || (op.SetsState() && !op.SetsField())
}

// Proves reports whether a step that is done shows, with no condition to go by, that its task has changed something.
func (s *Step) Proves() bool { return s.Account.Taken != nil || s.Spec.Op == contract.Download }
