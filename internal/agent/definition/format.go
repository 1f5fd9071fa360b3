package definition

import "time"

// file is a definition. Each tag is an option's name, and docs/define.md explains them all.
type file struct {
	Label   line  `option:"label"`
	Command words `option:"command"`
	Install line  `option:"install"`
	Tested  line  `option:"tested"`
	Models  words `option:"models"`
	Efforts words `option:"efforts"`

	Flags    flagsTable    `option:"flags"`
	Keys     keysTable     `option:"keys"`
	Title    titleTable    `option:"title"`
	Progress progressTable `option:"progress"`
	Screen   screenTable   `option:"screen"`
	Box      boxTable      `option:"box"`
	Dialog   dialogTable   `option:"dialog"`
	Hooks    hooksTable    `option:"hooks"`
}

type flagsTable struct {
	Model        flags  `option:"model"`
	KeepsModel   toggle `option:"keeps_model"`
	Effort       flags  `option:"effort"`
	Prompt       flags  `option:"prompt"`
	Resume       flags  `option:"resume"`
	SessionID    flags  `option:"session_id"`
	Fork         flags  `option:"fork"`
	ForkFrom     flags  `option:"fork_from"`
	Instructions flags  `option:"instructions"`
	Bypass       words  `option:"bypass"`
	Switches     flags  `option:"switches"`
	Session      flags  `option:"session"`
	Headless     words  `option:"headless"`
}

type keysTable struct {
	Submit       chord `option:"submit"`
	SubmitPrompt chord `option:"submit_prompt"`
	PastePause   pause `option:"paste_pause"`
	Interrupt    chord `option:"interrupt"`
	KeyPause     pause `option:"key_pause"`
	ClearLine    chord `option:"clear_line"`
	CommandSigns line  `option:"command_signs"`
	MenuCommands words `option:"menu_commands"`
	PasteNotes   texts `option:"paste_notes"`
	Quit         texts `option:"quit"`
}

type titleTable struct {
	Question pattern `option:"question"`
	Working  pattern `option:"working"`
	Idle     pattern `option:"idle"`
	Topic    pattern `option:"topic"`
}

type progressTable struct {
	Working words `option:"working"`
	App     line  `option:"app"`
}

type screenTable struct {
	Working     pattern `option:"working"`
	Done        pattern `option:"done"`
	Interrupted pattern `option:"interrupted"`
	Error       pattern `option:"error"`
	Loading     pattern `option:"loading"`
	Resumed     pattern `option:"resumed"`
	Banner      pattern `option:"banner"`
	Ignore      pattern `option:"ignore"`
	SidePanel   pattern `option:"side_panel"`
	ScrollBar   line    `option:"scroll_bar"`
}

type boxTable struct {
	Top         pattern `option:"top"`
	Marker      pattern `option:"marker"`
	Bottom      pattern `option:"bottom"`
	Side        pattern `option:"side"`
	Footer      toggle  `option:"footer"`
	Below       pattern `option:"below"`
	Placeholder pattern `option:"placeholder"`
}

type dialogTable struct {
	None        toggle  `option:"none"`
	Permission  pattern `option:"permission"`
	Question    pattern `option:"question"`
	Trust       pattern `option:"trust"`
	Auth        pattern `option:"auth"`
	Other       pattern `option:"other"`
	Top         pattern `option:"top"`
	Bottom      pattern `option:"bottom"`
	Side        pattern `option:"side"`
	Cut         pattern `option:"cut"`
	Confirm     pattern `option:"confirm"`
	ReplacesBox toggle  `option:"replaces_box"`

	Pointer    line    `option:"pointer"`
	Shaded     toggle  `option:"shaded"`
	Buttons    pattern `option:"buttons"`
	Digits     toggle  `option:"digits"`
	FreeAnswer pattern `option:"free_answer"`
	AllowKey   chord   `option:"allow_key"`
	DenyKey    chord   `option:"deny_key"`

	Field         pattern `option:"field"`
	FreeAnswerKey chord   `option:"free_answer_key"`
	Ticked        line    `option:"ticked"`
	Unticked      line    `option:"unticked"`
	TickKey       chord   `option:"tick_key"`
	SubmitKey     chord   `option:"submit_key"`
}

type hooksTable struct {
	Args   texts       `option:"args"`
	Env    namedTexts  `option:"env"`
	Files  namedTexts  `option:"files"`
	Fields fieldsTable `option:"fields"`
	Events eventsTable `option:"events"`
}

// fieldsTable says where a payload has each thing. The first path that has a value counts.
type fieldsTable struct {
	Event      words `option:"event"`
	Session    words `option:"session"`
	Subagent   words `option:"subagent"`
	Transcript words `option:"transcript"`
	Model      words `option:"model"`
	Prompt     words `option:"prompt"`
	Answer     words `option:"answer"`
	Error      words `option:"error"`
	Tool       words `option:"tool"`
	ToolID     words `option:"tool_id"`
	ToolInput  words `option:"tool_input"`
}

type eventsTable struct {
	Session      events `option:"session"`
	SessionEnded events `option:"session_ended"`
	Prompt       events `option:"prompt"`
	Tool         events `option:"tool"`
	ToolEnded    events `option:"tool_ended"`
	Permission   events `option:"permission"`
	Question     events `option:"question"`
	Done         events `option:"done"`
	Interrupted  events `option:"interrupted"`
	Error        events `option:"error"`
	Retryable    events `option:"retryable"`
}

func defaults() *file {
	return &file{
		Keys: keysTable{
			Submit:       "Enter",
			PastePause:   pause(100 * time.Millisecond),
			KeyPause:     pause(200 * time.Millisecond),
			ClearLine:    "C-u",
			CommandSigns: "/!",
		},
		Hooks: hooksTable{Fields: fieldsTable{
			Event:      words{"hook_event_name"},
			Session:    words{"session_id"},
			Transcript: words{"transcript_path"},
			Model:      words{"model"},
			Prompt:     words{"prompt"},
			Answer:     words{"last_assistant_message"},
			Error:      words{"error.message", "error"},
			Tool:       words{"tool_name"},
			ToolID:     words{"tool_use_id"},
			ToolInput:  words{"tool_input"},
		}},
	}
}
