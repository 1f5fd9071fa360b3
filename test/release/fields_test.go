//go:build real || faults

package release

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// checkFieldNames has the server store its panes again, and compares the files
// with the archive's. Many fields matter only for an instant, so nothing that
// the server shows would give away that one was renamed.
func (h home) checkFieldNames(archive string) {
	h.t.Helper()
	h.Run("server", "restart")
	released := unpack(h.t, archive)
	paths, err := filepath.Glob(released.Dirs.State + "/panes/*.json")
	if err != nil || len(paths) == 0 {
		h.t.Fatalf("%s holds no panes: %v", archive, err)
	}
	for _, path := range paths {
		name := filepath.Base(path)
		was, now := h.Read(path), h.Read(h.Dirs.State+"/panes/"+name)
		for _, field := range renamedFields(name, gjson.Parse(was), gjson.Parse(now)) {
			h.t.Errorf("%s has another name now, but its format has the same version", field)
		}
	}
}

// renamedFields finds the objects that have lost one field and gained another.
// It leaves out any whose version has changed.
func renamedFields(path string, was, now gjson.Result) []string {
	wasFields, nowFields := fieldsOf(was), fieldsOf(now)
	if wasFields["version"].Raw != nowFields["version"].Raw && nowFields["version"].Exists() {
		return nil
	}
	gained := false
	for name := range nowFields {
		gained = gained || !wasFields[name].Exists()
	}
	var renamed []string
	for name, value := range wasFields {
		if nowFields[name].Exists() {
			renamed = append(renamed, renamedFields(path+"."+name, value, nowFields[name])...)
		} else if gained && !isUnused(path, name) {
			renamed = append(renamed, path+"."+name)
		}
	}
	return renamed
}

// isUnused names the fields of a turn that no later hailmux needs, and that are therefore dropped.
func isUnused(path, name string) bool {
	return strings.Contains(path, ".ledger.") && (name == "enters" || name == "tools")
}

// fieldsOf returns the items of an array by their index, and the fields of an
// object by their names in lower case, since Go reads a name in any case.
func fieldsOf(value gjson.Result) map[string]gjson.Result {
	fields := map[string]gjson.Result{}
	if value.Type == gjson.JSON {
		for key, field := range value.ForEach {
			fields[strings.ToLower(key.String())] = field
		}
	}
	return fields
}
