package preparation

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/render/preview"
)

// A tab that was opened before a change still asks for the old version, to which the pages can return.
func TestABrowserKeepsADashboardPictureOnlyUnderTheVersionThatItShows(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account := stack.NewAccount()
	owner, user := account.Live, rig.DashboardOwner(t, stack, account.Email)
	template := owner.Ready(rig.Envelope(1), pageSaying("Lease")).SaveAsTemplate("Lease", "Tenant")
	version := func() string { return preview.Version(previewOf(t, stack, owner.Document(template.ID)).document()) }
	old, replacement := version(), owner.Ready(rig.Envelope(1), pageSaying("Another lease"))
	owner.Do(http.MethodPut, template.Path, rig.J{"document_id": replacement.ID, "name": "Lease", "roles": []string{"Tenant"}}).Expect(http.StatusOK)

	for asked, kept := range map[string]bool{old: false, version(): true} {
		picture := user.Get("/app" + template.Path + "/pages/1?width=800&v=" + asked).Expect(http.StatusOK)
		if lifetime := picture.Header.Get("Cache-Control"); strings.Contains(lifetime, "max-age") != kept {
			t.Errorf("version %s, after %s, has Cache-Control: %s", asked, old, lifetime)
		}
	}
}
