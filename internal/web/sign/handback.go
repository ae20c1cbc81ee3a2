package sign

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/web/page"
)

// handBack is the last page on the host's device. Others will hold that device, so it names no person and no document.
type handBack struct {
	Icon, Tone string
	Title      lang.Text
	// Done is whether the signer has a result to expect.
	Done bool
}

var handBacks = map[*problem.Error]handBack{
	document.ErrSignedInPerson:   {"check", "good", lang.T("sign.hand_back.signed"), true},
	document.ErrApprovedInPerson: {"check", "good", lang.T("sign.hand_back.approved"), true},
	document.ErrDeclinedInPerson: {"cross", "bad", lang.T("sign.hand_back.declined"), false},
	document.ErrHandedBack:       {"clock", "", lang.T("sign.hand_back.closed"), false},
}

// askForDevice answers a link that has ended on the host's device, and reports whether the refusal was of that kind.
func (p signingPages) askForDevice(w http.ResponseWriter, r *http.Request, link signing.Link, refusal *problem.Error) bool {
	shown, found := handBacks[refusal]
	if found {
		p.render(w, r, page.Page{Name: "handback", Data: shown, Brand: p.unnamed(r, link)})
	}
	return found
}
