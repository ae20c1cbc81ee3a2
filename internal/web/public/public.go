// Package public serves a template's public link: the form, what became of its mail, and the page that the mail leads to.
package public

import (
	"bytes"
	"embed"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/publiclinks"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/trigger/jsonin"
	"github.com/paraph/paraph/internal/web/page"
)

//go:embed templates/*
var templates embed.FS

const (
	maxBodyMB = 1
	// refreshSeconds is how soon a page that waits loads itself again. That takes no script.
	refreshSeconds = "2"
)

var errNoMethod = problem.New(problem.MethodNotAllowed, "sign.no_method")

type pages struct {
	visits *publiclinks.Visits
	brands *brand.Brands
	site   *page.Site
}

// Handler serves /public/. It sets no cookie, so there is nothing for another origin to borrow, and any may call it.
func Handler(s settings.Settings, visits *publiclinks.Visits, brands *brand.Brands) http.Handler {
	p := pages{visits, brands, page.New(s, templates)}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /public/{token}":          p.showForm,
		"POST /public/{token}":         p.ask,
		"/public/{token}":              allowOnly("GET, POST"),
		"GET /public/sent/{token}":     p.showSent,
		"/public/sent/{token}":         allowOnly("GET"),
		"GET /public/confirm/{token}":  p.showProgress,
		"POST /public/confirm/{token}": p.confirm,
		"/public/confirm/{token}":      allowOnly("GET, POST"),
		"/":                            func(http.ResponseWriter, *http.Request) error { return publiclinks.ErrEnded },
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				p.refuse(w, r, publiclinks.Offer{}, err)
			}
		})
	}
	return page.Private(page.ForAnyOrigin(mux))
}

// render answers with a page in the brand of whoever makes the offer. No site can frame it.
func (p pages) render(w http.ResponseWriter, r *http.Request, offer publiclinks.Offer, shown page.Page) {
	shown.Brand = p.brands.ForPage(r.Context(), offer.AccountID)
	p.site.Render(w, r, shown)
}

func allowOnly(methods string) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Allow", methods)
		return errNoMethod
	}
}

func (p pages) showForm(w http.ResponseWriter, r *http.Request) error {
	offer, err := p.visits.Open(r.Context(), r.PathValue("token"))
	switch {
	case err != nil:
		p.refuse(w, r, offer, err)
	case page.WantsJSON(r):
		writeJSON(w, http.StatusOK, object{"title": offer.Title, "sender": offer.Sender.Email, "mode": offer.Mode})
	default:
		p.render(w, r, offer, page.Page{Name: "form", Data: formView{Offer: offer}})
	}
	return nil
}

// ask goes by the body and not by its declared type, which a hurried caller of curl leaves at that of a form.
func (p pages) ask(w http.ResponseWriter, r *http.Request) error {
	body, err := jsonin.Read(r, maxBodyMB)
	if err != nil {
		return err
	}
	form, _ := url.ParseQuery(string(body)) // what is no form has no address, and is read as JSON
	if !form.Has("email") || bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		r.Body = io.NopCloser(bytes.NewReader(body))
		if err := p.askByJSON(w, r); err != nil {
			gateway.Fail(w, r, problem.Within(err, "body"))
		}
		return nil
	}
	visitor := document.Visitor{Name: form.Get("name"), Email: form.Get("email"), Language: p.site.Language(r)}
	asked, err := p.visits.Ask(r.Context(), r.PathValue("token"), visitor, form.Get(page.OnceField))
	if err != nil {
		p.refuseForm(w, r, asked.Offer, visitor, err)
		return nil
	}
	http.Redirect(w, r, page.KeepingLanguage(r, asked.SentURL), http.StatusSeeOther)
	return nil
}

type visitorIn struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

func (p pages) askByJSON(w http.ResponseWriter, r *http.Request) error {
	in, err := jsonin.Request[visitorIn](w, r, maxBodyMB, jsonin.Interface{})
	if err != nil {
		return err
	}
	asked, err := p.visits.Ask(r.Context(), r.PathValue("token"), document.Visitor{Name: in.Name, Email: in.Email, Language: p.site.Language(r)}, "")
	if err != nil {
		return err
	}
	answer := object{"status_url": asked.SentURL}
	if asked.TestURL != "" {
		answer["confirm_url"] = asked.TestURL
	}
	writeJSON(w, http.StatusAccepted, answer)
	return nil
}

func (p pages) showSent(w http.ResponseWriter, r *http.Request) error {
	sent, err := p.visits.Sent(r.Context(), r.PathValue("token"))
	switch {
	case err != nil:
		p.refuse(w, r, sent.Offer, err)
	case page.WantsJSON(r):
		writeJSON(w, http.StatusOK, object{"mail": sent.Mail})
	default:
		if sent.Mail == publiclinks.MailQueued {
			w.Header().Set("Refresh", refreshSeconds)
		}
		p.render(w, r, sent.Offer, page.Page{Name: "sent", Data: sent})
	}
	return nil
}

// showProgress changes nothing, since mail scanners follow links.
func (p pages) showProgress(w http.ResponseWriter, r *http.Request) error {
	progress, err := p.visits.Peek(r.Context(), r.PathValue("token"))
	if !page.WantsJSON(r) {
		page.Prefer(r, progress.Language)
		progress.ConfirmURL = page.KeepingLanguage(r, progress.ConfirmURL)
	}
	switch {
	case err != nil:
		p.refuse(w, r, progress.Offer, err)
	case page.WantsJSON(r):
		writeProgress(w, progress)
	case progress.SigningURL != "":
		http.Redirect(w, r, page.KeepingLanguage(r, progress.SigningURL), http.StatusSeeOther)
	case progress.DocumentID != "":
		w.Header().Set("Refresh", refreshSeconds)
		p.render(w, r, progress.Offer, page.Page{Name: "preparing", Data: progress})
	default:
		p.render(w, r, progress.Offer, page.Page{Name: "confirm", Data: progress})
	}
	return nil
}

func (p pages) confirm(w http.ResponseWriter, r *http.Request) error {
	progress, err := p.visits.Confirm(r.Context(), r.PathValue("token"), access.Origin{IPAddress: r.RemoteAddr, UserAgent: r.UserAgent()})
	switch {
	case err != nil:
		p.refuse(w, r, progress.Offer, err)
	case page.WantsJSON(r):
		writeProgress(w, progress)
	case progress.SigningURL != "":
		http.Redirect(w, r, page.KeepingLanguage(r, progress.SigningURL), http.StatusSeeOther)
	default:
		http.Redirect(w, r, page.KeepingLanguage(r, progress.ConfirmURL), http.StatusSeeOther)
	}
	return nil
}

type object = map[string]any

func writeProgress(w http.ResponseWriter, progress publiclinks.Progress) {
	answer := object{"document_id": nil, "signing_url": nil}
	if progress.DocumentID != "" {
		answer["document_id"] = progress.DocumentID
	}
	if progress.SigningURL != "" {
		answer["signing_url"] = progress.SigningURL
	}
	writeJSON(w, http.StatusOK, answer)
}

func writeJSON(w http.ResponseWriter, status int, answer object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the writer is a buffer
}
