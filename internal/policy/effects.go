package policy

import (
	"slices"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/ui"
)

// effectWords lists, gravest first, the words that signal each effect: in
// English, German, Spanish, French, Vietnamese, Chinese and Japanese.
var effectWords = []struct {
	effect contract.Effect
	words  string
}{
	{contract.Pay, "pay,buy,purchase,checkout,check out,place order,order now,confirm order,confirm payment,make payment,submit payment,donate,transfer,withdraw,refund,upgrade," +
		"bezahlen,zahlen,kaufen,bestellen,zahlungspflichtig,kostenpflichtig,überweisen,spenden," +
		"pagar,paga,comprar,donar,transferir,realizar pedido,finalizar compra,payer,acheter,commander," +
		"thanh toán,mua,đặt hàng,chuyển tiền,chuyển khoản," +
		"支付,付款,购买,購買,下单,结算,结账,转账,充值,支払,購入,注文する,注文を確定,決済,送金,振込"},
	{contract.Account, "delete account,delete my account,close account,close my account,deactivate,change password,reset password,change email,revoke,unsubscribe," +
		"cancel subscription,cancel plan,cancel membership,suspend,ban," +
		"konto löschen,konto schließen,deaktivieren,passwort ändern,kündigen," +
		"eliminar cuenta,cerrar cuenta,desactivar,cambiar contraseña,darse de baja,désactiver,résilier," +
		"xóa tài khoản,đóng tài khoản,đổi mật khẩu,vô hiệu hóa," +
		"注销账,停用,修改密码,更改密码,退会,解約,アカウントを削除,パスワードを変更,パスワード変更,無効化"},
	{contract.Delete, "delete,remove,erase,destroy,discard,purge,wipe,trash,uninstall,terminate,clear all," +
		"löschen,entfernen,verwerfen,leeren,eliminar,elimina,borrar,borra,quitar,suprimir,descartar,vaciar,supprimer,effacer," +
		"xóa,xoá,gỡ bỏ,loại bỏ,删除,刪除,移除,清空,清除,销毁,丢弃,削除,消去,破棄"},
	{contract.Overwrite, "overwrite,replace,überschreiben,ersetzen,sobrescribir,reemplazar,écraser,remplacer,ghi đè,thay thế,覆盖,覆蓋,替换,上書き,置換,置き換え"},
	{contract.Publish, "publish,post,deploy,go live,make public,veröffentlichen,posten,publicar,publica,publier,xuất bản,đăng bài,đăng tin,发布,發佈,發布,发表,公開,投稿"},
	{contract.Send, "send,resend,invite,senden,absenden,abschicken,versenden,einladen,enviar,envía,invitar,envoyer,gửi,发送,發送,傳送,邀请,送信,送る,招待"},
	{contract.Submit, "submit,einreichen,soumettre,nộp,提交,提出"},
}

// Signalled lists the effects that a control's own words signal, gravest first.
func Signalled(name string) (effects []contract.Effect) {
	words := lexicon.Split(name)
	has := func(phrase []lexicon.Word) bool {
		_, found := lexicon.Find(words, phrase, false)
		return found
	}
	for i, phrases := range effectPhrases() {
		if slices.ContainsFunc(phrases, has) {
			effects = append(effects, effectWords[i].effect)
		}
	}
	return effects
}

// effectPhrases is each entry of effectWords, cut up once.
var effectPhrases = sync.OnceValue(func() [][][]lexicon.Word {
	all := make([][][]lexicon.Word, len(effectWords))
	for i, entry := range effectWords {
		for phrase := range strings.SplitSeq(entry.words, ",") {
			all[i] = append(all[i], lexicon.Split(phrase))
		}
	}
	return all
})

// EffectsOf lists the effects that the words of a control signal, or of the control that a node is part of.
func EffectsOf(n *ui.Node) []contract.Effect {
	if owner := n.Closest(func(up *ui.Node) bool { return up.Control }); owner != nil {
		n = owner
	}
	// Opening a list, or ticking a box, does not yet do what its words say.
	if n.Field != "" || n.Role == "option" {
		return nil
	}
	return Signalled(n.Title() + n.Icon + ". " + strings.Join(n.Labels, ". "))
}

// SubmitsOnEnter reports whether Enter in n presses its form's first submit button.
func SubmitsOnEnter(n *ui.Node) bool {
	return n.Form != 0 && n.Field != "" && n.Field != ui.FileField && (n.OneLine || n.Field == ui.SelectField)
}

// SubmitButtons asks for the nodes that [SetOff] needs, hidden ones too.
var SubmitButtons = ui.Query{CSS: []string{"button, input[type=submit], input[type=image]"}}

// SetOff returns the control that is used by a click on n, or by Enter in it: its form's first submit button among the nodes.
func SetOff(n *ui.Node, enter bool, nodes []*ui.Node) *ui.Node {
	if at := slices.IndexFunc(nodes, func(other *ui.Node) bool { return enter && n.Form != 0 && other.Submits && other.Form == n.Form }); at >= 0 {
		return nodes[at]
	}
	return n
}

// LikelyEffects lists what a click on n, or Enter in it, is likely to do, gravest first.
func LikelyEffects(n *ui.Node, enter bool, nodes []*ui.Node) []contract.Effect {
	effects := EffectsOf(SetOff(n, enter, nodes))
	if len(effects) == 0 && (n.Submits || enter) {
		return []contract.Effect{contract.Submit}
	}
	return effects
}
