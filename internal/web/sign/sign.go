// Package sign serves a signing link: the page, and the JSON interface behind it.
package sign

import (
	"embed"
	"net/http"
	"time"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/preview"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/web/page"
)

var errNoMethod = problem.New(problem.MethodNotAllowed, "sign.no_method")

//go:embed templates/*
var templates embed.FS

type signingPages struct {
	signing  *signing.Service
	baseURL  string
	now      func() time.Time
	site     *page.Site
	previews *preview.Previews
	brands   *brand.Brands
}

// Handler serves /sign/.
func Handler(s settings.Settings, service *signing.Service, previews *preview.Previews, brands *brand.Brands, now func() time.Time) http.Handler {
	pages := signingPages{signing: service, site: page.New(s, templates), previews: previews, baseURL: s.BaseURL, now: now, brands: brands}
	pages.site.Prepare("sign")
	return page.Private(pages.routes())
}

func (p signingPages) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /sign/{token}", p.withVisit(p.show))
	mux.Handle("POST /sign/{token}", p.withVisit(p.sign))
	mux.Handle("POST /sign/{token}/decline", p.withVisit(p.decline))
	mux.HandleFunc("POST /sign/{token}/forward", p.forward)
	mux.HandleFunc("POST /sign/{token}/language", p.chooseLanguage)
	mux.Handle("POST /sign/{token}/viewed", p.withVisit(p.recordView))
	mux.Handle("POST /sign/{token}/check", p.withVisit(p.checkTyped))
	mux.Handle("POST /sign/{token}/code", p.withLink(p.requestCode))
	mux.Handle("GET /sign/{token}/code/status", p.withLink(p.showCodeStatus))
	mux.Handle("POST /sign/{token}/verify", p.withLink(p.enterCode))
	mux.Handle("GET /sign/{token}/download", p.withVisit(p.download))
	mux.Handle("GET /sign/{token}/certificate", p.withVisit(p.certificate))
	mux.Handle("GET /sign/{token}/pages/{page}", p.withVisit(p.picture))
	mux.Handle("GET /sign/{token}/pages/{page}/text", p.withVisit(p.pageText))
	mux.Handle("GET /sign/{token}/pages/{page}/content", p.withVisit(p.pageContent))
	mux.Handle("GET /sign/{token}/text", p.withVisit(p.documentText))
	mux.Handle("GET /sign/{token}/files/{number}", p.withVisit(p.attachedFile))
	p.entryRoutes(mux)
	p.attachmentRoutes(mux)
	p.newLinkRoutes(mux)
	mux.Handle("GET /sign/fonts/script.ttf", font(text.Script))
	mux.Handle("GET /sign/fonts/text.ttf", font(text.Regular))
	for _, name := range text.HandwritingNames() {
		mux.Handle("GET /sign/fonts/"+name+".ttf", font(text.Handwriting(name)))
	}
	mux.Handle("/sign/{token}", p.allowOnly("GET, POST"))
	for _, action := range []string{"decline", "forward", "language", "viewed", "check", "code", "verify"} {
		mux.Handle("/sign/{token}/"+action, p.allowOnly("POST"))
	}
	mux.Handle("/sign/{token}/download", p.allowOnly("GET"))
	mux.Handle("/sign/{token}/certificate", p.allowOnly("GET"))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { p.fail(w, r, document.ErrUnknownLink) })

	return page.ForAnyOrigin(mux)
}

func (p signingPages) allowOnly(methods string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", methods)
		p.fail(w, r, errNoMethod)
	})
}

// open ranks the language of the link's holder, if they have one, above the browser's.
func (p signingPages) open(r *http.Request) (signing.Link, error) {
	link, err := p.signing.Open(r.Context(), tokenOf(r))
	page.Prefer(r, link.Language())
	link.SeenIn(page.NamedLanguage(r))
	return link, err
}

// withLink runs a handler only for a link that works.
func (p signingPages) withLink(handle func(http.ResponseWriter, *http.Request, signing.Link) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		link, err := p.open(r)
		if err == nil {
			err = handle(w, r, link)
		}
		if err != nil {
			p.refuse(w, r, link, err)
		}
	})
}

// withVisit is withLink for a holder who has also entered their code, if they need one.
func (p signingPages) withVisit(handle func(http.ResponseWriter, *http.Request, *signing.Visit) error) http.Handler {
	return p.withLink(func(w http.ResponseWriter, r *http.Request, link signing.Link) error {
		visit, err := p.signing.Enter(r.Context(), link, passesOf(r)...)
		switch {
		case problem.Is(err, problem.CodeRequired) && !wantsJSON(r):
			p.askForCode(w, r, link)
			return nil
		case err != nil:
			return err
		}
		return handle(w, r, visit)
	})
}

func wantsJSON(r *http.Request) bool {
	return r.Method != http.MethodGet || page.WantsJSON(r)
}

func (p signingPages) fail(w http.ResponseWriter, r *http.Request, err error) {
	p.refuse(w, r, signing.Link{}, err)
}
