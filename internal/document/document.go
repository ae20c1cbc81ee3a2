// Package document holds the rules of a document: its states, whose turn it is, deadlines and fields.
// It knows nothing of AWS or HTTP and has no clock.
//
// A rule changes the document and returns what happened. A rule that returns no events has changed nothing.
// After an error the document must be thrown away, since it may be half changed.
package document

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/google/uuid"
)

// Status is where a document stands.
type Status string

// The statuses.
const (
	Draft     Status = "draft"
	Pending   Status = "pending"
	Signed    Status = "signed"
	Archived  Status = "archived"
	Declined  Status = "declined"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Limits on a document.
const (
	MaxFileBytes = 50 << 20
	MaxSigners   = 50
	MaxFields    = 500
	MaxName      = 255  // characters in a filename, name or label
	MaxText      = 1000 // characters in free text or a reason

	// maxDraftBytes leaves room in a 400 KB item for all that sending and signing add, so that signing never fails on size.
	maxDraftBytes = 300 << 10
)

// Document is one or more files with their signers and fields. Its JSON form is a stored format.
type Document struct {
	ID string `json:"id"`
	Owner
	File
	Details
	Status    Status    `json:"status"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`

	// MoreFiles are joined to the first, in order.
	MoreFiles []FurtherFile `json:"more_files,omitempty"`
	// Variables are filled into every DOCX. They belong in no log or webhook.
	Variables Variables `json:"variables,omitempty"`

	// Reuse is set only on a template.
	Reuse *Reuse `json:"reuse,omitempty"`
	// TemplateID names the template that the document was made from, which can be gone.
	TemplateID string `json:"template_id,omitempty"`
	// PublicLinkID is the link through which the first signer asked for the document.
	PublicLinkID string `json:"public_link_id,omitempty"`

	Preparation Preparation `json:"preparation"`
	// Failure is why the file cannot be used, or why the document could not be sent.
	Failure *Failure `json:"failure,omitempty"`
	// Defaults is how the draft was created to be sent.
	Defaults Defaults `json:"defaults,omitzero"`
	// Typed is what the editor has saved unchecked.
	Typed Typed `json:"typed,omitzero"`
	// Sending is set once sending is requested.
	Sending *Sending  `json:"sending,omitempty"`
	Signers []Signer  `json:"signers,omitempty"`
	Fields  FieldList `json:"fields,omitempty"`
	// NewLinks is by the id of a signer, or of someone in cc.
	NewLinks map[string]NewLinks `json:"new_links,omitempty"`

	// EndedAt is when the document stopped being pending.
	EndedAt      time.Time    `json:"ended_at,omitzero"`
	CancelReason string       `json:"cancel_reason,omitempty"`
	Seal         *Seal        `json:"seal,omitempty"`
	SealTrouble  *SealTrouble `json:"seal_trouble,omitempty"`
	Deletion     *Deletion    `json:"deletion,omitempty"`

	// Version and AuditHash belong to the commit: the number of commits, and the hash of the last audit entry.
	Version   int    `json:"-"`
	AuditHash string `json:"audit_hash,omitempty"`
}

// New starts a draft that waits for its file.
func New(owner Owner, file File, now time.Time) (*Document, []Event, error) {
	file, err := file.clean()
	if err != nil {
		return nil, nil, err
	}
	d := &Document{
		ID: uuid.NewString(), Owner: owner, File: file, Status: Draft, CreatedAt: now, UpdatedAt: now,
		Preparation: Preparation{Stage: AwaitingUpload, Scan: ScanPending},
	}
	return d, happened(DocumentCreated, "", "document_id", d.ID, "filename", file.Filename, "mode", string(owner.Mode)), nil
}

// SendRequested reports whether sending was asked for, whatever came of it.
func (d *Document) SendRequested() bool { return d.Sending != nil }

// Active reports whether the document counts toward its account's limit of pending documents.
func (d *Document) Active() bool {
	return d.Deletion == nil && (d.Status == Pending || d.Status == Draft && d.SendRequested())
}

// editable refuses changes to signers and fields once sending is requested.
func (d *Document) editable() error {
	if d.Status != Draft || d.SendRequested() {
		return errNotEditable
	}
	return nil
}

// checkRoom refuses a draft that has grown too large to be sure of finishing.
func (d *Document) checkRoom() error {
	if d.size() > maxDraftBytes {
		return errNoRoom
	}
	return d.checkAttachmentCount()
}

// size counts the metadata twice, since the item repeats it for lists.
func (d *Document) size() int {
	encoded, _ := json.Marshal([]any{d, d.Metadata}) // its numbers came from JSON, so all are finite
	return len(encoded)
}

func itoa[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }
