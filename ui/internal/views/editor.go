package views

import (
	"context"
	"strconv"

	"github.com/hailmux/hailmux/internal/api"
)

// editorScript runs on the pane's machine, with a file as $1 and a line as $2. As in
// git, the editor's setting is shell syntax. The file's name is only ever an argument.
const editorScript = `editor=${VISUAL:-${EDITOR:-vi}}
case /${editor%% *} in
*/code | */code-insiders | */codium | */cursor) set -- --goto "$1:$2" ;;
*/subl | */zed | */hx) set -- "$1:$2" ;;
*) set -- "+$2" "$1" ;;
esac
eval "$editor" '"$@"'`

// EditorSpec opens a file at a line, in the person's editor and in a tab of its own.
// The path must be absolute, so that no editor takes it for an option.
func EditorSpec(host, dir, file string, line int) api.Spec {
	return api.Spec{
		Command:   []string{"sh", "-c", editorScript, "editor", file, strconv.Itoa(line)},
		Name:      "editor",
		Host:      host,
		Cwd:       dir,
		NewTab:    true,
		Ephemeral: true,
	}
}

// AwaitEditor runs away from Update, and reports whether the editor in a pane
// ended well. One that fails keeps its pane, which shows why. After an error it may still run.
func AwaitEditor(ctx context.Context, caller api.Caller, id string) (endedWell bool, err error) {
	var pane api.Pane
	_, err = api.Wait.Call(ctx, caller, api.WaitParams{Pane: id, For: []api.State{api.StateExited}})
	if err == nil {
		pane, err = api.Get.Call(ctx, caller, api.PaneRef{Pane: id})
	}
	if api.CodeOf(err) == api.CodeNotFound { // Its pane was closed.
		return false, nil
	}
	return pane.ExitCode != nil && *pane.ExitCode == 0, err
}
