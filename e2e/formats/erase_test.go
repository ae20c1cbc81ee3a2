package formats

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/topology"
)

func TestWhatAnEarlierReleaseLeftCanBeErased(t *testing.T) {
	for _, d := range readDumps(t) {
		t.Run(filepath.Base(d.dir), func(t *testing.T) {
			var queues tap
			stack := rig.Own(t, local.Options{StartAt: d.About.At, NoSweeper: true, StandIns: queues.before(topology.Scan)})
			queues.hold(stack, topology.Scan)
			eraser := adminprogram.Eraser(stack.Backend(), io.Discard)
			_, err := eraser.Account(t.Context(), local.Owner) // the dump has an account with this address too
			rig.Must(t, err)
			d.load(t, stack, rig.NewReceiver(t).URL)
			stack.Settle()
			accounts, err := stack.Backend().Store.Accounts(t.Context())
			rig.Must(t, err)
			documents := 0
			for _, a := range accounts {
				erased, err := eraser.Account(t.Context(), a.Email)
				rig.Must(t, err)
				documents += len(erased.Documents)
			}
			left := stack.CountItems("")
			// These belong to no account: an address's counts of login links and of public links' mail, and the stack's own progress.
			for _, prefix := range []string{"LOGINS#", "LINKLIMIT##", "WALK#", "PACE#"} {
				left -= stack.CountItems(prefix)
			}
			if documents == 0 || left != documents {
				t.Errorf("%d items are left, and only %d tombstones should be", left, documents)
			}
			for _, bucket := range buckets(stack) {
				for _, key := range stack.Objects(bucket, "") {
					if !strings.HasPrefix(key, topology.SettingsPrefix) && !strings.HasPrefix(key, topology.ErasurePrefix) {
						t.Errorf("%s is left", key)
					}
				}
			}
		})
	}
}
