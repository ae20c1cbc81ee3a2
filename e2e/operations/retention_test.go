package operations

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/topology"
)

// sweepAfter moves the clock and sweeps twice: a review can leave work for the next sweep.
func sweepAfter(t *testing.T, stack *rig.Stack, d time.Duration) {
	t.Helper()
	stack.Settle()
	rig.Must(t, stack.MoveClock(d))
	for range 2 {
		rig.Must(t, stack.Sweep(t.Context()))
		stack.Settle()
	}
}

func wantKept(t *testing.T, kept bool, docs ...*rig.Document) {
	t.Helper()
	for i, doc := range docs {
		versions, err := doc.Owner.Stack.Backend().Files.HasVersions(t.Context(), doc.ID)
		rig.Must(t, err)
		if status := doc.Owner.Get(doc.Path).Status; versions != kept || (status == http.StatusOK) != kept {
			t.Fatalf("document %d answers %d, and has files: %t. It should be kept: %t", i, status, versions, kept)
		}
	}
}

func TestRetentionDeletesFinishedDocumentsByItsPresentValue(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner := o.NewAccount()
	retain := func(days string) { o.admin("account update --email "+owner.Email+" --retention-days="+days, 0) }
	sealed, declined, pending := owner.Live.Pending(rig.Envelope(1)).SignAll(), owner.Live.Pending(rig.Envelope(1)), owner.Live.Pending(rig.Envelope(1))
	failed, others := owner.Live.CreateAndSend(rig.Envelope(1)).Upload([]byte("not a PDF")), o.NewAccount().Live.Pending(rig.Envelope(1)).SignAll()
	declined.Link(0).Decline("No").Expect(http.StatusOK)
	sealed.Sealed()
	for _, wrong := range []string{"-1", "1.5", "36501", ""} {
		o.admin("account update --email "+owner.Email+" --retention-days="+wrong, 1, "from 1 to 36500")
	}
	o.admin("account create --email new@example.com --retention-days 90", 0, `"retention_days": 90`)

	retain("1")
	sweepAfter(t, o.Stack, 0)
	shortest := o.backUp("shortest")
	retain("3")
	sweepAfter(t, o.Stack, 2*rig.Day)
	wantKept(t, true, sealed, declined, failed)
	retain("off")
	o.restore("restore --yes --from-table "+shortest, 0)
	sweepAfter(t, o.Stack, 2*rig.Day)
	wantKept(t, true, sealed, declined, failed)

	before := o.backUp("before")
	retain("5")
	user := rig.DashboardOwner(t, o.Stack, owner.Email)
	rig.WantOnPage(t, user.Get("/app/account"), "5 days after they ended")
	rig.WantOnPage(t, user.Get("/app/documents/"+sealed.ID), "lock ends, if that is later")
	sweepAfter(t, o.Stack, rig.Day-time.Hour)
	wantKept(t, true, sealed, declined, failed)
	sweepAfter(t, o.Stack, time.Hour)
	wantKept(t, false, sealed, declined, failed)
	wantKept(t, true, pending, others)

	retain("off")
	o.restore("restore --yes --from-table "+before, 0)
	wantKept(t, false, sealed, declined, failed)

	retain("1")
	sweepAfter(t, o.Stack, 2*time.Hour)
	pending.SignAll().Sealed()
	sweepAfter(t, o.Stack, rig.Day-time.Hour)
	wantKept(t, true, pending)
	sweepAfter(t, o.Stack, time.Hour)
	wantKept(t, false, pending)
	sweepAfter(t, o.Stack, 2*rig.Day)
	for _, doc := range []*rig.Document{sealed, declined, failed, pending} {
		if left := o.Remains(doc.ID); len(left) != 1 || !strings.HasPrefix(left[0], topology.ErasurePrefix) {
			t.Errorf("want only the record of the erasure, and have %v", left)
		}
	}
}

// lockedArchive adds to the sweeper's answers what Object Lock would, which the emulator lacks.
type lockedArchive struct {
	aws.HTTPClient
	t *testing.T
	// headers are those of a locked version, and nil while there is no lock.
	headers atomic.Pointer[map[string]string]
}

func (a *lockedArchive) Do(r *http.Request) (*http.Response, error) {
	lock := a.headers.Load()
	locked := lock != nil && strings.Contains(r.URL.Path, "/"+topology.SealedPrefix)
	if locked && r.Method == http.MethodDelete || r.Header.Get("X-Amz-Bypass-Governance-Retention") != "" {
		a.t.Errorf("the sweeper tries to get past the lock on %s", r.URL.Path)
	}
	response, err := a.HTTPClient.Do(r)
	if err == nil && locked {
		for name, value := range *lock {
			response.Header.Set("X-Amz-Object-Lock-"+name, value)
		}
	}
	return response, err
}

func TestRetentionWaitsForTheLockAndALegalHold(t *testing.T) {
	t.Parallel()
	archive := &lockedArchive{t: t}
	stack := rig.Own(t, local.Options{NoSweeper: true, ChangeAWS: func(function string, cfg *aws.Config) {
		if function == topology.Sweep {
			archive.HTTPClient, cfg.HTTPClient = cfg.HTTPClient, archive
		}
	}})
	owner := stack.NewAccount()
	doc := owner.Live.Pending(rig.Envelope(1)).SignAll()
	doc.Sealed()
	archive.headers.Store(&map[string]string{"Mode": "GOVERNANCE", "Retain-Until-Date": stack.Now().Add(10 * rig.Day).UTC().Format(time.RFC3339)})
	account, err := stack.Admin().SetRetention(t.Context(), owner.Email, 1)
	rig.Must(t, err)
	sweepAfter(t, stack, 2*rig.Day)
	wantKept(t, true, doc)

	// A sweeper that read the account just before its retention was raised.
	stale, err := stack.Backend().Store.Retention(t.Context(), account.ID)
	rig.Must(t, err)
	_, err = stack.Admin().SetRetention(t.Context(), owner.Email, 5)
	rig.Must(t, err)
	if _, err := stale.End(t.Context(), doc.ID); !errors.Is(err, store.ErrAccountChanged) {
		t.Fatalf("deleting by an earlier retention gives %v", err)
	}

	sweepAfter(t, stack, 7*rig.Day)
	archive.headers.Store(&map[string]string{"Legal-Hold": "ON"})
	sweepAfter(t, stack, rig.Day)
	wantKept(t, true, doc)
	archive.headers.Store(nil)
	sweepAfter(t, stack, rig.Day)
	wantKept(t, false, doc)
}
