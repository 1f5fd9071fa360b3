package rpc

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
)

// maxID is the longest id. Every item of a feed repeats it.
const maxID = 1 << 10

// parseLine returns a line's JSON, or else the response that refuses it.
func parseLine(line []byte) (gjson.Result, *frame) {
	if err := jsonshape.Check(line); err != nil {
		// Skipping a value does not recurse, so the caller can still be told which call it was.
		id, _ := readID(gjson.GetBytes(line, "id"))
		return gjson.Result{}, new(invalidRequest(id, "it is "+err.Error()))
	}
	if !json.Valid(line) {
		cause := json.Unmarshal(line, new(json.RawMessage))
		return gjson.Result{}, new(numberedError(nil, rpcParseError, api.Errorf(api.CodeUsage, "not JSON: %v", cause)))
	}
	if !utf8.Valid(line) { // The decoder would garble a prompt, and say nothing.
		id, _ := readID(gjson.GetBytes(line, "id"))
		return gjson.Result{}, new(invalidRequest(id, "it is not UTF-8 text"))
	}
	return gjson.ParseBytes(line), nil
}

// readRequest returns the request or the notification that a message is, or else
// the response that refuses it. Neither keeps the message in memory.
func readRequest(message gjson.Result) (request frame, refusal *frame) {
	if !message.IsObject() {
		return frame{}, new(invalidRequest(nil, "it is not an object"))
	}
	id, isAllowed := readID(message.Get("id"))
	method := message.Get("method")
	params := message.Get("params")
	var fault string
	switch {
	case !isAllowed:
		fault = `its "id" must be a string, a number or null, of at most 1 KiB`
	case message.Get("jsonrpc").Str != protocolName:
		fault = `it must have "jsonrpc":"2.0"`
	case method.Type != gjson.String:
		fault = `its "method" must be a string`
	case params.Type != gjson.JSON && params.Type != gjson.Null:
		fault = `its "params" must be an object or an array`
	}
	if fault != "" {
		return frame{}, new(invalidRequest(id, fault))
	}
	request = frame{
		ID:      id,
		Method:  strings.Clone(method.Str),
		FDs:     int(message.Get("fds").Int()),
		ByAgent: message.Get("byAgent").Bool(),
	}
	if params.Type == gjson.JSON {
		request.Params = json.RawMessage(params.Raw)
	}
	return request, nil
}

// readID returns an id as it was written, and nil for one that is absent or not allowed.
func readID(id gjson.Result) (raw json.RawMessage, isAllowed bool) {
	if !id.Exists() {
		return nil, true
	}
	hasAllowedType := id.Type == gjson.String || id.Type == gjson.Number || id.Type == gjson.Null
	if !hasAllowedType || len(id.Raw) > maxID || !json.Valid([]byte(id.Raw)) {
		return nil, false
	}
	return json.RawMessage(id.Raw), true
}

// idKey is the same for ids that differ only in how a string is escaped.
func idKey(id gjson.Result) string {
	if id.Type == gjson.String {
		return `"` + id.Str
	}
	return id.Raw
}

func invalidRequest(id json.RawMessage, fault string) frame {
	return numberedError(id, rpcInvalidRequest, api.Errorf(api.CodeUsage, "not a valid JSON-RPC request: %s", fault))
}
