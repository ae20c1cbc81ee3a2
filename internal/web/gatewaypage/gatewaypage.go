// Package gatewaypage is what a browser is shown when API Gateway answers by itself.
// The gateway can neither read Accept-Language nor escape a value, so a page has every language and nothing from the request.
// Its script keeps the browser's language, if that is among them.
// It loads nothing, since whatever failed may fail again.
package gatewaypage

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/lang"
)

//go:embed page.html
var source string

type message struct{ Title, Advice lang.Text }

// Languages starts with English, which is the language of the page as a whole.
func (message) Languages() []lang.Language {
	others := slices.DeleteFunc(lang.All(), func(l lang.Language) bool { return l == lang.English })
	return append([]lang.Language{lang.English}, others...)
}

func messageOf(status int) message {
	switch {
	case status == http.StatusTooManyRequests:
		return message{
			lang.T("web.busy_right_now"),
			lang.T("web.wait_moment_then_reload"),
		}
	case status >= http.StatusInternalServerError:
		return message{
			lang.T("web.service_not_answering"),
			lang.T("web.not_your_fault_reload"),
		}
	case status == http.StatusForbidden:
		return message{
			lang.T("web.access_was_refused"),
			lang.T("web.try_from_another_network"),
		}
	}
	return message{
		lang.T("web.address_cannot_opened"),
		lang.T("web.check_link_complete_or"),
	}
}

// HTML returns the page for an error's status.
func HTML(status int) (string, error) {
	page, err := template.New("page").Parse(source)
	if err != nil {
		return "", fmt.Errorf("read the gateway's page: %w", err)
	}
	var html strings.Builder
	if err := page.Execute(&html, messageOf(status)); err != nil {
		return "", fmt.Errorf("write the gateway's page for %d: %w", status, err)
	}
	return html.String(), nil
}
