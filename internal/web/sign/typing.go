package sign

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/problem"
)

type typedIn struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// checkTyped tells the page why text would be refused on signing, in the page's language. The refusal is empty if it would not.
func (p signingPages) checkTyped(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	in, err := readJSON[typedIn](w, r)
	if err != nil {
		return err
	}
	refusal := ""
	switch err := p.signing.CheckTyped(v, in.ID, in.Text); {
	case problem.Is(err, problem.ValidationError):
		refusal = problem.From(err).Faults[0].Message.In(p.site.Language(r))
	case err != nil:
		return err
	}
	return writeJSON(w, object{"refusal": refusal})
}

// SurelyDrawable returns the pattern of text about which the page need not ask.
func (formView) SurelyDrawable() string { return signing.SurelyDrawable }
