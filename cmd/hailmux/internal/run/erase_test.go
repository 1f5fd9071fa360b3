package run

import (
	"path/filepath"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func TestAnErasureTakesOnlyTheKeysOfItsOwnHost(t *testing.T) {
	hosts := []string{"", "box", "other"}
	for _, erasing := range hosts {
		dirs := home.Dirs{Data: t.TempDir(), State: t.TempDir()}
		open := func(host string) *keyFile[attempt] {
			key, err := lockKeyFile[attempt](t.Context(), keyPath(filepath.Join(dirs.Data, runsFolder), host), "job")
			if err != nil {
				t.Fatal(err)
			}
			return key
		}
		for _, host := range hosts {
			key := open(host)
			key.Host = host
			if err := key.store(&attempt{Outcome: outcome{SessionID: "same", Response: "heron"}}); err != nil {
				t.Fatal(err)
			}
			key.close()
		}
		if err := Erase(t.Context(), dirs, nil, erasing, []api.Erasure{{Session: "same"}}); err != nil {
			t.Fatal(err)
		}
		for _, host := range hosts {
			key := open(host)
			if got := key.Value.Outcome.Response; (got == "") != (host == erasing) {
				t.Errorf("after an erasure on %q, the key of %q has %q", erasing, host, got)
			}
			key.close()
		}
	}
}
