package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// riskyWords count anywhere in a name, even inside a longer word.
var riskyWords = strings.Split("pay,purchase,checkout,send,publish,delete,remove,submit,transfer,sign in,log in,password,security,"+
	"支付,付款,购买,结账,发送,发布,删除,移除,提交,转账,登录,密码,安全,"+
	"支払,購入,決済,送信,公開,削除,提出,送金,振込,ログイン,サインイン,パスワード,セキュリティ", ",")

// riskyWord returns the word for which scope.confirm_risky stops before a control, if there is one.
func riskyWord(control *ui.Node) string {
	if control == nil {
		return ""
	}
	name := strings.ToLower(match.NameOf(control))
	for _, word := range riskyWords {
		if strings.Contains(name, word) {
			return word
		}
	}
	return ""
}

// Risk says why scope.confirm_risky stops before a step, if it does. The control may be nil.
func Risk(step contract.Step, control *ui.Node) string {
	key, _ := contract.ParseKey(step.Arg) // only a press has one
	clicks := step.Op == contract.Click || step.Op == contract.DoubleClick || step.Op == contract.Download
	switch word := riskyWord(control); {
	case step.Op == contract.Scroll || step.Op == contract.SwitchTab:
	case step.Effect.BeyondLocal():
		return "it has the effect " + string(step.Effect)
	case step.Op == contract.Upload:
		return "it gives the page files"
	case step.Dialog != nil && step.Dialog.Accept:
		return "it accepts a dialog"
	case word != "":
		return fmt.Sprintf("its name holds %q", word)
	case step.Op == contract.Press && (key.Name == "Enter" || key.Name == "Space" || key.Name == " "):
		return "that key may submit a form"
	case clicks && control.Closest(func(up *ui.Node) bool { return up.Submits }) != nil:
		return "it submits a form"
	}
	return ""
}

// OnlySearches reports whether a step only sends a search. Under confirm_risky, listing `press` allows goal mode that.
func (s Scope) OnlySearches(step contract.Step, control *ui.Node) bool {
	return s.ConfirmRisky && step.Effect == contract.Submit && slices.Contains(s.Actions, contract.Press) && riskyWord(control) == "" &&
		control.Closest(func(up *ui.Node) bool { return up.Role == "search" || up.Role == "searchbox" }) != nil
}
