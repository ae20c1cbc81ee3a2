package operations

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
)

func TestTheSearchIndexFollowsARestoreAndAnErasure(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	o.UseIndex()
	owner := o.NewAccount()
	kept, erased := owner.Live.Pending(rig.Envelope(1)), owner.Live.Pending(rig.With(rig.Envelope(1), rig.J{"subject": "Zebra"}))
	owner.Live.AwaitFound("q=zebra", erased)
	o.Settle()
	backup := o.backUp("backup")

	rig.CorrectSigner(kept, 0, rig.J{"name": "Yvonne"}).Expect(http.StatusOK)
	owner.Live.AwaitFound("q=yvonne", kept)
	o.admin("document erase "+erased.ID, 0)
	gone := func(when string) {
		rig.Must(t, o.Backend().Store.Index(t.Context(), erased.ID)) // what a late message does
		if left := strings.Join(o.Remains(erased.ID), " "); strings.Contains(left, "TERM") {
			t.Errorf("%s, the index still has %s", when, left)
		}
	}
	if left := strings.Join(o.Remains(erased.ID), " "); strings.Contains(left, "TERM") {
		t.Errorf("the erasure has left %s", left)
	}
	gone("after a late message")
	o.Settle()

	o.restore("restore --yes --from-table "+backup, 0)
	owner.Live.AwaitFound("q=signer+1", kept)
	owner.Live.AwaitFound("q=yvonne")
	gone("after a restore")

	o.admin("account erase --yes --email "+owner.Email, 0)
	if n := o.CountItems("TERM#"); n > 0 {
		t.Errorf("an erased account has %d postings", n)
	}
}
