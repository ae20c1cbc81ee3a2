package sign

import (
	"net/http"

	"github.com/paraph/paraph/internal/trigger/gateway"
)

type languageIn struct {
	Language string `json:"language"`
}

func (p signingPages) chooseLanguage(w http.ResponseWriter, r *http.Request) {
	in, err := readJSON[languageIn](w, r)
	if err == nil {
		err = p.signing.ChooseLanguage(r.Context(), gateway.Actor(r, "signer"), tokenOf(r), in.Language)
	}
	if err != nil {
		p.fail(w, r, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
