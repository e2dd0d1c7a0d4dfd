// Package contract is the format in which a caller describes a task.
//
// These are its types; the package parse, beneath this one, reads them from YAML
// or JSON. The JSON tags of these types are the form kept in the journal and sent
// to the service, so a tag never changes.
package contract

import "time"

// Version is the newest version of the format.
const Version = 1

// A Contract is one task.
type Contract struct {
	Version  int              `json:"version"`
	Goal     string           `json:"goal"`
	Start    string           `json:"start,omitempty"`
	Session  string           `json:"session,omitempty"`
	Key      string           `json:"key,omitempty"`
	Scope    Scope            `json:"scope,omitzero"`
	Inputs   map[string]Input `json:"inputs,omitempty"`
	Steps    []Step           `json:"steps,omitempty"`
	Whenever []Step           `json:"whenever,omitempty"`
	Success  []Condition      `json:"success"`
	Stop     []Condition      `json:"stop,omitempty"`
	Pause    []Condition      `json:"pause,omitempty"`
	Budget   Budget           `json:"budget,omitzero"`
	// Timeout is that of each step which has none of its own.
	Timeout time.Duration `json:"timeout,omitempty"`
	Browser Browser       `json:"browser,omitzero"`
	// Desktop is a start that is no URL: a program to launch, or a window.
	Desktop *Place `json:"desktop,omitempty"`
	// ResultFields is empty, or Delegate for that project's fields in every result.
	ResultFields string `json:"result_fields,omitempty"`
}

// A Browser says where a task runs, unless the call says otherwise.
type Browser struct {
	// Attach asks for the user's own browser, and Tab for the tab with that id if there is one.
	Attach   bool   `json:"attach,omitempty"`
	Tab      string `json:"tab,omitempty"`
	Viewport string `json:"viewport,omitempty"`

	Locale      string `json:"locale,omitempty"`
	Timezone    string `json:"timezone,omitempty"`
	ColorScheme string `json:"color_scheme,omitempty"`
	Device      string `json:"device,omitempty"`
	// Headers go only to origins in scope. Trust is a file of certificates.
	Headers map[string]string `json:"headers,omitempty"`
	Trust   string            `json:"trust,omitempty"`
}

// A Scope bounds what a task may do. A nil list means the default.
type Scope struct {
	Origins  []string `json:"origins,omitzero"`
	Programs []string `json:"programs,omitzero"`
	Actions  []Op     `json:"actions,omitzero"`
	Effects  []Effect `json:"effects,omitzero"`
	Read     []string `json:"read,omitzero"`
	Write    []string `json:"write,omitzero"`
	// Labels are the only words of a page that a model may be sent.
	Labels []string `json:"labels,omitzero"`
	// ConfirmRisky stops before each risky step that its Allow does not cover.
	ConfirmRisky bool `json:"confirm_risky,omitempty"`
}

// An Input is a named text that steps use as {{name}}.
type Input struct {
	Value   string `json:"value,omitempty"`
	Env     string `json:"env,omitempty"`
	Secret  bool   `json:"secret,omitempty"` // always true with Env
	Pending bool   `json:"pending,omitempty"`
	Purpose string `json:"purpose,omitempty"`
	// TOTP means that Env holds a seed, and that the text is its one-time code.
	TOTP bool `json:"totp,omitempty"`
}

// A Budget limits a task. A nil field means the default.
type Budget struct {
	Seconds    *int `json:"seconds,omitempty"`
	Steps      *int `json:"steps,omitempty"`
	ModelCalls *int `json:"model_calls,omitempty"`
	// Max is given only on resuming: it is the new `max` of the step that reached its own.
	Max *int `json:"max,omitempty"`
}

