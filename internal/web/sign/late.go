package sign

import (
	"net/url"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

// lateNotice says what counted, if the form reports that the signer did something after it: "decline", or "entries" for all else.
// The report only chooses among sentences about the stored outcome.
func lateNotice(query url.Values, shown view) *lang.Text {
	switch late := query.Get("late"); {
	case late == "" || shown.Signer == nil:
		return nil
	case shown.Signer.Status == document.HasDeclined:
		return new(lang.T("sign.late_after_declining").With(shown.Contact))
	case shown.Signer.Status != document.HasSigned:
		return new(lang.T("sign.late_after_end"))
	case shown.Approves && late == "decline":
		return new(lang.T("sign.approve.late_decline").With(shown.Contact))
	case shown.Approves:
		return new(lang.T("sign.approve.late_repeat").With(shown.Contact))
	case late == "decline":
		return new(lang.T("sign.late_decline").With(shown.Contact))
	}
	return new(lang.T("sign.late_changes").With(shown.Contact))
}
