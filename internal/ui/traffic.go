package ui

import (
	"time"

	"github.com/errand-gui/errand/internal/contract"
)

// A Channel is the way by which a write travels.
type Channel string

// The channels.
const (
	ByForm   Channel = "form"   // the answer replaces the document
	ByFetch  Channel = "fetch"  // from a page or any kind of worker
	ByBeacon Channel = "beacon" // the page cannot hear the answer
	BySocket Channel = "socket" // one message; it need not be answered
)

// A Source is what set a write going.
type Source int

// The sources.
const (
	FromAction     Source = iota // however late
	FromBackground               // polling, a worker's own work, or a queue that an older timer flushes
	FromLoad                     // a page as it starts, or a frame out of scope
)

// A Write is a request or a message that may change something on a server.
type Write struct {
	// Method is empty for a socket.
	Method, URL string
	Pending     bool
	Status      int
	Failure     string

	// ID grows with each write.
	ID      int
	Channel Channel
	Source  Source
	// Step is the one whose action caused it, and During the one under way when it left.
	Step, During int
	// Foreign means that its host is out of scope, of another site, and has given the page no data.
	Foreign bool
	// Cancelled means that the page gave it up, or was left, before the answer.
	Cancelled bool
	// Resent means that its connection broke, and the browser sent it again unasked.
	Resent bool
	// Landed is where it was redirected to, and LandedStatus the answer there.
	Landed       string
	LandedStatus int
	Began, Ended time.Time
	// Body and Answers are the beginnings of what was sent and what came back, as far as that is text.
	// They may hold secrets, and are never stored.
	Body    string   `json:"-"`
	Answers []string `json:"-"`
}

// A WriteHook is called for a write. Holdable means that the present step caused it and that it has not left,
// so that it may be refused without loss to any other.
type WriteHook func(holdable bool) error

// Traffic shows the requests that a task causes.
type Traffic interface {
	// BeginStep begins the next step, and sets the answer to the next
	// dialog. Until the next step, a write waits for beforeWrite, if there is
	// one, and is not sent if that fails.
	BeginStep(answer *contract.Dialog, beforeWrite WriteHook)
	// Step counts the calls of BeginStep.
	Step() int
	// Wire returns every write that has left since that step began, in order.
	Wire(since int) []Write
	// Notes returns, once, what the caller should hear of: closed alerts, stray downloads.
	Notes() []string
}

// An Announcer knows what became of the answer that a step announced.
type Announcer interface {
	// AnswerUnused reports whether the present step has an answer that no dialog has taken.
	AnswerUnused() bool
}

// A Resender is a browser that may by itself send a write again when its connection breaks.
type Resender interface {
	// SendOnce prevents that for the present step, if the browser allows. It costs a new connection for each write.
	SendOnce()
}

// A Timer is work that a page has put off, and that may turn out to be a write.
type Timer struct {
	// Step is the one whose action set it going, or zero.
	Step int `json:"step"`
	// Since is the latest step that had acted when it was set, or last ran.
	Since   int `json:"since"`
	DelayMS int `json:"delay"`
	// Answered means that it was set once a request had been answered, as for a retry or a toast.
	Answered bool `json:"answered"`
	// Worker means that it stands for a message to a worker, whose own timers are not seen.
	Worker bool `json:"worker"`
}

// A Notice is a message that a page shows about the work, or a field that it calls invalid.
type Notice struct {
	Text string `json:"text"`
	// Field is the name of the field that it is about.
	Field string `json:"field"`
	// Alert means that it interrupts. Bad and Good mean that it is styled or marked as an error, or as a success.
	Alert bool `json:"alert"`
	Bad   bool `json:"bad"`
	Good  bool `json:"good"`
	// Mild means that it is styled as information or a warning.
	Mild bool `json:"mild"`
	// Empty means that its field is empty, as those of a form are once it has been sent and cleared.
	Empty bool `json:"empty"`
	// Unsent means that the browser's own validation has held a form back since the last action.
	Unsent bool `json:"unsent"`
}

// A Gist is hashes of all that a screen shows: with its digits, and without.
type Gist struct {
	All   uint32 `json:"all"`
	Words uint32 `json:"words"`
}

// Changes says who has changed a page since the last action, if that is Known.
type Changes struct {
	Known bool `json:"known"`
	// Own and Background are about text. Restyled is any other change that was not the background's.
	Own        bool `json:"own"`
	Background bool `json:"background"`
	Restyled   bool `json:"restyled"`
}

// Signs are what a screen tells of an action's outcome, whatever was asked.
type Signs struct {
	Timers  []Timer  `json:"timers"`
	Notices []Notice `json:"notices"`
	// SignIn means that it shows a sign-in form.
	SignIn  bool    `json:"signIn"`
	Changes Changes `json:"changes"`
	// Unheard is the focused field, if no script would hear of its being left.
	Unheard ID `json:"unheard"`
	// Gist is set with Query.Gist.
	Gist Gist `json:"gist"`
}

// Add takes in the signs of a frame.
func (s *Signs) Add(frame Signs) {
	s.Timers, s.Notices = append(s.Timers, frame.Timers...), append(s.Notices, frame.Notices...)
	s.SignIn = s.SignIn || frame.SignIn
	a, b := s.Changes, frame.Changes
	s.Changes = Changes{a.Known || b.Known, a.Own || b.Own, a.Background || b.Background, a.Restyled || b.Restyled}
	s.Gist = Gist{s.Gist.All + frame.Gist.All, s.Gist.Words + frame.Gist.Words}
}

// Ambient is the stamp of a passage that the background last wrote, such as a countdown.
const Ambient = "ambient"
