package members

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/admin"
	"github.com/paraph/paraph/internal/app/admin/erase"
	"github.com/paraph/paraph/internal/local"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
)

type silent struct{}

func (silent) Advance(int, int)   {}
func (silent) Fail(string, error) {}

// The stack is its own, since erasing takes the stored answers of every account's forms.
func TestMembersAreFoundExportedAndErased(t *testing.T) {
	t.Parallel()
	stack, ctx := rig.Own(t, local.Options{}), t.Context()
	gone, stays := newCompany(t, stack), newCompany(t, stack)
	both, only := gone.hire(account.Sender), gone.hire(account.Viewer)
	rig.Must(t, stays.first().invite(both.email))
	user, eraser := only.logIn(), adminprogram.Eraser(stack.Backend(), io.Discard)
	wantFound := func(email string, want ...erase.Found) {
		t.Helper()
		if found, err := eraser.Find(ctx, email); err != nil || !slices.Equal(found, want) {
			t.Errorf("found %v (%v), want %v", found, err, want)
		}
	}
	invited := erase.Found{Account: stays.Email, Status: "invited"}
	wantFound(both.email, erase.Found{Account: gone.Email, Status: "member"}, invited)

	folder := t.TempDir()
	_, err := adminprogram.Exporter(stack.Backend(), silent{}).Run(ctx, both.caller().Account(), folder)
	rig.Must(t, err)
	file, err := os.ReadFile(filepath.Join(folder, "members.json"))
	rig.Must(t, err)
	var exported []admin.Member
	rig.Must(t, json.Unmarshal(file, &exported))
	if len(exported) != 3 || exported[1].Email != both.email || exported[1].Role != account.Sender {
		t.Errorf("the export has %s", file)
	}

	id := gone.first().id
	_, err = eraser.Account(ctx, gone.Email)
	rig.Must(t, err)
	user.WantLoggedIn(false)
	wantFound(both.email, invited)
	wantFound(only.email)
	left, err := stack.Backend().Store.Snapshot(ctx, stack.Settings.Table)
	rig.Must(t, err)
	if left.Members[id] != nil {
		t.Errorf("the table still holds %v", left.Members[id])
	}
}

func TestTheOperatorReachesAnAccountWhoseFirstAddressHasLeft(t *testing.T) {
	t.Parallel()
	c, ctx := newCompany(t, rig.Shared(t)), t.Context()
	heir := c.hire(account.Admin)
	c.first().remove()
	link, err := c.stack.Admin().AdminLoginLink(ctx, c.Email)
	rig.Must(t, err)
	rig.WantOnPage(t, rig.Request(t, http.MethodGet, link, nil).Expect(http.StatusOK), heir.email)
	if _, err := c.stack.Admin().Members(ctx, heir.email); err == nil || !strings.Contains(err.Error(), "give "+c.Email) {
		t.Errorf("naming the account by a member gives %v", err)
	}
}