// A Step is one operation and how to verify it.
type Step struct {
	Op Op `json:"op"`
	// Target is the control that the operation names, if it takes one.
	Target *Target `json:"target,omitempty"`
	// Arg is the argument of an operation that takes text: a URL, a key, a
	// path, a direction, a size, a tab's name or a sub-goal.
	Arg string `json:"arg,omitempty"`
	// Place is the argument of switch_to.
	Place *Place `json:"place,omitempty"`
	// Until is the argument of wait, and what ends a repeat.
	Until []Condition `json:"until,omitempty"`

	// Values is `value`: one text for fill and type, any number for select and upload.
	Values []string `json:"values,omitempty"`
	Append bool     `json:"append,omitempty"`
	In     *Target  `json:"in,omitempty"`
	// To is where drag drops, and Path is where a download or rows are saved.
	To   *Target `json:"to,omitempty"`
	Path string  `json:"path,omitempty"`
	As   string  `json:"as,omitempty"`
	All  bool    `json:"all,omitempty"`
	// By is how many pixels to scroll up or down; zero means most of a screen.
	By int `json:"by,omitempty"`
	// FullPage makes a screenshot of the whole page.
	FullPage bool `json:"full_page,omitempty"`

	// Where picks a loop's items. Next brings more of a list, and Max bounds its pages or rounds; zero means DefaultMax.
	Where []Condition `json:"where,omitempty"`
	Next  *Target     `json:"next,omitempty"`
	Max   int         `json:"max,omitempty"`
	// Attribute and Pattern say which part of an element is read.
	Attribute string `json:"attribute,omitempty"`
	Pattern   string `json:"pattern,omitempty"`

	ID      string        `json:"id,omitempty"`
	Expect  []Condition   `json:"expect,omitempty"`
	Effect  Effect        `json:"effect,omitempty"` // empty means Local
	If      []Condition   `json:"if,omitempty"`
	Dialog  *Dialog       `json:"dialog,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"` // zero means DefaultTimeout
	Intent  string        `json:"intent,omitempty"`
	Allow   []Permit      `json:"allow,omitempty"`
}

// A Permit lets a step act on the control with exactly this name, at exactly this address.
type Permit struct {
	Name string `json:"name,omitempty"` // empty for a step with no control
	URL  string `json:"url"`
}

// DefaultTimeout is a step's time for finding its control, and again for its expect.
const DefaultTimeout = 10 * time.Second

// A Dialog is the answer to a JavaScript dialog.
type Dialog struct {
	Accept bool    `json:"accept"`
	Text   *string `json:"text,omitempty"` // nil keeps a prompt's default
}

// A Target says which control is meant. In JSON it has the form that a caller
// writes: a string when only Text is set, else a map.
type Target struct {
	// Text is a bare string, which climbs the whole ladder.
	Text     string  `json:"-"`
	Role     string  `json:"role,omitempty"`
	Name     string  `json:"name,omitempty"`
	Describe string  `json:"describe,omitempty"`
	ID       string  `json:"id,omitempty"`
	CSS      string  `json:"css,omitempty"`
	Ref      string  `json:"ref,omitempty"`
	Nth      int     `json:"nth,omitempty"`
	Within   *Target `json:"within,omitempty"`
	// Exact takes role and name to the letter, and breaks no ties.
	Exact bool `json:"exact,omitempty"`
	// Frame is the address of its document, and Otherwise a description for
	// rung 4, should the other keys not single it out. Both need Exact.
	Frame     string `json:"frame,omitempty"`
	Otherwise string `json:"otherwise,omitempty"`
	// See is text that is looked for in the pixels alone.
	See string `json:"see,omitempty"`
	// Focused is whatever has the keyboard. It stands alone, and only in `type`.
	Focused bool `json:"focused,omitempty"`
}

