package signing

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func certificateAt(t *testing.T, link rig.Link) *rig.Response {
	return rig.Request(t, http.MethodGet, link.URL+"/certificate", nil, "Accept", "application/json")
}

func TestEveryoneGetsTheSameCertificateOnceTheDocumentIsSealed(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	account, cc := stack.NewAccount(), rig.Address("copy")
	doc := account.Live.Pending(rig.With(rig.Envelope(1), rig.J{"cc": []string{cc}}))
	link := doc.Link(0)
	pages := doc.Read().Has("certificate", true).Get("page_count")
	account.Live.Get(doc.Path+"/certificate").Refused(http.StatusNotFound, "not_found")
	certificateAt(t, link).Refused(http.StatusNotFound, "not_found")

	link.Sign("One").Expect(http.StatusOK)
	sealed, address := doc.Sealed(), doc.Signer(0, "email")
	certificate := account.Live.Get(doc.Path + "/certificate").Expect(http.StatusOK).Body
	for _, file := range [][]byte{sealed, certificate} {
		if text := pdftest.ExtractText(t, file); !strings.Contains(text, address) {
			t.Errorf("no certificate names the signer in %q", text)
		}
	}
	dashboard := rig.DashboardOwner(t, stack, account.Email)
	for who, answer := range map[string]*rig.Response{
		"the signer": certificateAt(t, link), "the dashboard": dashboard.Get("/app/certificates/" + doc.ID),
		"cc":                     certificateAt(t, stack.LinkIn(stack.AwaitMail(cc, 1).Text)),
		"the streaming function": rig.Request(t, http.MethodGet, strings.Replace(link.URL, "/sign/", "/sign/certificates/", 1), nil),
	} {
		if !bytes.Equal(answer.Expect(http.StatusOK).Body, certificate) || answer.Header.Get("Content-Type") != "application/pdf" {
			t.Errorf("%s gets another file than the API", who)
		}
	}
	rig.WantOnPage(t, rig.Request(t, http.MethodGet, link.URL, nil, "Accept", "text/html", "Accept-Language", "en"), link.URL+"/certificate", "The PDF ends with")
	rig.WantOnPage(t, dashboard.Get("/app"+doc.Path), "/app/certificates/"+doc.ID)
	link.Open().Has("document.page_count", pages, "document.certificate", true)
	stack.NewAccount().Live.Get(doc.Path+"/certificate").Refused(http.StatusNotFound, "not_found")
	rig.DashboardOwner(t, stack, stack.NewAccount().Email).Get("/app/certificates/" + doc.ID).Expect(http.StatusNotFound)
}

func TestWithoutTheOptionOnlyTheSenderGetsTheCertificate(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	owner.Post("/documents", rig.J{"filename": "a.pdf", "certifcate": false}).Refused(http.StatusUnprocessableEntity, "validation_error")
	doc := owner.Pending(rig.With(rig.Envelope(1), rig.J{"certificate": false}))
	link, address := doc.Link(0), doc.Signer(0, "email")
	link.Sign("One").Expect(http.StatusOK)
	if strings.Contains(pdftest.ExtractText(t, doc.Sealed()), address) {
		t.Error("the sealed file has a certificate")
	}
	if !strings.Contains(pdftest.ExtractText(t, owner.Get(doc.Path+"/certificate").Expect(http.StatusOK).Body), address) {
		t.Error("the sender's certificate does not name the signer")
	}
	owner.Get("/documents").Has("0.certificate", false)
	certificateAt(t, link).Refused(http.StatusNotFound, "not_found")
	rig.Request(t, http.MethodGet, strings.Replace(link.URL, "/sign/", "/sign/certificates/", 1), nil).Expect(http.StatusNotFound)
	if page := rig.Request(t, http.MethodGet, link.URL, nil, "Accept", "text/html").Expect(http.StatusOK); bytes.Contains(page.Body, []byte("/certificate")) {
		t.Error("the signer's page offers the certificate")
	}
}
