package index

// A Field is the kind of text that a token stands in.
type Field uint8

// The fields. Of prompts and answers, the index knows where each word stands.
// Of the others, which are nearly all of a transcript, it knows only the chunk.
const (
	FieldWork   Field = iota // thinking, tools and subagents
	FieldNotice              // only the reader's search counts these
	FieldAnswer
	FieldPrompt

	fieldCount = 4
)

// Said reports whether the field is what passed between the person and the agent.
func (f Field) Said() bool { return f >= FieldAnswer }

const (
	// StepSize is how many bytes of text make a step, which is about a word.
	StepSize = 8
	// Somewhere is the step of a word whose place in its line is not known, as
	// is so beyond the first 64 kB.
	Somewhere = 1<<13 - 1
)

// StepAt returns the step of an offset in the text of a line.
func StepAt(offset int) uint16 { return uint16(min(offset/StepSize, Somewhere)) }

// A Spot is where a token stands.
type Spot struct {
	Chunk int64
	// Line counts the chunk's lines of [File.Said] from 1. It is 0 if it could be any line.
	Line  uint32
	Step  uint16
	Field Field
}

// spotSet has a bit for each field of each chunk.
type spotSet []uint64

func (s Spot) bit() (word int, mask uint64) {
	n := s.Chunk*fieldCount + int64(s.Field)
	return int(n / 64), 1 << (n % 64)
}

func (set spotSet) has(s Spot) bool {
	word, mask := s.bit()
	return word < len(set) && set[word]&mask != 0
}

func (set *spotSet) add(s Spot) {
	word, mask := s.bit()
	if short := word + 1 - len(*set); short > 0 {
		*set = append(*set, make(spotSet, short)...)
	}
	(*set)[word] |= mask
}
