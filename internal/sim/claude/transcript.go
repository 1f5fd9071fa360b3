package claude

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
)

const (
	maxFolderName = 200
	// interruptNote begins the record that stands for an interrupt.
	interruptNote = "[Request interrupted by user"
)

func transcripts() dialect.ProjectFiles {
	return dialect.ProjectFiles{Folder: folder, IDField: "uuid", Message: message, ResumesInPlace: true, ForksPaths: true, Fork: fork}
}

func folder(cwd string) string {
	name := strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, cwd)
	return name[:min(len(name), maxFolderName)]
}

func message(record gjson.Result) (role, text string) {
	content := record.Get("message.content")
	if content.IsArray() {
		content = content.Get("0.text")
	}
	if strings.HasPrefix(content.String(), interruptNote) {
		return "", ""
	}
	return record.Get("type").String(), content.String()
}

func fork(s *dialect.Session, parent string) {
	s.Source = "fork"
	parentID := cmp.Or(gjson.Get(parent, "..#.sessionId|0").Str, s.Resume)
	s.Append(s.Transcript, strings.ReplaceAll(parent, parentID, s.ID))
}

func recordUser(s *dialect.Session, content any, extra object) {
	record(s, "user", extra, object{"promptId": s.Turn, "message": object{"role": "user", "content": content}})
}

func recordAssistant(s *dialect.Session, model string, block, extra object) {
	usage := object{"input_tokens": 1200, "cache_creation_input_tokens": 100, "cache_read_input_tokens": 200, "output_tokens": 25}
	record(s, "assistant", extra, object{"message": object{
		"id": "msg_" + uuid.NewString(), "type": "message", "role": "assistant", "model": model,
		"content": []object{block}, "usage": usage,
	}})
}

func record(s *dialect.Session, kind string, fields ...object) {
	id := uuid.NewString()
	fields = append(fields, object{
		"type": kind, "uuid": id, "parentUuid": s.LastRecord, "isSidechain": false, "timestamp": s.Timestamp(),
		"cwd": s.Cwd, "sessionId": s.ID, "version": s.Version, "gitBranch": s.Branch, "entrypoint": "cli",
	})
	s.Record(fields...)
	s.LastRecord = id
}
