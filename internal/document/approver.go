package document

import (
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Action is what a signer is asked to do.
type Action string

// The actions. ToSign is the default, and is stored as the empty action.
const (
	ToSign    Action = "sign"
	ToApprove Action = "approve"
)

var (
	textApproverHasNoField = lang.T("document.approver_has_no_field")
	errAlreadyAnswered     = problem.New(problem.Conflict, "document.already_answered")
)

func (a Action) clean() (Action, error) {
	switch a {
	case "", ToSign:
		return "", nil
	case ToApprove:
		return a, nil
	}
	return a, problem.Invalid(lang.T("document.expected_sign_or_approve"), "action")
}

// Approves reports whether the signer only reads and approves. They have no field, and their status is then HasSigned too.
func (o SignerOptions) Approves() bool { return o.Action == ToApprove }

// Approvers counts the signers who only approve.
func (d *Document) Approvers() (n int) {
	for _, s := range d.Signers {
		if s.Approves() {
			n++
		}
	}
	return n
}

// OnlyApproved reports whether the document has approvers, and nobody who signs.
func (d *Document) OnlyApproved() bool { return len(d.Signers) > 0 && d.Approvers() == len(d.Signers) }

// checkMayHaveFields refuses a field for an approver.
func (s *Signer) checkMayHaveFields() error {
	if s.Approves() {
		return problem.Invalid(textApproverHasNoField, "signer_id")
	}
	return nil
}

// lacksFields reports whether the signer needs a field and has none.
func (d *Document) lacksFields(s *Signer) bool { return !s.Approves() && len(d.FieldsOf(s.ID)) == 0 }
