package mcp

import (
	"sync"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/errand-gui/errand/internal/outline"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

func tokens(t *testing.T, text string) int {
	t.Helper()
	count, err := o200k().Count(text)
	if err != nil {
		t.Fatal(err)
	}
	return count
}

// The budgets are kept by an estimate, so they hold only while it is not low.
func TestEstimateIsNotLow(t *testing.T) {
	const tight, loose = 35, 110
	for _, tt := range []struct {
		name, text string
		// slack is how far above the true count it may be, in percent.
		slack int
	}{
		{"result", `{"status":"completed","task_id":"k3x9qv7m","outputs":{},"steps_done":11,"steps_total":11,"page":{"url":"http://127.0.0.1:38211/alice/office/issues/3","title":"Printer is on fire - office"},"usage":{"ms":2310,"actions":11,"model_calls":0}}`, tight},
		{"candidates", `"message":"\"Edit\" matches 3 controls; resume with pick, or narrow it with within","candidates":[{"ref":"b7kq","role":"button","name":"Edit","context":"Desk lamp 12.50","target":{"name":"Edit","within":"Desk lamp"}},{"ref":"x2mf","role":"link","name":"Edit","context":"Notebook","target":{"role":"link","name":"Edit"}}]`, tight},
		{"outline", "a4kz link 'Pull Requests'\nq9we textbox 'Repository Name' ='rocket'\n## 'Advanced Settings'\nm2xd checkbox 'Make repository private' checked\nzp31 combobox 'Priority' ['Low' 'Normal' 'High']\nh8tv button 'Delete' in 'dave@office.example'", tight},
		{"prose", "The page asks whether you really want to leave. Changes that you made to the shipping address may not be saved until the order is confirmed.", tight},
		{"signed address", "https://files.example.com/d/9f86d081884c7d659a2feaa0c55ad015?sig=dGhpc0lzQVJhbmRvbVNpZ25hdHVyZQ%3D%3D&state=xkqzjvwpfhgmbtrn&id=550e8400-e29b-41d4-a716-446655440000", tight},
		{"numbers", "1 204.50 € 2027-01-05 14:32 #4471 +1 (555) 010-9921 3 7 12 99% 1,024,000", tight},
		{"capitals", "SKU XJ-QRT WAREHOUSE EMEA DISPATCHED VAT IBAN GBKWQZ ACKNOWLEDGE", tight},
		{"German", "Benachrichtigungseinstellungen ändern, Lieferadresse hinzufügen, Zahlungspflichtig bestellen, Datenschutzerklärung", loose},
		{"Finnish", "Muokkaa ilmoitusasetuksia, lisää toimitusosoite, vahvista tilaus, tietosuojaseloste, kirjaudu ulos", loose},
		{"Polish", "Zmień ustawienia powiadomień, dodaj sposób wysyłki, złóż zamówienie, polityka prywatności, wyloguj się", loose},
		{"Vietnamese", "Thay đổi cài đặt thông báo, thêm địa chỉ giao hàng, xác nhận đơn hàng, chính sách quyền riêng tư", loose},
		{"Russian", "Изменить настройки уведомлений, добавить адрес доставки, подтвердить заказ, выйти", loose},
		{"Greek", "Αλλαγή ρυθμίσεων ειδοποιήσεων, προσθήκη διεύθυνσης, επιβεβαίωση παραγγελίας", loose},
		{"Arabic", "تغيير إعدادات الإشعارات، إضافة عنوان الشحن، تأكيد الطلب، تسجيل الخروج", loose},
		{"Hindi", "सूचना सेटिंग बदलें, डिलीवरी का पता जोड़ें, ऑर्डर की पुष्टि करें", loose},
		{"Thai", "เปลี่ยนการตั้งค่าการแจ้งเตือน เพิ่มที่อยู่จัดส่ง ยืนยันคำสั่งซื้อ", loose},
		{"Chinese", "修改通知设置，添加收货地址，确认订单并支付，隐私政策，退出登录", loose},
		{"traditional Chinese", "變更通知設定，新增寄送地址，確認訂單並結帳，隱私權政策，鳳梨酥禮盒", loose},
		{"Japanese", "通知設定を変更する、お届け先を追加、注文を確定する、プライバシーポリシー、渡邊様の請求書", loose},
		{"Korean", "알림 설정 변경, 배송지 추가, 주문 확인 및 결제, 개인정보 처리방침, 로그아웃", loose},
		{"Amharic", "የማሳወቂያ ቅንብሮችን ቀይር አድራሻ ጨምር", loose},
		{"icons", "🧾 🛒 ⚙️ \ue90a \uf1f8 ✕ ▾ 👩‍🔧 🇻🇳", loose},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got, want := outline.Tokens(tt.text), tokens(t, tt.text)
			if got < want || got*100 > want*(100+tt.slack) {
				t.Errorf("estimated %d tokens, want %d or up to %d%% more", got, want, tt.slack)
			}
		})
	}
}
