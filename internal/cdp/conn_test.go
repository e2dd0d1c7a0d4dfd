package cdp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// wired returns a connection, the commands that it sends, and the browser's end of its replies.
func wired(t *testing.T) (*Conn, *bufio.Reader, io.WriteCloser) {
	replies, browser := io.Pipe()
	commands, out := io.Pipe()
	conn := New(Pipe(replies, out))
	t.Cleanup(conn.Close)
	return conn, bufio.NewReader(commands), browser
}

func TestCommandsKeepTheirOrderAndRepliesFindThem(t *testing.T) {
	conn, commands, browser := wired(t)
	var calls []*Call
	for i := range 50 {
		calls = append(calls, conn.Send("tab", fmt.Sprint("Do.", i), Params{"text": "a\x00b"}))
	}
	for i := range calls {
		if sent, _ := commands.ReadString(0); !strings.Contains(sent, fmt.Sprintf(`"Do.%d"`, i)) {
			t.Fatalf("command %d is %s", i, sent)
		}
	}
	large := strings.Repeat("x", 200<<10)
	for i := range slices.Backward(calls) {
		fmt.Fprintf(browser, `{"id":%d,"result":{"n":%d,"text":%q}}`+"\x00", i+1, i, large[:len(large)>>i])
	}
	for i, call := range calls {
		var reply struct{ N int }
		if err := call.Wait(t.Context(), &reply); err != nil || reply.N != i {
			t.Fatalf("call %d got %d, %v", i, reply.N, err)
		}
	}
}

func TestNoCallIsLeftWaiting(t *testing.T) {
	conn, _, browser := wired(t)
	var heard []string
	conn.Handle("tab", func(method string, _ json.RawMessage) { heard = append(heard, method) })
	refused, forgotten, cut := conn.Send("tab", "A", nil), conn.Send("frame", "B", nil), conn.Send("tab", "C", nil)
	fmt.Fprint(browser, `{"sessionId":"tab","method":"Ours"}`+"\x00not JSON\x00"+`{"method":"Theirs"}`+"\x00"+`{"id":1,"error":{"message":"no"}}`+"\x00")
	if err := refused.Wait(t.Context(), nil); err == nil || err.Error() != "A: no" || !slices.Equal(heard, []string{"Ours"}) {
		t.Errorf("a refusal gives %v, after the events %v", err, heard)
	}
	conn.Forget("frame")
	if err := forgotten.Wait(t.Context(), nil); !errors.As(err, new(*Error)) {
		t.Errorf("a call to a session that ended gives %v", err)
	}
	browser.Close()
	<-conn.Closed()
	for _, call := range []*Call{cut, conn.Send("", "D", nil)} {
		if err := call.Wait(t.Context(), nil); !errors.Is(err, ErrClosed) {
			t.Errorf("a call to a browser that is gone gives %v", err)
		}
	}
}
