package codebuddy

import (
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
)

func transcripts() dialect.ProjectFiles {
	return dialect.ProjectFiles{Folder: folder, IDField: "id", Message: message, Fork: fork}
}

func folder(cwd string) string {
	parts := strings.FieldsFunc(cwd, func(r rune) bool { return strings.ContainsRune(`/\:-`, r) })
	return strings.Join(parts, "-")
}

func message(record gjson.Result) (role, text string) {
	return record.Get("role").String(), record.Get("content.0.text").String()
}

func fork(s *dialect.Session, parent string) {
	s.Append(s.Transcript, parent)
	metaFile := strings.TrimSuffix(s.Transcript, ".jsonl") + ".meta.json"
	s.Append(metaFile, dialect.JSON(object{"forkedFrom": s.Resume}))
}

func recordAssistant(s *dialect.Session, text string, fields object) {
	fields["role"] = "assistant"
	fields["content"] = []object{{"type": "output_text", "text": text}}
	record(s, "message", fields)
}

func record(s *dialect.Session, kind string, fields object) {
	id := uuid.NewString()
	common := object{
		"type": kind, "id": id, "parentId": s.LastRecord, "timestamp": s.Now().UnixMilli(), "sessionId": s.ID, "cwd": s.Cwd,
		"providerData": object{"agent": "cli", "model": s.Model, "messageId": id},
	}
	s.Record(common, fields)
	s.LastRecord = id
}
