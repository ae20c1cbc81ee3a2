package sign

import (
	"net/http"
	"net/url"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/web/page"
)

const (
	// certificatesPath is not below the link, since API Gateway allows no other variable beside /sign/{proxy+}.
	certificatesPath = "/sign/certificates/"
	// maxBufferedBytes fits Lambda's 6 MB answer after Base64.
	maxBufferedBytes = 4 << 20
)

// certificate serves a stored certificate of completion. One that has yet to be sealed, or needs streaming, is left to CertificateHandler.
func (p signingPages) certificate(w http.ResponseWriter, r *http.Request, v *signing.Visit) error {
	if err := v.CheckCertificate(); err != nil {
		return err
	}
	if stored := v.Document.Seal.Certificate; stored == nil || stored.SizeBytes > maxBufferedBytes {
		http.Redirect(w, r, p.baseURL+certificatesPath+url.PathEscape(p.tokenWithPass(r, v)), http.StatusFound)
		return nil
	}
	content, disposition, err := p.signing.StoredCertificate(r.Context(), v)
	if err != nil {
		return err
	}
	return attachPDF(w, documents.File{Content: content, Disposition: disposition})
}

// tokenWithPass is for a URL that the pass's cookie does not reach.
func (p signingPages) tokenWithPass(r *http.Request, v *signing.Visit) string {
	for _, pass := range passesOf(r) {
		if p.signing.Admits(r.Context(), v, pass) {
			return tokenOf(r) + passSeparator + pass
		}
	}
	return tokenOf(r)
}

// CertificateHandler serves /sign/certificates/, from a function of its own that can use the seal keys.
func CertificateHandler(s settings.Settings, service *signing.Service, sealed *documents.Service, brands *brand.Brands) http.Handler {
	p := signingPages{signing: service, site: page.New(s, templates), baseURL: s.BaseURL, brands: brands}
	mux := http.NewServeMux()
	mux.Handle("GET "+certificatesPath+"{token}", p.withLink(func(w http.ResponseWriter, r *http.Request, link signing.Link) error {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		v, err := service.Enter(r.Context(), link, passesOf(r)...)
		if err != nil {
			return err
		}
		file, err := sealed.CertificateFor(r.Context(), v)
		if err != nil {
			return err
		}
		return attachPDF(w, file)
	}))
	return page.Private(mux)
}

func attachPDF(w http.ResponseWriter, file documents.File) error {
	w.Header().Set("Content-Type", document.PDF)
	w.Header().Set("Content-Disposition", file.Disposition)
	_, err := w.Write(file.Content)
	return err
}
