package sign

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/page"
)

// A pass comes in a cookie, which keeps it out of the address bar. Frames and other origins get no cookie,
// and put it in the URL: after the link's token and a dot.
const (
	passCookie    = "paraph_pass"
	passSeparator = "."
)

func tokenOf(r *http.Request) string {
	token, _, _ := strings.Cut(r.PathValue("token"), passSeparator)
	return token
}

func (p signingPages) bareLink(r *http.Request) string {
	return p.baseURL + "/sign/" + tokenOf(r)
}

func passesOf(r *http.Request) []string {
	var passes []string
	if _, pass, found := strings.Cut(r.PathValue("token"), passSeparator); found {
		passes = append(passes, pass)
	}
	// Another origin can post a form with the cookie, but not JSON: that takes a leave that the preflight does not give.
	if r.Method != http.MethodPost || strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		for _, cookie := range r.CookiesNamed(passCookie) {
			passes = append(passes, cookie.Value)
		}
	}
	return passes
}

// codeView tells nothing of the document, and too little of the address to guess it.
type codeView struct {
	Link    string
	Test    bool
	Address string
	// Status is there from the start, because a phone often reloads the page when its owner returns from their mail.
	Status          codeStatus
	Digits, Minutes int
}

func (p signingPages) askForCode(w http.ResponseWriter, r *http.Request, link signing.Link) {
	signer := link.Signer()
	p.render(w, r, page.Page{Name: "code", Brand: p.unnamed(r, link), Status: gateway.Report(r, document.ErrCodeRequired).Code.Status(), Data: codeView{
		Link: p.bareLink(r), Test: link.Owner().Mode == account.Test, Address: masked(signer.Email), Status: p.codeStatusOf(link),
		Digits: document.CodeDigits, Minutes: int(document.CodeLifetime.Minutes()),
	}})
}

// codeStatus is where the latest code stands.
type codeStatus struct {
	Live      bool   `json:"live"`
	ExpiresAt string `json:"expires_at,omitempty"`
	Mail      string `json:"mail,omitempty"`
}

// JSON hands the status to the page's script.
func (s codeStatus) JSON() (string, error) {
	encoded, err := json.Marshal(s)
	return string(encoded), err
}

func (p signingPages) codeStatusOf(link signing.Link) codeStatus {
	signer := link.Signer()
	if signer == nil || !signer.Code.Live(p.now()) {
		return codeStatus{}
	}
	return codeStatus{Live: true, ExpiresAt: signer.Code.ExpiresAt().Format(audit.TimeLayout), Mail: signer.Code.Mail}
}

func (p signingPages) showCodeStatus(w http.ResponseWriter, _ *http.Request, link signing.Link) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(p.codeStatusOf(link))
}

func masked(address string) string {
	return string([]rune(address)[0]) + "•••" + address[strings.LastIndex(address, "@"):]
}

func (p signingPages) requestCode(w http.ResponseWriter, r *http.Request, link signing.Link) error {
	if _, err := readJSON[struct{}](w, r); err != nil {
		return err
	}
	code, err := p.signing.RequestCode(r.Context(), gateway.Actor(r, "signer"), link)
	if err != nil {
		return err
	}
	return writeJSON(w, object{"sent_to": masked(link.Signer().Email), "expires_at": code.ExpiresAt().Format(audit.TimeLayout)})
}

type verifyIn struct {
	Code string `json:"code"`
}

func (p signingPages) enterCode(w http.ResponseWriter, r *http.Request, link signing.Link) error {
	in, err := readJSON[verifyIn](w, r)
	if err != nil {
		return err
	}
	address, err := url.Parse(p.bareLink(r))
	if err != nil {
		return err
	}
	pass, err := p.signing.EnterCode(r.Context(), gateway.Actor(r, "signer"), link, in.Code)
	if err != nil {
		return err
	}
	http.SetCookie(w, &http.Cookie{
		Name: passCookie, Value: pass.Value, Path: address.Path, MaxAge: int(signing.PassLifetime.Seconds()),
		HttpOnly: true, Secure: address.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
	return writeJSON(w, object{"url": address.String() + passSeparator + pass.Value, "expires_at": pass.Until.Format(audit.TimeLayout)})
}
