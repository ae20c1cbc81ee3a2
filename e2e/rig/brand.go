package rig

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"regexp"
)

// LogoPattern matches the URL of an account's logo.
var LogoPattern = regexp.MustCompile(`http[^"]+/assets/logos/[^"]+\.png`)

// SaveBrand posts the brand's form as a browser does, with the logo unless it is nil. Fields come as name, value, name, value.
func (u *DashboardUser) SaveBrand(logo []byte, fields ...string) *Response {
	u.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		Must(u.t, form.WriteField(fields[i], fields[i+1]))
	}
	filename := "logo.png"
	if logo == nil {
		filename = ""
	}
	file, err := form.CreateFormFile("logo", filename)
	Must(u.t, err)
	_, err = file.Write(logo)
	Must(u.t, err)
	Must(u.t, form.Close())
	headers := []string{"Content-Type", form.FormDataContentType(), "Accept-Language", "en", "Cookie", ""}
	for name, value := range u.Cookies {
		headers[len(headers)-1] += name + "=" + value + "; "
	}
	return Request(u.t, http.MethodPost, u.base+"/app/brand", body.Bytes(), headers...)
}

// LogoURL returns where the account's own logo is, or "".
func (u *DashboardUser) LogoURL() string {
	u.t.Helper()
	return string(LogoPattern.Find(u.Get("/app/brand").Expect(http.StatusOK).Body))
}
