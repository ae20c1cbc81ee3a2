package store

import (
	"testing"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
)

// A colleague's entries are of a later format, so reading any of them fails.
func TestASendersListReadsNothingOfAColleagues(t *testing.T) {
	s := newSearched(t)
	for n, member := range []string{"ada", "bob", "ada", "bob"} {
		d := s.document(3*n, "lease")
		d.ViaAPI, d.Sender.ID = false, member
		it := documentItem(d)
		if member == "bob" {
			it.Summary = `{"format":999}`
		}
		s.must(s.apply(t.Context(), s.put(it)))
	}
	by := s.by
	if _, err := s.Search(t.Context(), by, Search{Modes: []account.Mode{account.Live}}, time.Now().Add(time.Hour)); err == nil {
		t.Error("the whole list can be read")
	}
	by.OnlyOf = "ada"
	if found, _ := s.find(by, Search{Limit: 25}, "", time.Now().Add(time.Hour)); len(found) != 2 {
		t.Errorf("the sender finds %d of 2", len(found))
	}
}

func TestADocumentFromBeforeMembersIsTheOwnersUnlessAKeyMadeIt(t *testing.T) {
	first := Caller{Account: &account.Account{ID: "ours"}, OnlyOf: "ours"}
	if !first.Reaches(document.Owner{AccountID: "ours"}) || first.Reaches(document.Owner{AccountID: "ours", ViaAPI: true}) {
		t.Error("the first address, as a sender, does not see just its own")
	}
}
