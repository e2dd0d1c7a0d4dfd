package policy

import "strings"

// riskyWords count anywhere in a name, even inside a longer word.
var riskyWords = strings.Split("pay,purchase,checkout,send,publish,delete,remove,submit,transfer,sign in,log in,password,security,"+
	"支付,付款,购买,结账,发送,发布,删除,移除,提交,转账,登录,密码,安全,"+
	"支払,購入,決済,送信,公開,削除,提出,送金,振込,ログイン,サインイン,パスワード,セキュリティ", ",")

// RiskyWord returns the word for which scope.confirm_risky stops before a control with this name, if there is one.
func RiskyWord(name string) string {
	name = strings.ToLower(name)
	for _, word := range riskyWords {
		if strings.Contains(name, word) {
			return word
		}
	}
	return ""
}
