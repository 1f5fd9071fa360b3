package agent

import "github.com/hailmux/hailmux/internal/api"

// These types are stored in the state folder, so their JSON tags are part of its format.

// Sight is what a screen shows. At most one of Dialog and Box is set, unless
// the dialog is folded.
type Sight struct {
	Dialog *Dialog `json:"Dialog,omitempty"`
	Box    *Box    `json:"Box,omitempty"`
	// Picker is set if the dialog is the agent's list of models.
	Picker *Picker `json:"Picker,omitempty"`
	// Activity is Busy while a spinner or its hint shows, and Resting where
	// the screen shows that nothing runs.
	Activity Activity `json:"Activity,omitempty"`
	// Interrupted and Failure are set when the last thing above the box says
	// that the turn ended so.
	Interrupted bool         `json:"Interrupted,omitempty"`
	Failure     *api.Failure `json:"Failure,omitempty"`
	// Done is set when that says that the turn ran to its end.
	Done bool `json:"Done,omitempty"`
	// WaitsForLimit is true while the agent says that it will go on by itself when its usage limit ends.
	WaitsForLimit bool `json:"WaitsForLimit,omitempty"`
	// Loading is true while the box is drawn but the agent is still starting.
	Loading bool `json:"Loading,omitempty"`
	// Sure is as in [Title].
	Sure bool `json:"Sure,omitempty"`
	// Boxless is set if the reader knows no input box, so that none is waited for.
	Boxless bool `json:"Boxless,omitempty"`
	// Mode is the permission mode, where the screen names it.
	Mode string `json:"Mode,omitempty"`
	// Jobs counts background jobs, as shown beside an empty box at rest.
	Jobs int `json:"Jobs,omitempty"`
	// Unread is the end of the text of a screen with neither dialog nor box.
	Unread string `json:"Unread,omitempty"`
	// Expectant is true if such a screen seems to wait for a person.
	Expectant bool `json:"Expectant,omitempty"`
	// Progress changes with the conversation, but not with spinners and clocks.
	Progress uint32 `json:"Progress,omitempty"`
}

// Box is the agent's input box.
type Box struct {
	// Draft is the text in it, a line for each row, without any placeholder.
	// The agent may show a long paste as a short note.
	Draft string `json:"Draft"`
	// AtStart is true when the caret stands before all of the text. A
	// suggestion or stray output looks so, and a draft seldom does.
	AtStart bool `json:"AtStart,omitempty"`
	// Stashed is true when the agent says that it has put a draft aside.
	Stashed bool `json:"Stashed,omitempty"`
	// Scrolled is true when the start of the text may be out of sight.
	Scrolled bool `json:"Scrolled,omitempty"`
	// Clipped is true when the end of the text may be out of sight.
	Clipped bool `json:"Clipped,omitempty"`
	// FoldsLines is true when a paste of just a few lines becomes a note, so
	// that pasting a prompt in pieces would cut it up.
	FoldsLines bool `json:"FoldsLines,omitempty"`
	// Unbracketed is true when a paste would arrive as keys, and its line breaks as Enter.
	Unbracketed bool `json:"Unbracketed,omitempty"`
	// Editing is the mode of a box with vi keys, if the screen names it.
	Editing Editing `json:"Editing,omitempty"`
}

// Editing is a mode of an input box with vi keys.
type Editing string

// The modes of such a box. An agent may name only the first.
const (
	Inserting  Editing = "insert"
	Commanding Editing = "normal"
)

// Dialog is a dialog that is on the screen now.
type Dialog struct {
	Kind api.QuestionKind `json:"Kind"`
	// Text is what stands above the options, as far as it fits.
	Text    string   `json:"Text"`
	Choices []Choice `json:"Choices"`
	// Highlighted is the index of the choice that Enter takes, or -1.
	Highlighted int `json:"Highlighted"`
	// Multi is true when choices are ticked, and then submitted together.
	Multi bool `json:"Multi"`
	// Folded is true when the dialog takes no answer as it stands: it must be
	// opened by a key, or the draft in the box must go first.
	Folded bool `json:"Folded"`
	// Across is true when the choices stand in one row, and Left and Right move the pointer.
	Across bool `json:"Across,omitempty"`
	// NoDigits is true when a digit is not known to choose the option that it stands before.
	NoDigits bool `json:"NoDigits,omitempty"`
	// TickKey ticks a choice in place of Space. SubmitKey sends the ticks where no choice
	// does. TypeKey opens the field of a free answer, and closes it where there are ticks.
	TickKey   string `json:"TickKey,omitempty"`
	SubmitKey string `json:"SubmitKey,omitempty"`
	TypeKey   string `json:"TypeKey,omitempty"`
	// Aside is true for a question beside which the turn goes on. Esc only
	// folds it, so nothing but the end of the turn denies it.
	Aside bool `json:"Aside,omitempty"`
	// Cut is true when the agent has hidden the end of Text for lack of room.
	// How much it hides can change as the pointer moves.
	Cut bool `json:"Cut,omitempty"`
	// Receipts counts the notes above the dialog with which the agent
	// acknowledges earlier answers. It tells apart dialogs that look the same.
	Receipts int `json:"Receipts,omitempty"`
}

// Choice is one row of a dialog. The one where an answer is typed has the
// effect text.
type Choice struct {
	api.Option
	// Number is the digit shown before it, or 0.
	Number int `json:"Number"`
	// Keys, if set, choose it wherever the pointer is.
	Keys string `json:"Keys,omitempty"`
	// Checked is its tick in a dialog that takes several.
	Checked bool `json:"Checked"`
	// Submit marks a row that answers nothing itself, but sends the ticks of
	// such a dialog or the answers of a form.
	Submit bool `json:"Submit"`
	// Field marks a row of a form. The pointer passes it, but it answers nothing.
	Field bool `json:"Field,omitempty"`
}
