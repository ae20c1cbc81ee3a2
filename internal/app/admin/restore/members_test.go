package restore

import (
	"slices"
	"testing"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/store"
)

func TestTheReportNamesTheMembersWhoComeBackOrGo(t *testing.T) {
	accounts := map[string]*account.Account{"ours": {ID: "ours", Email: "first@example.com"}}
	present := &store.Snapshot{Accounts: accounts, Members: map[string]map[string]*account.Member{"ours": {"second@example.com": {Role: account.Admin}}}}
	want := []MemberChange{{"first@example.com", "first@example.com", "absent", "admin"}, {"first@example.com", "second@example.com", "admin", "absent"}}
	if got := memberChanges(present, &store.Snapshot{Accounts: accounts}, "ours"); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := memberChanges(present, present, "ours"); got != nil {
		t.Errorf("with no change, got %v", got)
	}
}
