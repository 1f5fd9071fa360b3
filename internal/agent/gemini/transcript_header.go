package gemini

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// As it starts, Gemini CLI deletes its folder's transcripts that have no prompt
// yet, even that of another which is running. That one then writes a file with
// no header, which does not name its session and which Gemini CLI cannot resume.

// maxPromptLog is how much of the end of a project's list of prompts is searched.
const maxPromptLog = 8 << 20

func firstLine(transcript string) string {
	head, _ := bounded.Head(transcript, maxHead) // What cannot be read has no header.
	line, _, _ := strings.Cut(string(head), "\n")
	return line
}

// sessionIn reads the header. Without one, the project's list of prompts has the rest of the id in the file's name.
func sessionIn(transcript, firstLine string) string {
	if id := gjson.Get(firstLine, "sessionId").Str; id != "" {
		return id
	}
	name := strings.TrimSuffix(filepath.Base(transcript), ".jsonl")
	short := name[max(len(name)-shortIDLength, 0):]
	prompts, _ := bounded.Tail(filepath.Join(projectOf(transcript), "logs.json"), maxPromptLog)
	_, rest, found := bytes.Cut(prompts, []byte(`"sessionId": "`+short))
	rest, _, isWhole := bytes.Cut(rest, []byte(`"`))
	if !found || !isWhole {
		return ""
	}
	return short + string(rest)
}

func projectOf(transcript string) string { return filepath.Dir(filepath.Dir(transcript)) }

type header struct {
	SessionID   string `json:"sessionId"`
	ProjectHash string `json:"projectHash"`
}

// addHeader appends a header to a transcript that has none. Gemini CLI takes it in any line.
func addHeader(transcript, session string) error {
	if has, err := hasHeader(transcript); has || err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(folderOf(projectOf(transcript))))
	line, _ := json.Marshal(header{session, hex.EncodeToString(hash[:])}) // Strings always fit.
	file, err := os.OpenFile(transcript, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "\n%s\n", line) // The last line may be unfinished.
	return errors.Join(err, file.Close())
}

func hasHeader(transcript string) (has bool, err error) {
	file, size, err := bounded.Open(transcript)
	if err != nil {
		return false, err
	}
	defer file.Close()
	err = new(jsonl.Scanner).Forward(file, 0, size, func(line jsonl.Line) bool {
		has = bytes.HasPrefix(line.Bytes, []byte(`{"sessionId":`))
		return !has
	})
	return has, err
}
