package restore

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/webhook"
)

// Report says what a restore undid. Accounts are named by their address.
type Report struct {
	RestoredTo time.Time `json:"restored_to,omitzero"`
	// UndoWith is the moment to restore to in order to undo this restore.
	UndoWith time.Time `json:"undo_with"`

	KeysThatWorkAgain []Key    `json:"keys_that_work_again,omitempty"`
	KeysRemoved       []Key    `json:"keys_removed,omitempty"`
	AccountsRemoved   []string `json:"accounts_removed,omitempty"`
	AccountsChanged   []string `json:"accounts_changed,omitempty"`
	// WebhooksChanged names the accounts whose endpoints, or their secrets, are as they were then.
	WebhooksChanged []string       `json:"webhooks_changed,omitempty"`
	MembersChanged  []MemberChange `json:"members_changed,omitempty"`
	Documents       []Change       `json:"documents,omitempty"`
	files.Recovery
}

// Key names an API key as `key revoke` takes it.
type Key struct {
	Account string `json:"account"`
	ID      string `json:"id"`
	Prefix  string `json:"prefix"`
	Name    string `json:"name,omitempty"`
}

// Change is a document that the restore changed. Was and Is are a status, "template", "deleted" or "absent".
type Change struct {
	ID               string `json:"id"`
	Account          string `json:"account"`
	Was              string `json:"was"`
	Is               string `json:"is"`
	SignaturesUndone int    `json:"signatures_undone,omitempty"`
	// LinksThatWorkAgain counts the signers whose link had been replaced since.
	LinksThatWorkAgain int `json:"links_that_work_again,omitempty"`
	// SealUndone is the SHA-256 of a sealed file that people may hold, and that the table no longer knows.
	SealUndone string `json:"seal_undone,omitempty"`
}

func compare(present, past *store.Snapshot, now time.Time) *Report {
	report := &Report{}
	addresses := map[string]string{}
	for _, id := range idsOf(present.Accounts, past.Accounts) {
		was, is := present.Accounts[id], past.Accounts[id]
		if is == nil {
			addresses[id], report.AccountsRemoved = was.Email, append(report.AccountsRemoved, was.Email)
			continue
		}
		addresses[id] = is.Email
		report.MembersChanged = append(report.MembersChanged, memberChanges(present, past, id)...)
		if !reflect.DeepEqual(was, is) {
			report.AccountsChanged = append(report.AccountsChanged, is.Email)
		}
		if !slices.EqualFunc(present.Endpoints[id], past.Endpoints[id], sameEndpoint) {
			report.WebhooksChanged = append(report.WebhooksChanged, is.Email)
		}
	}
	name := func(k *account.Key) Key { return Key{addresses[k.AccountID], k.ID, k.Prefix, k.Name} }
	for _, id := range idsOf(present.Keys, past.Keys) {
		switch was, is := present.Keys[id], past.Keys[id]; {
		case works(is, now) && !works(was, now):
			report.KeysThatWorkAgain = append(report.KeysThatWorkAgain, name(is))
		case works(was, now) && !works(is, now):
			report.KeysRemoved = append(report.KeysRemoved, name(was))
		}
	}
	for _, id := range idsOf(present.Documents, past.Documents) {
		if !present.SameDocument(past, id) {
			report.Documents = append(report.Documents, changeOf(present.Documents[id], past.Documents[id], addresses))
		}
	}
	return report
}

func idsOf[T any](a, b map[string]T) []string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return slices.Sorted(maps.Keys(both))
}

func works(k *account.Key, now time.Time) bool {
	return k != nil && k.RevokedAt.IsZero() && (k.ExpiresAt.IsZero() || now.Before(k.ExpiresAt))
}

// sameEndpoint leaves out the count of failures, which nobody has set.
func sameEndpoint(a, b *webhook.Endpoint) bool {
	counted := *a
	counted.Failures = b.Failures
	return reflect.DeepEqual(&counted, b)
}

// changeOf compares a document before the restore and after it. Either can be nil.
func changeOf(was, is *document.Document, addresses map[string]string) Change {
	either := cmp.Or(is, was)
	change := Change{ID: either.ID, Account: addresses[either.AccountID], Was: state(was), Is: state(is)}
	was, is = cmp.Or(was, &document.Document{}), cmp.Or(is, &document.Document{})
	if was.Seal != nil && (is.Seal == nil || is.Seal.SHA256 != was.Seal.SHA256) {
		change.SealUndone = was.Seal.SHA256
	}
	for _, lately := range was.Signers {
		var then document.Signer
		if i := slices.IndexFunc(is.Signers, func(s document.Signer) bool { return s.ID == lately.ID }); i >= 0 {
			then = is.Signers[i]
		}
		if lately.Status == document.HasSigned && !lately.DecidedAt.Equal(then.DecidedAt) {
			change.SignaturesUndone++
		}
		if !then.TurnAt.IsZero() && then.LinkGeneration != lately.LinkGeneration {
			change.LinksThatWorkAgain++
		}
	}
	return change
}

func state(d *document.Document) string {
	switch {
	case d == nil || d.IsReservation():
		return "absent"
	case d.Deletion != nil:
		return "deleted"
	case d.IsTemplate():
		return "template"
	}
	return string(d.Status)
}
