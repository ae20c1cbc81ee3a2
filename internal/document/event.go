package document

// EventType names something that happened. The names appear in audit trails, so they never change.
type EventType string

// Events that webhooks report.
const (
	DocumentSent      EventType = "document.sent"
	DocumentFailed    EventType = "document.failed"
	DocumentCompleted EventType = "document.completed"
	DocumentCancelled EventType = "document.cancelled"
	SignerActivated   EventType = "signer.activated"
	SignerViewed      EventType = "signer.viewed"
	SignerSigned      EventType = "signer.signed"
	SignerDeclined    EventType = "signer.declined"
	SignerExpired     EventType = "signer.expired"
	SignerForwarded   EventType = "signer.forwarded"
	// SignerApproved is reported as SignerSigned, which is the status that it leads to.
	SignerApproved EventType = "signer.approved"
)

// Events for the audit trail only.
const (
	DocumentCreated    EventType = "document.created"
	DocumentUploaded   EventType = "document.uploaded"
	DocumentScanned    EventType = "document.scanned"
	DocumentConverted  EventType = "document.converted"
	FileChecked        EventType = "document.file_checked"
	DocumentPrepared   EventType = "document.prepared"
	PreparationRetried EventType = "preparation.retried"
	PreparationFailed  EventType = "preparation.failed"
	SendRequested      EventType = "document.send_requested"
	DocumentArchived   EventType = "document.archived"
	DocumentDeleted    EventType = "document.deleted"
	SealFailed         EventType = "seal.failed"
	SignerAdded        EventType = "signer.added"
	SignerChanged      EventType = "signer.changed"
	SignerRemoved      EventType = "signer.removed"
	FieldsArranged     EventType = "fields.arranged"
	SignersReordered   EventType = "signers.reordered"
	SignerInvited      EventType = "signer.invited"
	SignerReminded     EventType = "signer.reminded"
	SignerCorrected    EventType = "signer.corrected"
	SignerReopened     EventType = "signer.reopened"
	DeadlineCut        EventType = "signer.deadline_cut"
	CodeRequested      EventType = "signer.code_requested"
	CodeRejected       EventType = "signer.code_rejected"
	SignerVerified     EventType = "signer.verified"
	LinkCreated        EventType = "signer.link_created"
	SignerHandedOver   EventType = "signer.handed_over"
	SignerHandedBack   EventType = "signer.handed_back"
	HostCalled         EventType = "signer.host_called"
	LinkRevealed       EventType = "signer.link_revealed"
	FieldAdded         EventType = "field.added"
	FieldChanged       EventType = "field.changed"
	AnchorsPlaced      EventType = "anchors.placed"
	FormTaken          EventType = "form.taken"
	FormCleared        EventType = "form.cleared"
	FormRestored       EventType = "form.restored"
	FieldRemoved       EventType = "field.removed"
)

// DraftTyped changes only what the editor has saved unchecked. It is committed without an audit entry: the trail
// records what is sent, and would otherwise get a line for every pause in typing.
const DraftTyped EventType = "draft.typed"

// Audited reports whether the event gets an entry in the audit trail.
func (t EventType) Audited() bool {
	return t != DraftTyped && t != UploadChanged && t != LanguageChosen
}

// Event is something that a rule did. The commit adds who and when.
type Event struct {
	Type     EventType
	SignerID string
	Details  map[string]string
}

// happened makes one event. Details come as name, value, name, value; empty values are left out.
func happened(t EventType, signerID string, details ...string) []Event {
	e := Event{Type: t, SignerID: signerID, Details: map[string]string{}}
	for i := 0; i+1 < len(details); i += 2 {
		if details[i+1] != "" {
			e.Details[details[i]] = details[i+1]
		}
	}
	return []Event{e}
}
