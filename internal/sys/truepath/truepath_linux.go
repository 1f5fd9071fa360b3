package truepath

import "path/filepath"

func askSystem(dir string) (string, error) { return filepath.EvalSymlinks(dir) }
