// Package dashboard is the members' web interface, below /app.
package dashboard

import (
	"cmp"
	"context"
	"embed"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/batches"
	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/endpoints"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/keys"
	"github.com/paraph/paraph/internal/app/login"
	"github.com/paraph/paraph/internal/app/members"
	"github.com/paraph/paraph/internal/app/publiclinks"
	"github.com/paraph/paraph/internal/app/sso"
	"github.com/paraph/paraph/internal/app/templates"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/preview"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/web/page"
)

//go:embed templates/*
var pageFiles embed.FS

const maxFormBytes = 1 << 20

var (
	errNoPage      = problem.New(problem.NotFound, "dashboard.no_page")
	errCrossOrigin = problem.New(problem.Forbidden, "dashboard.cross_origin")
)

// Services are the use cases that the dashboard calls.
type Services struct {
	Logins      *login.Service
	Forms       *idempotency.Forms
	Members     *members.Service
	Keys        *keys.Service
	Documents   *documents.Service
	Templates   *templates.Service
	Batches     *batches.Service
	PublicLinks *publiclinks.Service
	Endpoints   *endpoints.Service
	Brands      *brand.Brands
	Branding    *brand.Service
	// Previews draws the pages of a document that Documents has returned.
	Previews *preview.Previews
	// SSO is nil if the stack has no single sign-on.
	SSO *sso.Service
}

type dashboard struct {
	Services
	baseURL  string
	prefix   string
	now      func() time.Time
	site     *page.Site
	mux      *http.ServeMux
	patterns []string
}

// Handler serves the dashboard. Every change is a POST, and is refused if it comes from another origin.
func Handler(s settings.Settings, services Services, now func() time.Time) http.Handler {
	d := &dashboard{Services: services, baseURL: s.BaseURL, prefix: s.Prefix, now: now, site: page.ForSenders(s, pageFiles), mux: http.NewServeMux()}
	d.addRoutes()
	d.route("/", func(*request) error { return errNoPage })

	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(d.handler(func(*request) error { return errCrossOrigin }))
	return page.Private(protection.Handler(d.mux))
}

// Routes returns the pattern of every page and form.
func Routes() []string {
	d := &dashboard{mux: http.NewServeMux()}
	d.addRoutes()
	return d.patterns
}

func (d *dashboard) addRoutes() {
	d.accountRoutes()
	d.documentRoutes()
	d.attachmentRoutes()
	d.changeRoutes()
	d.brandRoutes()
	d.memberRoutes()
	d.keyRoutes()
	d.webhookRoutes()
	d.loginRoutes()
	d.editorRoutes()
	d.templateRoutes()
	d.batchRoutes()
	d.publicLinkRoutes()
}

// request is one request to the dashboard. Its caller has an account once it is authenticated, as on a private route.
type request struct {
	*dashboard
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context
	by  access.Caller
}

func (d *dashboard) handler(handle func(*request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, bodyLimit(r))
		q := &request{dashboard: d, w: w, r: r, ctx: r.Context()}
		if err := handle(q); err != nil {
			q.fail(err)
		}
	})
}

func bodyLimit(r *http.Request) int64 {
	switch r.Pattern {
	case postFile:
		return maxFileFormBytes
	case postBrand:
		return maxBrandFormBytes
	}
	return maxFormBytes
}

// route adds a route as it is. A POST must call once by itself, which open and private do.
func (d *dashboard) route(pattern string, handle func(*request) error) {
	d.patterns = append(d.patterns, pattern)
	d.mux.Handle(pattern, d.handler(handle))
}

// open adds a route that needs no session.
func (d *dashboard) open(pattern string, handle func(*request) error) {
	d.route(pattern, func(q *request) error { return q.once(q.cookie(visitorCookie), handle) })
}

// private adds a route that needs a session. Its caller sees the account's documents of both modes.
func (d *dashboard) private(pattern string, handle func(*request) error) {
	d.route(pattern, func(q *request) error {
		session := q.cookie(sessionCookie)
		if err := q.authenticate(session); err != nil {
			return err
		}
		if err := q.checkFormsAccount(); err != nil {
			return err
		}
		return q.once(session, handle)
	})
}

// ending is private for a POST that can end the session. A repeat comes when that is gone, so its answer is looked for first.
func (d *dashboard) ending(pattern string, handle func(*request) error) {
	d.route(pattern, func(q *request) error {
		session := q.cookie(sessionCookie)
		return q.once(cmp.Or(session, q.cookie(endedCookie)), func(q *request) error {
			if err := q.authenticate(session); err != nil {
				return err
			}
			return handle(q)
		})
	})
}

// authenticate makes a session's member the caller.
func (q *request) authenticate(session string) (err error) {
	q.by, err = q.Logins.Authenticate(q.ctx, session, access.Origin{IPAddress: q.r.RemoteAddr, UserAgent: q.r.UserAgent()})
	return err
}

// id returns a UUID from the path, or one that nothing has.
func (q *request) id(name string) string {
	id, _ := uuid.Parse(q.r.PathValue(name))
	return id.String()
}
