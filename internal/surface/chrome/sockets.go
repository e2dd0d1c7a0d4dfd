package chrome

import (
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/ui"
)

// mostReplies is how many of the messages that follow a write are kept as its answers.
const mostReplies = 8

// sockets takes each message that a page sends over a WebSocket for a write.
type sockets struct {
	session *Session
	open    map[string]*socket
	// announced has, by wire, the step of the message that the browser is about to report.
	announced map[string]int
	// givenUp is when a page last closed one.
	givenUp time.Time
}

type socket struct {
	url string
	// load is the navigation that was the latest when it last sent.
	load int64
	// asking are the latest messages. Nothing ties a reply to one of them, so it goes to all.
	asking []*write
}

// A socketMessage is the page script's word that one is being sent. Step is zero for the background's.
type socketMessage struct {
	Step int
	// Closed is the address of a socket that is not open, so that the message is lost.
	Closed string
	// Closing means that the page closes a socket instead, and so awaits no more replies.
	Closing bool
}

type socketEvent struct {
	RequestID, URL string
	Response       struct {
		Opcode      int
		PayloadData string
	}
}

func (e socketEvent) text() string {
	if e.Response.Opcode != 1 {
		return ""
	}
	return strings.Clone(e.Response.PayloadData[:min(len(e.Response.PayloadData), longestBody)])
}

func (ss *sockets) announce(wire string, m socketMessage) {
	if m.Closing {
		ss.givenUp = time.Now()
	} else if m.Closed == "" {
		ss.announced[wire] = m.Step
	} else if w := ss.list(m.Closed, m.Step); w != nil {
		w.end("its socket was closed", false)
	}
}

func (ss *sockets) list(address string, step int) *write {
	s := ss.session
	if s.allows == nil {
		return nil
	}
	address = "http" + strings.TrimPrefix(address, "ws")
	w := ui.Write{URL: address, Pending: true, Channel: ui.BySocket, Step: s.stepOf(step), Foreign: s.isForeign(address)}
	if step == 0 {
		w.Source = ui.FromBackground
	}
	return s.add(w)
}

func (ss *sockets) socketEvent(t *tab, wire, name string, event socketEvent) {
	s := ss.session
	if name == "webSocketCreated" {
		ss.open[event.RequestID] = &socket{url: event.URL}
		if t == nil {
			return
		}
		if t.listens = true; s.fresh != "-" {
			s.requests[event.RequestID] = &request{tab: t, step: -1, loader: s.fresh, began: time.Now(), starts: true}
		}
		return
	}
	if r := s.requests[event.RequestID]; r != nil && r.starts && name != "webSocketWillSendHandshakeRequest" {
		delete(s.requests, event.RequestID) // it is open, or has failed
		s.wake()
	}
	sock := ss.open[event.RequestID]
	if sock == nil { // it was opened before the tab was ours
		if s.current == nil {
			return
		}
		sock = &socket{url: "ws" + strings.TrimPrefix(originOf(s.current.main().url), "http")}
		ss.open[event.RequestID] = sock
	}
	switch name {
	case "webSocketFrameSent":
		if ss.sent(wire, sock, event); t != nil {
			sock.load = t.load.Serial
		}
		ss.awaitUploadReply(t, event.RequestID)
	case "webSocketFrameReceived":
		for _, w := range sock.asking {
			if len(w.Answers) < mostReplies && w.During == s.step {
				w.Answers = append(w.Answers, event.text())
				s.wake()
			}
			w.end("", false)
		}
		if r := s.requests[event.RequestID]; r != nil && !r.answered {
			r.answered, r.heard = true, time.Now()
		}
	case "webSocketFrameError", "webSocketClosed":
		for _, w := range sock.asking {
			w.end("its socket closed", ss.givenUp.After(w.Began) || t == nil || t.main().navigating() || t.load.Serial != sock.load)
		}
		delete(ss.open, event.RequestID)
		s.wake()
	}
}

func (ss *sockets) sent(wire string, sock *socket, event socketEvent) {
	s := ss.session
	step := 0
	if told, ok := ss.announced[wire]; ok {
		step = told
	} else if s.handed == s.step {
		step = s.step
	}
	w := ss.list(sock.url, step)
	if w == nil {
		return
	}
	w.Body, sock.asking = event.text(), append(sock.asking[max(0, len(sock.asking)-mostReplies):], w)
	if step > 0 && s.beforeWrite != nil {
		go func(record ui.WriteHook) { _ = record(false) }(s.beforeWrite) // it has left, and the next intent finds a failing journal
	}
	s.wake()
}

// awaitUploadReply takes the first message that an upload sends for a
// request, as the page may be asking where the file is to go.
func (ss *sockets) awaitUploadReply(t *tab, id string) {
	s := ss.session
	if r := s.requests[id]; s.uploading == s.step && s.step > 0 && (r == nil || r.step != s.step) {
		s.requests[id] = &request{tab: t, step: s.step, began: time.Now()}
	}
}
