package formats

import (
	"net/http"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
)

// deletesByARetentionSetNow comes last, since it leaves no finished document.
func (r revived) deletesByARetentionSetNow() {
	_, err := r.stack.Admin().SetRetention(r.t.Context(), local.Owner, 1)
	rig.Must(r.t, err)
	for _, pause := range []time.Duration{rig.Day, time.Hour} {
		r.stack.Pass(pause)
		rig.Must(r.t, r.stack.Sweep(r.t.Context()))
		r.stack.Settle()
	}
	r.owner.Get("/documents/"+r.About.Sealed).Refused(http.StatusNotFound, "not_found")
	if left, err := r.stack.Backend().Files.HasVersions(r.t.Context(), r.About.Sealed); left || err != nil {
		r.t.Errorf("files of the old sealed document are left: %t, %v", left, err)
	}
}