// A Condition holds when all of its set fields hold.
type Condition struct {
	Text    *string     `json:"text,omitempty"`
	URL     *string     `json:"url,omitempty"`
	Title   *string     `json:"title,omitempty"`
	Exists  *Target     `json:"exists,omitempty"`
	Absent  *Target     `json:"absent,omitempty"`
	Value   *string     `json:"value,omitempty"`
	Checked *bool       `json:"checked,omitempty"`
	Count   *int        `json:"count,omitempty"`
	In      *Target     `json:"in,omitempty"`
	File    *string     `json:"file,omitempty"`
	Not     *Condition  `json:"not,omitempty"`
	Any     []Condition `json:"any,omitempty"`
	See     *string     `json:"see,omitempty"`
	// Errors is the most page errors that there may have been since the task began.
	Errors *int `json:"errors,omitempty"`

	// Exact makes Text, URL and Title equal instead of contain.
	Exact bool `json:"exact,omitempty"`
	// Compare says how the control's value, or its Attribute, stands to Value; empty means equal.
	Compare   string            `json:"compare,omitempty"`
	Attribute string            `json:"attribute,omitempty"`
	URLPath   *string           `json:"url_path,omitempty"`
	URLUnder  *string           `json:"url_under,omitempty"`
	URLQuery  map[string]string `json:"url_query,omitempty"`
	Tabs      *int              `json:"tabs,omitempty"`

	// Writes stands for the whole of `success: writes`. No screen shows it.
	Writes bool `json:"writes,omitempty"`
}

// ByWrites is the success of a recording whose end nothing on the screen shows: its last change must be seen to be written.
func ByWrites() []Condition { return []Condition{{Writes: true}} }

// ProvedByWrites reports whether that is the contract's success.
func (c *Contract) ProvedByWrites() bool { return len(c.Success) == 1 && c.Success[0].Writes }

// An Op is an operation, spelt as its key in a step.
type Op string

// The operations.
const (
	Goto        Op = "goto"
	NewTab      Op = "new_tab"
	Back        Op = "back"
	Forward     Op = "forward"
	Reload      Op = "reload"
	CloseTab    Op = "close_tab"
	SwitchTab   Op = "switch_tab"
	Click       Op = "click"
	DoubleClick Op = "double_click"
	RightClick  Op = "right_click"
	Hover       Op = "hover"
	Fill        Op = "fill"
	Type        Op = "type"
	Select      Op = "select"
	Check       Op = "check"
	Uncheck     Op = "uncheck"
	Press       Op = "press"
	Scroll      Op = "scroll"
	Drag        Op = "drag"
	Upload      Op = "upload"
	Download    Op = "download"
	Read        Op = "read"
	Wait        Op = "wait"
	Screenshot  Op = "screenshot"
	Export      Op = "export"
	Logs        Op = "logs"
	Viewport    Op = "viewport"
	Achieve     Op = "achieve"
	SwitchTo    Op = "switch_to"
	CloseWindow Op = "close_window"
)

// An Effect is what a step does to the world.
type Effect string

// The effects.
const (
	None      Effect = "none"
	Local     Effect = "local"
	Submit    Effect = "submit"
	Send      Effect = "send"
	Publish   Effect = "publish"
	Pay       Effect = "pay"
	Delete    Effect = "delete"
	Overwrite Effect = "overwrite"
	Account   Effect = "account"
)

// BeyondLocal reports whether the effect reaches past the page.
func (e Effect) BeyondLocal() bool { return e != "" && e != None && e != Local }

// A Use is what a contract does with a URL or a path.
type Use int

// The uses.
const (
	UseStart   Use = iota + 1 // start
	UseURL                    // goto, new_tab
	UseRead                   // upload
	UseWrite                  // download, screenshot, export, logs
	UseFile                   // the file condition
	UseProgram                // launch
)

// FromRecorder is the purpose of a secret input whose value a Recorder's file has in clear.
const FromRecorder = "a password in the Recorder's file"

// Limits on a contract.
const (
	MaxBytes = 1 << 20
	MaxSteps = 1000
	MaxDepth = 32
	// MaxValueBytes bounds an input, and what a step enters. A secret is sought in every text, and must be smaller.
	MaxValueBytes  = 1 << 20
	MaxSecretBytes = 16 << 10
)
