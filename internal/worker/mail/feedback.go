package mail

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/remote/mailservice"
	"github.com/paraph/paraph/internal/topology"
)

// feedback is the detail of SES's event for a bounce or a complaint.
type feedback struct {
	EventType string `json:"eventType"`
	Mail      struct {
		Tags map[string][]string `json:"tags"`
	} `json:"mail"`
	Bounce    bounce    `json:"bounce"`
	Complaint complaint `json:"complaint"`
}

type bounce struct {
	Type    string           `json:"bounceType"`
	SubType string           `json:"bounceSubType"`
	Notices []deliveryNotice `json:"bouncedRecipients"`
}

// deliveryNotice is what a mail server reported after RFC 3464. It is empty if what came back was an ordinary mail.
type deliveryNotice struct {
	Action string `json:"action"`
	Status string `json:"status"`
}

type complaint struct {
	Type    string `json:"complaintFeedbackType"`
	SubType string `json:"complaintSubType"`
}

const onAccountList = "OnAccountSuppressionList"

var subTypeCauses = map[string]string{
	onAccountList:        document.SuppressedByAccount,
	"Suppressed":         document.SuppressedGlobally,
	"MailboxFull":        document.MailboxFull,
	"ContentRejected":    document.ContentRejected,
	"AttachmentRejected": document.ContentRejected,
	"MessageTooLarge":    document.ContentRejected,
}

func (f feedback) mailID(tag string) (string, bool) {
	tags := f.Mail.Tags[tag]
	if len(tags) == 0 {
		return "", false
	}
	return mailservice.MailID(tags[0])
}

// failure has no cause if the report tells of no trouble.
func (f feedback) failure() mailservice.Failure {
	if f.EventType == "Complaint" {
		return f.Complaint.failure()
	}
	return mailservice.Failure{Cause: f.Bounce.cause(), Response: f.Bounce.Type + "/" + f.Bounce.SubType}
}

func (c complaint) failure() mailservice.Failure {
	switch {
	case c.SubType == onAccountList:
		return mailservice.Failure{Cause: document.SuppressedByAccount, Response: "Complaint/" + onAccountList}
	case c.Type == "not-spam", c.Type == "auth-failure": // neither is the reader's complaint, or says that the mail was lost
		return mailservice.Failure{}
	}
	return mailservice.Failure{Cause: document.MarkedAsSpam}
}

func (b bounce) cause() string {
	if cause, known := subTypeCauses[b.SubType]; known {
		return cause
	}
	if slices.ContainsFunc(b.Notices, deliveryNotice.tooLarge) {
		return document.ContentRejected
	}
	if b.Type == "Permanent" {
		return document.AddressUndeliverable
	}
	// SES gives this type to an out-of-office reply, but also to a mail that it has given up on, as for a mistyped domain.
	if b.Type == "Transient" && b.SubType == "General" && !slices.ContainsFunc(b.Notices, deliveryNotice.failed) {
		return ""
	}
	return document.TemporaryBounce
}

// tooLarge knows the two statuses that RFC 3463 has for it: for the mailbox, and for the system.
func (n deliveryNotice) tooLarge() bool { return n.Status == "5.2.3" || n.Status == "5.3.4" }

func (n deliveryNotice) failed() bool {
	if n.Action != "" {
		return strings.EqualFold(n.Action, "failed")
	}
	return strings.HasPrefix(n.Status, "4.") || strings.HasPrefix(n.Status, "5.")
}

// onFeedback records a bounce or complaint that is the mail's worst so far. It proves that the mail went out, so it ends the retries.
func (m mailer) onFeedback(ctx context.Context, detail json.RawMessage) error {
	var news feedback
	if err := json.Unmarshal(detail, &news); err != nil {
		return fmt.Errorf("reading SES's report on a mail: %w", err)
	}
	f := news.failure()
	id, ours := news.mailID(topology.MailTag(m.Settings.Bus))
	if !ours || f.Cause == "" {
		return nil
	}
	mail, err := m.Store.Mail(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil || mail.Trouble == document.MailBounced && !document.WorseBounce(f.Cause, mail.Cause) {
		return err
	}
	slog.WarnContext(ctx, "a mail came back", "mail_id", mail.ID, "kind", mail.Kind, "document_id", mail.DocumentID, "cause", f.Cause)
	if f.Cause == document.ContentRejected && m.mayCarryFiles(mail) {
		if err := m.repeatWithoutFiles(ctx, mail); err != nil {
			return err
		}
	}
	mail.Finish()
	return m.record(ctx, mail, true, document.MailBounced, f)
}
