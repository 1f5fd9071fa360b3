package dialect

import (
	"maps"

	"github.com/hailmux/hailmux/internal/api"
)

// Object is a JSON object.
type Object = map[string]any

// JSON returns the fields of all the objects as one. A later field replaces an
// earlier one, and a nil value drops it.
func JSON(objects ...Object) string {
	merged := Object{}
	for _, object := range objects {
		maps.Copy(merged, object)
	}
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	text, _ := api.Encode(merged) // Plain values always encode.
	return string(text)
}
