package signing

import (
	"bytes"
	"image/color"
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/render/logo"
	"github.com/paraph/paraph/internal/settings"
)

const (
	brandName   = "Nord & \"Söhne\" {{.}}"
	brandInHTML = "Nord &amp; &#34;Söhne&#34; {{.}}"
	ownOrigin   = "https://app.nord.example"
	stackOrigin = "https://portal.example.com"
)

func pageAt(t *testing.T, url string) *rig.Response {
	t.Helper()
	return rig.Request(t, http.MethodGet, url, nil, "Accept", "text/html")
}

func wantFramers(t *testing.T, page *rig.Response, origins string) {
	t.Helper()
	if policy := page.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors "+origins+";") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %s, want the ancestors %s", policy, origins)
	}
}

func wantNobodyNamed(t *testing.T, page *rig.Response) {
	t.Helper()
	if bytes.Contains(page.Body, []byte("Söhne")) || rig.LogoPattern.Match(page.Body) {
		t.Errorf("the page names the account: %s", page.Body)
	}
}

func TestAnAccountsBrand(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.EmbedOrigins = stackOrigin }})
	owner, other := stack.NewAccount(), stack.NewAccount()
	admin, picture := rig.DashboardOwner(t, stack, owner.Email), rig.PlainPNG(t, 900, 300, color.NRGBA{0, 120, 60, 200})
	admin.SaveBrand(picture, "name", brandName, "color", "063", "embed_origins", "HTTPS://App.Nord.example/leases/\r\n").Expect(http.StatusSeeOther)
	logoURL := admin.LogoURL()
	wantBranded := func(page *rig.Response, framers string) {
		t.Helper()
		rig.WantOnPage(t, page, "<bdi>"+brandInHTML+"</bdi>", logoURL, "/assets/colors/006633.css", owner.Email)
		wantFramers(t, page, framers)
	}

	// The logo is kept for good, and a refusal changes nothing.
	served := pageAt(t, logoURL).Expect(http.StatusOK)
	if served.Header.Get("Content-Type") != "image/png" || !strings.Contains(served.Header.Get("Cache-Control"), "immutable") || bytes.Equal(served.Body, picture) {
		t.Errorf("the logo came with %v", served.Header)
	}
	rig.WantOnPage(t, admin.SaveBrand([]byte("<svg/>"), "name", "Other").Expect(http.StatusUnprocessableEntity), "SVG", `value="Other"`)
	rig.WantOnPage(t, admin.SaveBrand(make([]byte, logo.MaxBytes+100<<10), "name", "Other").Expect(http.StatusUnprocessableEntity), "larger than 4 MB")
	admin.SaveBrand(picture, "name", "Other", "embed_origins", "*").Expect(http.StatusUnprocessableEntity)
	if admin.SaveBrand(nil, "name", "Other", "opened_in", "another account").Status < http.StatusBadRequest {
		t.Error("a form that was opened in another account is saved")
	}
	admin.Post("/app/brand", nil).Expect(http.StatusUnprocessableEntity)
	wantBranded(admin.Get("/app/account"), "'none'")

	// Whoever is given the sender's address sees the brand.
	copied := rig.Address("cc")
	doc := owner.Live.Pending(rig.With(rig.Envelope(1), rig.J{"cc": []string{copied}}))
	link := doc.Link(0)
	wantBranded(pageAt(t, link.URL), ownOrigin)
	invitation := stack.AwaitMail(doc.Signer(0, "email"), 1).HTML
	for _, part := range []string{brandInHTML, owner.Email, "#006633", `src="cid:`} {
		if !strings.Contains(invitation, part) || strings.Contains(invitation, `src="http`) {
			t.Errorf("the invitation lacks %s, or loads a picture: %s", part, invitation)
		}
	}
	link.Sign("Signer").Expect(http.StatusOK)
	sealed := doc.Sealed()
	rig.WantOnPage(t, pageAt(t, link.URL), `data-embedders="`+ownOrigin+` "`)
	wantBranded(pageAt(t, stack.LinkIn(stack.AwaitMail(copied, 1).Text).URL), ownOrigin)
	wantBranded(pageAt(t, owner.Live.Template("Waiver", []string{"Guest"}).PublicLink()), "'none'")
	cancelled := owner.Live.Pending(rig.Envelope(1))
	ended := cancelled.Link(0)
	owner.Live.Post(cancelled.Path+"/cancel", rig.J{"reason": "Sent twice"}).Expect(http.StatusOK)
	wantBranded(pageAt(t, ended.URL), ownOrigin)
	certificate := owner.Live.Get(doc.Path + "/certificate").Expect(http.StatusOK).Body
	for name, file := range map[string][]byte{"sealed file": sealed, "certificate": certificate, "report": owner.Live.Get(doc.Path + "/audit/report").Body} {
		path := pdftest.Save(t, file)
		if text := pdftest.Run(t, "pdftotext", path, "-"); !bytes.Contains(text, []byte(brandName+"\n"+owner.Email)) {
			t.Errorf("the %s says:\n%s", name, text)
		}
		if !bytes.Contains(pdftest.Run(t, "pdfimages", "-list", path), []byte("360   120")) || bytes.Contains(pdftest.Run(t, "pdfsig", path), []byte("Nord")) {
			t.Errorf("the %s lacks the logo, or is sealed in the account's name", name)
		}
	}

	// Nobody else does.
	guarded := owner.Live.Pending(rig.With(rig.Envelope(1), rig.J{"verification": "email_code"}))
	first := guarded.Link(0)
	codePage := pageAt(t, first.URL)
	rig.CorrectSigner(guarded, 0, rig.J{"email": rig.Address("right")}).Expect(http.StatusOK)
	for _, page := range []*rig.Response{codePage, pageAt(t, first.URL)} {
		wantNobodyNamed(t, page)
		wantFramers(t, page, ownOrigin)
	}
	_, err := stack.Admin().SetLogo(t.Context(), bytes.NewReader(rig.PlainPNG(t, 50, 50, color.Black)))
	rig.Must(t, err)
	plain := other.Live.Pending(rig.Envelope(1))
	if mail := stack.AwaitMail(plain.Signer(0, "email"), 1).HTML; strings.Contains(mail, "Söhne") || !strings.Contains(mail, `width="40" height="40"`) {
		t.Errorf("another account's mail does not have the stack's brand: %s", mail)
	}
	foreign := pageAt(t, plain.Link(0).URL)
	wantFramers(t, foreign, stackOrigin)
	for _, page := range []*rig.Response{foreign, admin.Get("/verify"), pageAt(t, stack.BaseURL+"/sign/unknown"), rig.DashboardOwner(t, stack, other.Email).Get("/app/brand")} {
		wantNobodyNamed(t, page)
	}

	// A save without a file keeps the logo. The way back leaves what is sealed as it is.
	admin.SaveBrand(nil, "name", brandName).Expect(http.StatusSeeOther)
	pageAt(t, admin.LogoURL()).Expect(http.StatusOK)
	wantNobodyNamed(t, admin.Submit("/app/brand/reset", nil))
	wantFramers(t, pageAt(t, link.URL), stackOrigin)
	pageAt(t, logoURL).Expect(http.StatusNotFound)
	if !bytes.Equal(owner.Live.Get(doc.Path+"/certificate").Body, certificate) {
		t.Error("the certificate has changed with the brand")
	}
}
