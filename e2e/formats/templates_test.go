package formats

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/problem"
)

// aboutTemplates is what another account and its visitor held.
type aboutTemplates struct {
	Key, Batch              string
	PublicPath, ConfirmPath string
	// Lease is approved, has been forwarded, and has a signer in person still to come.
	Lease string
}

const visitor, successor = "guest@example.com", "successor@example.com"

// addTemplates leaves another account with a public link and a visitor's request, a batch, and a document with each way to take part.
func (d *dump) addTemplates(t *testing.T, stack *rig.Stack) {
	owner := stack.NewAccount().Live
	waiver := owner.Template("Waiver", []string{"Guest", "Host"})
	link := waiver.PublicLink()
	rig.Request(t, http.MethodPost, link, rig.J{"name": "Guest", "email": visitor}).Expect(http.StatusAccepted)
	d.About.Templates = &aboutTemplates{
		Key: owner.Key, Lease: addLease(owner), Batch: addBatch(t, stack, waiver), PublicPath: strings.TrimPrefix(link, stack.BaseURL),
		ConfirmPath: strings.TrimPrefix(stack.ConfirmationIn(stack.AwaitMail(visitor, 1)), stack.BaseURL),
	}
}

func addLease(owner *rig.Caller) (id string) {
	template := owner.Ready(rig.With(rig.Envelope(1), rig.J{"signers": []rig.J{
		{"email": "a@example.com", "action": "approve"},
		{"email": "b@example.com", "allow_forwarding": true, "fields": []rig.J{rig.Field("signature", 1, 72, 200)}},
		{"email": "c@example.com", "delivery": "in_person", "fields": []rig.J{rig.Field("signature", 1, 72, 400)}},
	}}), pdftest.Simple(1)).SaveAsTemplate("Lease", "Legal", "Tenant", "Witness")
	lease := template.Send(template.Use())
	lease.Link(0).Approve().Expect(http.StatusOK)
	owner.Stack.Settle()
	lease.Link(1).Forward(successor, "Successor").Expect(http.StatusOK)
	return lease.ID
}

// addBatch leaves one row failed and one queued. The stack's batch function must do nothing.
func addBatch(t *testing.T, stack *rig.Stack, template *rig.Template) (id string) {
	ctx, table := t.Context(), stack.Backend().Store
	b, err := table.BatchForWork(ctx, template.Batch(template.Rows(2)).ID)
	rig.Must(t, err)
	part, err := table.NextPart(ctx, b)
	rig.Must(t, err)
	taken := table.TakeRow(b, part)
	b.Refused()
	failure := batch.Failure{Cause: document.Failure{Code: problem.NotFound, Detail: lang.T("batch.row_erased")}}
	rig.Must(t, table.SaveBatch(ctx, b, taken, table.FailureWrite(b, failure)))
	_, err = table.Pace(ctx, time.Second, time.Second)
	rig.Must(t, err)
	return b.ID
}

func (r revived) finishesWhatCameOfTemplates() {
	held := r.About.Templates
	if held == nil {
		return
	}
	owner := r.stack.Caller(held.Key)
	(&rig.Batch{Path: "/batches/" + held.Batch, Owner: owner}).Await("completed").Has("sent", 1, "failed", 1)

	rig.Request(r.t, http.MethodPost, r.stack.BaseURL+held.PublicPath, rig.J{"name": "Next", "email": "next@example.com"}).Expect(http.StatusAccepted)
	made := rig.Request(r.t, http.MethodPost, r.stack.BaseURL+held.ConfirmPath, nil, "Accept", "application/json").Expect(http.StatusOK)
	wantAtLeast(r.t, "the visitor's address", owner.Document(made.Text("document_id")).Signer(0, "email"), visitor)

	lease := owner.Document(held.Lease)
	owner.Get(lease.Path+"/signers").Has("0.action", "approve", "0.status", "signed", "1.email", successor, "2.delivery", "in_person")
	for _, signer := range []int{1, 2} {
		lease.Link(signer).Sign("Signer").Expect(http.StatusOK)
		r.stack.Settle()
	}
	lease.Await("signed")
	for _, event := range []string{"signer.approved", "signer.forwarded"} {
		wantAtLeast(r.t, event, lease.Count(event), 1)
	}
}
