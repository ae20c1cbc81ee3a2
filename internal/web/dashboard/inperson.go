package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/web/page"
)

// handedLife outlasts any link, so that the one on the device is ended however late the host comes back.
const handedLife = (document.MaxExpiryDays + 1) * 24 * time.Hour

func (d *dashboard) inPersonRoutes() {
	const path = "/app/documents/{id}/signers/{signer}/in-person"
	d.private("GET "+path, askToHandOver)
	d.ending("POST "+path, handOver)
}

func askToHandOver(q *request) error {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	signer, err := q.Documents.Try(q.by, d).HandOver(q.id("signer"))
	if err != nil {
		return q.refuseOnDocument(err)
	}
	return q.show("in-person", map[string]any{"Document": d, "Signer": signer, "Path": q.r.URL.Path})
}

// handOver opens the signer's link only once the host's session has ended.
func handOver(q *request) error {
	d, err := q.Documents.HandOver(q.ctx, q.by, q.id("id"), q.id("signer"))
	if err != nil {
		return q.refuseOnDocument(err)
	}
	signer, err := d.Signer(q.id("signer"))
	if err != nil {
		return err
	}
	link, err := q.Documents.Link(q.ctx, q.by, d, signer)
	if err != nil {
		return err
	}
	if err := q.Logins.Leave(q.ctx, q.by, q.cookie(sessionCookie), false); err != nil {
		return err
	}
	q.forgetSession()
	q.setCookie(addressCookie, q.by.Member().Email, handedLife)
	q.setHanded(fmt.Sprintf("%s %s %d", d.ID, signer.ID, signer.HandedLink), handedLife)
	http.Redirect(q.w, q.r, link, http.StatusSeeOther)
	return nil
}

// setHanded writes the one cookie that scripts can read, on the signing page too.
func (q *request) setHanded(value string, life time.Duration) {
	cookie := q.newCookie(page.HandedCookie, value, life)
	base, _ := url.Parse(q.baseURL + "/") // every link is made of it
	cookie.Path, cookie.HttpOnly = base.Path, false
	http.SetCookie(q.w, cookie)
}

func (q *request) isHandedOver() bool { return q.cookie(page.HandedCookie) != "" }

// takeBack comes before a login's session reaches the browser, so no later signer finds an earlier one's link open.
// It returns the page of the document that the device was handed over for, or "".
func (q *request) takeBack() (string, error) {
	if !q.isHandedOver() {
		return "", nil
	}
	var id, signerID, path string
	var generation int
	if _, err := fmt.Sscan(q.cookie(page.HandedCookie), &id, &signerID, &generation); err == nil {
		d, err := q.Documents.TakeBack(q.ctx, q.by, id, signerID, generation)
		switch {
		case err == nil:
			path = pathOf(d)
		case q.by.May(access.LinkSigners) && !problem.Is(err, problem.NotFound): // the document can be gone, or another's
			return "", fmt.Errorf("taking the device back: %w", err)
		}
	}
	q.setHanded("", -time.Second)
	return path, nil
}
