// Package webprogram puts together the function behind one group of pages.
package webprogram

import (
	"fmt"
	"net/http"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/app/idempotency"
	"github.com/paraph/paraph/internal/app/seals"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/remote/post"
	"github.com/paraph/paraph/internal/render/preview"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/trigger/gateway"
	"github.com/paraph/paraph/internal/web/assets"
	"github.com/paraph/paraph/internal/web/bundle"
	"github.com/paraph/paraph/internal/web/dashboard"
	"github.com/paraph/paraph/internal/web/missing"
	"github.com/paraph/paraph/internal/web/page"
	"github.com/paraph/paraph/internal/web/public"
	"github.com/paraph/paraph/internal/web/sign"
	"github.com/paraph/paraph/internal/web/verify"
)

// New makes the function behind one group of pages.
func New(b *backend.Backend) (lambda.Handler, error) {
	if b.Settings.Function == topology.SigningPage {
		wait := connect(b)
		defer wait()
	}
	return With(post.Guard{})(b)
}

// With is New with another guard on webhook URLs. It calls nothing.
func With(guard post.Guard) backend.Program {
	return func(b *backend.Backend) (lambda.Handler, error) {
		handler, err := pages(b, guard)
		handler = cleanLinks(b.Settings.BaseURL, handler)
		// SAM serves the functions at an address of its own.
		if !b.Settings.Buffered {
			handler = page.AtBaseURL(b.Settings.BaseURL, handler)
		}
		function, _ := topology.Find(b.Settings.Function)
		return gateway.Serve(missing.WithRefusalPage(b.Settings, handler), function.Streams && !b.Settings.Buffered), err
	}
}

func pages(b *backend.Backend, guard post.Guard) (http.Handler, error) {
	switch b.Settings.Function {
	case topology.Assets:
		return assets.Handler(services.Brands(b), bundle.Of), nil
	case topology.VerifyPage:
		return verify.Handler(b.Settings, seals.New(b.Store, sealkey.New(b.AWS, b.Settings, b.Now))), nil
	case topology.PublicPage:
		return public.Handler(b.Settings, services.Visits(b), services.Brands(b)), nil
	case topology.SigningPage:
		return signingPages(b)
	case topology.SigningCertificate:
		service, err := services.Signing(b)
		if err != nil {
			return nil, err
		}
		return sign.CertificateHandler(b.Settings, service, services.Documents(b), services.Brands(b)), nil
	case topology.Dashboard, topology.DashboardReport, topology.DashboardEvidence, topology.DashboardCertificate:
		previews, err := Previews(b)
		return dashboard.Handler(b.Settings, dashboard.Services{
			Logins: services.Logins(b), Members: services.Members(b), Keys: services.Keys(b), Documents: services.Documents(b), Templates: services.Templates(b), Batches: services.Batches(b), PublicLinks: services.PublicLinks(b),
			Endpoints: services.Endpoints(b, guard), Previews: previews, Forms: idempotency.NewForms(b.Store, b.Keyring), SSO: singleSignOn(b),
			Brands: services.Brands(b), Branding: brand.NewService(b.Store, b.Files),
		}, b.Now), err
	}
	return nil, fmt.Errorf("web: there are no pages for %q", b.Settings.Function)
}

func signingPages(b *backend.Backend) (http.Handler, error) {
	service, err := services.Signing(b)
	if err != nil {
		return nil, err
	}
	previews, err := Previews(b)
	if err != nil {
		return nil, err
	}
	return sign.Handler(b.Settings, service, previews.ForVisitors(b.Now), services.Brands(b), b.Now), nil
}

// Previews returns what draws the pages of documents.
func Previews(b *backend.Backend) (*preview.Previews, error) {
	fonts, err := text.Load(b.Settings.FontDirectory)
	if err != nil {
		return nil, fmt.Errorf("loading the fonts: %w", err)
	}
	return preview.New(b.Files, fonts, b.Settings.Prefix), nil
}
