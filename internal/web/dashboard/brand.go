package dashboard

import (
	"errors"
	"io"
	"net/http"

	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/logo"
	"github.com/paraph/paraph/internal/web/assets"
)

const (
	brandPath = "/app/brand"
	postBrand = "POST " + brandPath
	// maxBrandFormBytes has room for the largest logo and the texts.
	maxBrandFormBytes = logo.MaxBytes + 64<<10
)

var errBrandCutOff = problem.Invalid(lang.T("brand.cut_off"))

func (d *dashboard) brandRoutes() {
	d.private("GET "+brandPath, showBrand)
	d.private(postBrand, saveBrand)
	d.private("GET "+brandPath+"/reset", askToResetBrand)
	d.private("POST "+brandPath+"/reset", resetBrand)
}

type brandForm struct {
	brand.Choice
	// Saved is what pages show now, and Stack what stands in for all that is left empty.
	Saved, Stack                   brand.Brand
	LogoPath, ColorsPath           string
	MaxMB, MaxBytes, MaxMegapixels int
}

func (q *request) brandForm(c brand.Choice) brandForm {
	saved := q.Brands.Of(q.by.Account())
	return brandForm{c, saved, q.Brands.Of(nil), assets.LogoPath(saved), assets.ColorsPath, logo.MaxMB, logo.MaxBytes, logo.MaxMegapixels}
}

func showBrand(q *request) error {
	current, err := q.Branding.Current(q.by)
	if err != nil {
		return err
	}
	return q.show("brand", q.brandForm(current))
}

func saveBrand(q *request) error {
	current, err := q.Branding.Current(q.by)
	if err != nil {
		return err
	}
	err = q.r.ParseMultipartForm(maxBrandFormBytes)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return q.refuse(logo.ErrTooLarge, "brand", q.brandForm(current))
	}
	// What is left of a form that was cut off would read as a wish for the default.
	if !q.r.PostForm.Has("name") {
		return q.refuse(errBrandCutOff, "brand", q.brandForm(current))
	}
	typed := brand.Choice{
		Name: q.r.PostFormValue("name"), Color: q.r.PostFormValue("color"), EmbedOrigins: q.r.PostFormValue("embed_origins"),
		RemoveLogo: q.r.PostFormValue("remove_logo") != "",
	}
	if file, _, none := q.r.FormFile("logo"); none == nil {
		defer file.Close()
		if typed.Logo, err = io.ReadAll(file); err != nil {
			return err
		}
	}
	if err := q.Branding.Save(q.ctx, q.by, typed); err != nil {
		return q.refuse(err, "brand", q.brandForm(typed))
	}
	return q.done(brandPath, lang.T("brand.saved"))
}

func askToResetBrand(q *request) error {
	if _, err := q.Branding.Current(q.by); err != nil {
		return err
	}
	return q.ask(question{
		Title: lang.T("brand.reset_title"), Consequence: lang.T("brand.reset_effect"), Button: lang.T("brand.reset"),
		Subject: q.by.Account().Name, Back: brandPath,
	})
}

func resetBrand(q *request) error {
	if err := q.Branding.Reset(q.ctx, q.by); err != nil {
		return err
	}
	return q.done(brandPath, lang.T("brand.was_reset"))
}
