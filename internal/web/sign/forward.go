package sign

import (
	"errors"
	"net/http"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/trigger/gateway"
)

// forward goes on with a link that forwarding has ended, since the request can be a repeat.
func (p signingPages) forward(w http.ResponseWriter, r *http.Request) {
	link, err := p.open(r)
	if err == nil || errors.Is(err, document.ErrLinkForwarded) {
		err = p.handOn(w, r, link)
	}
	if err != nil {
		p.refuse(w, r, link, err)
	}
}

func (p signingPages) handOn(w http.ResponseWriter, r *http.Request, link signing.Link) error {
	to, err := readJSON[signing.Successor](w, r)
	if err != nil {
		return err
	}
	done, err := p.signing.Forward(r.Context(), gateway.Actor(r, "signer"), link, to, passesOf(r)...)
	if err != nil {
		return err
	}
	return writeJSON(w, object{"forwarded_to": done.To, "forwarded_at": done.At.Format(audit.TimeLayout)})
}
