package api

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
)

// byName turns a list of parameters into the object that all other code reads.
// Their order is that of the fields, so a new field must be its struct's last.
func (h handler) byName(params json.RawMessage) (json.RawMessage, error) {
	if !bytes.HasPrefix(params, []byte("[")) || h.params.Kind() != reflect.Struct {
		return params, nil
	}
	var values []json.RawMessage
	if err := json.Unmarshal(params, &values); err != nil {
		return nil, Errorf(CodeUsage, "bad parameters for %s: %v", h.call.Name, err)
	}
	names := FieldNames(h.params)
	if len(values) > len(names) {
		return nil, Errorf(CodeUsage, "%s got %d parameters, and takes at most %d", h.call.Name, len(values), len(names))
	}
	named := map[string]json.RawMessage{}
	for i, value := range values {
		named[names[i]] = value
	}
	return Encode(named)
}

// FieldNames lists the names that a struct's fields have in JSON, in order.
func FieldNames(of reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(of) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}
