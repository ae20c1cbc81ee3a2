package main

import (
	"context"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/paraph/paraph/client"
)

type statusCommand struct {
	ID string `arg:"" help:"The document's id, or its address in the dashboard."`
	readingFlags
}

type documentStatus struct {
	documentFacts
	// SealedSHA256 is empty until the document is sealed.
	SealedSHA256  string        `json:"sealed_sha256,omitempty"`
	FailureCode   client.Code   `json:"failure_code,omitempty"`
	FailureDetail string        `json:"failure_detail,omitempty"`
	CancelReason  string        `json:"cancel_reason,omitempty"`
	Signers       []signerFacts `json:"signers"`
}

type signerFacts struct {
	ID            string              `json:"id"`
	Email         string              `json:"email"`
	Name          string              `json:"name"`
	Status        client.SignerStatus `json:"status"`
	Action        client.Action       `json:"action"`
	Delivery      client.Delivery     `json:"delivery"`
	OnTurn        bool                `json:"on_turn"`
	ExpiresAt     time.Time           `json:"expires_at,omitzero"`
	ViewedAt      time.Time           `json:"viewed_at,omitzero"`
	SignedAt      time.Time           `json:"signed_at,omitzero"`
	DeclineReason string              `json:"decline_reason,omitempty"`
}

func (c *statusCommand) Run(ctx context.Context) error { return c.read(ctx, c.run) }

func (c *statusCommand) run(ctx context.Context, api *client.Client, out io.Writer) error {
	d, err := findDocument(ctx, api, c.ID)
	if err != nil {
		return err
	}
	status := documentStatus{
		documentFacts: factsOf(d), FailureCode: d.FailureCode, FailureDetail: d.FailureDetail, CancelReason: d.CancelReason, Signers: []signerFacts{},
	}
	if status.SealedSHA256, err = sealedHash(ctx, api, d); err != nil {
		return err
	}
	for _, s := range d.Signers {
		onTurn := d.Status == client.Pending && s.Status == client.SignerPending && !s.ExpiresAt.IsZero()
		status.Signers = append(status.Signers, signerFacts{
			s.ID, s.Email, s.Name, s.Status, s.Action, s.Delivery, onTurn, s.ExpiresAt, s.ViewedAt, s.SignedAt, s.DeclineReason,
		})
	}
	if c.JSON {
		return writePlainJSON(out, status)
	}
	return status.print(out)
}

// sealedHash returns the sealed file's SHA-256 as the audit trail has it, or "" if there is no seal.
func sealedHash(ctx context.Context, api *client.Client, d client.Document) (string, error) {
	if d.Status != client.Signed && d.Status != client.Archived {
		return "", nil
	}
	return api.SealedSHA256(ctx, d.ID)
}

func (d documentStatus) print(out io.Writer) error {
	state := string(d.Status)
	switch {
	case d.SealedSHA256 != "":
		state += ", and sealed"
	case d.Status == client.Signed:
		state += ", and being sealed"
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fact := func(name, value string) {
		if value != "" {
			fmt.Fprintf(table, "%s\t%s\n", name, plainLine(value))
		}
	}
	fact("Document", d.ID)
	fact("File", d.Filename)
	fact("Subject", d.Subject)
	fact("Status", state)
	fact("Failure", d.FailureDetail)
	fact("Reason", d.CancelReason)
	fact("Mode", string(d.Mode))
	fact("Created", localMinute(d.CreatedAt))
	fact("SHA-256", d.SealedSHA256)
	if len(d.Signers) > 0 {
		fmt.Fprint(table, "\n#\tSTATUS\tWHEN\tSIGNER\n")
	}
	for i, s := range d.Signers {
		standing, when := s.standing(d.Status)
		who := signerName(client.Signer{Name: s.Name, Email: s.Email})
		if s.Delivery == client.DeliveryInPerson {
			who += ", in person"
		}
		if s.DeclineReason != "" {
			who += ": " + s.DeclineReason
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", i+1, standing, when, plainLine(who))
	}
	return table.Flush()
}

func (s signerFacts) standing(document client.Status) (words, when string) {
	switch {
	case s.Status == client.SignerSigned && s.Action == client.ActionApprove:
		return "approved", localMinute(s.SignedAt)
	case s.Status == client.SignerSigned:
		return "signed", localMinute(s.SignedAt)
	case s.Status == client.SignerExpired:
		return "expired", localMinute(s.ExpiresAt)
	case s.Status != client.SignerPending:
		return string(s.Status), "-"
	case s.OnTurn && !s.ViewedAt.IsZero():
		return "opened", "until " + localMinute(s.ExpiresAt)
	case s.OnTurn:
		return "on turn", "until " + localMinute(s.ExpiresAt)
	case document == client.Draft || document == client.Pending:
		return "waiting", "-"
	}
	return "not signed", "-"
}
